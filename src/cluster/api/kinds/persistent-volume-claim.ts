import { code, deepEqual, type FieldPath } from '../../../base';
import { CLAIM_CLASS_ANNOTATION, type core, type Draft } from '../../../kube';
import type { Field } from '../validation/field';
import { validateSelector } from '../validation/labels';
import { dnsSubdomain } from '../validation/names';
import { compareQuantities, quantityPositive } from '../validation/numbers';
import { oneOf } from '../validation/text';
import { requireAll } from '../validation/unions';
import { firstDifference, immutable } from '../validation/updates';
import type { ClaimSpec, DraftOf } from './drafts';
import { roundUpResources } from './shared/quantities';
import { fractionalBytes, type Warnings } from './shared/warnings';
import type { Drops, Strategy } from './strategy';

type Claim = DraftOf<'PersistentVolumeClaim'>;

const SHARED_MODES = ['ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany'];

const accessMode = oneOf(...SHARED_MODES, 'ReadWriteOncePod');
export const volumeMode = oneOf('Filesystem', 'Block');

/** Models pkg/registry/core/persistentvolumeclaim/strategy.go. */
export const persistentVolumeClaimStrategy: Strategy<'PersistentVolumeClaim'> = {
  hasNoGeneration: true,
  initialStatus: { phase: 'Pending' },
  applyDefaults: defaultClaim,
  dropDisabledFields: dropDisabledClaimFields,
  prepare: prepareClaim,
  validate: validateClaim,
  warnings: ({ spec }) => claimSpecWarnings(spec, ['spec']),
};

export function defaultClaim(claim: Draft<core.IPersistentVolumeClaim>): void {
  defaultClaimSpec((claim.spec ??= {}));
  (claim.status ??= {}).phase ??= 'Pending';
}

export function defaultClaimSpec(spec: ClaimSpec): void {
  spec.volumeMode ??= 'Filesystem';
  roundUpResources((spec.resources ??= {}));
}

function dropDisabledClaimFields(claim: Field<Claim>, drops: Drops): void {
  const at = claim.to('spec');
  if (drops(at.to('volumeAttributesClassName'), 'VolumeAttributesClass')) delete at.value?.volumeAttributesClassName;
  const source = at.to('dataSourceRef');
  if (source.value?.namespace && drops(source, 'CrossNamespaceVolumeDataSource')) delete at.value?.dataSourceRef;
}

/** `dataSource` and `dataSourceRef` mirror each other. Alone, `dataSource` may name only a claim or a snapshot. */
function prepareClaim({ spec = {} }: DraftOf<'PersistentVolumeClaim'>, old?: DraftOf<'PersistentVolumeClaim'>): void {
  const { kind, apiGroup = '' } = spec.dataSource ?? {};
  const isClaimOrSnapshot =
    (kind === 'PersistentVolumeClaim' && apiGroup === '') ||
    (kind === 'VolumeSnapshot' && apiGroup === 'snapshot.storage.k8s.io');
  if (!isClaimOrSnapshot && !spec.dataSourceRef && !old?.spec?.dataSource) delete spec.dataSource;
  if (spec.dataSource) spec.dataSourceRef ??= { ...spec.dataSource };
  else if (spec.dataSourceRef) spec.dataSource = { ...spec.dataSourceRef };
}

function validateClaim(claim: Field<Claim>, old?: Claim): void {
  validateClaimSpec(claim.to('spec'));
  if (old) validateUpdate(claim, old);
}

export function validateClaimSpec(at: Field<ClaimSpec>): void {
  const { storageClassName, volumeAttributesClassName, dataSource, dataSourceRef } = at.value ?? {};
  const size = at.to('resources').to('requests').printedAsParent().entry('storage');
  validateAccessModes(at.to('accessModes'));
  at.to('selector').ifSet(validateSelector);
  if (size.value === undefined) size.required('A claim needs a size in `resources.requests.storage`.');
  else quantityPositive(size);
  if (storageClassName) dnsSubdomain(at.to('storageClassName'));
  if (volumeAttributesClassName) dnsSubdomain(at.to('volumeAttributesClassName'));
  at.to('volumeMode').ifSet(volumeMode);
  at.to('dataSource').ifSet(validateDataSource);
  at.to('dataSourceRef').ifSet(validateDataSource);
  if (
    dataSource &&
    dataSourceRef &&
    !deepEqual({ ...dataSource, namespace: undefined }, { ...dataSourceRef, namespace: undefined })
  )
    at.to('dataSourceRef').printedAs(at).invalid('`dataSource` and `dataSourceRef` must name the same object.');
}

export function validateAccessModes(at: Field<string[]>): void {
  at.require((_, modes) => {
    at.each((mode) => accessMode(mode.printedAs(at)));
    if (modes.includes('ReadWriteOncePod') && modes.some((mode) => SHARED_MODES.includes(mode)))
      at.forbidden('`ReadWriteOncePod` cannot be combined with another access mode.');
  });
}

function validateDataSource(at: Field<Draft<core.ITypedLocalObjectReference>>): void {
  const { apiGroup, kind = '' } = at.value ?? {};
  requireAll(at, 'name', 'kind');
  if (apiGroup) dnsSubdomain(at.to('apiGroup'));
  else if (kind !== 'PersistentVolumeClaim')
    at.to('kind')
      .printedAs(at)
      .invalid(`Without an \`apiGroup\`, the kind must be \`PersistentVolumeClaim\`, not ${code(kind)}.`);
}

function validateUpdate(claim: Field<Claim>, old: Claim): void {
  const at = claim.to('spec');
  const isBound = old.status?.phase === 'Bound';
  const change = firstDifference(at, withAllowedChanges(old, at.value ?? {}, isBound));
  const mutable = isBound
    ? 'Only its size and `volumeAttributesClassName` can'
    : 'Even its size can only once it is bound';
  change?.at.printedAs(at).forbidden(`A claim's ${change.at.name} cannot change. ${mutable}.`, { immutable: true });
  immutable(at.to('volumeMode').printedIn(claim), old.spec?.volumeMode);
  const annotation = claim.to('metadata').to('annotations').to(CLAIM_CLASS_ANNOTATION);
  const annotated = old.metadata?.annotations?.[CLAIM_CLASS_ANNOTATION];
  if (annotation.value !== undefined || annotated !== at.value?.storageClassName) immutable(annotation, annotated);

  const size = at.to('resources').to('requests').to('storage');
  const [wanted, asked] = [size.value ?? 0, old.spec?.resources?.requests?.storage ?? 0];
  // A request may be lowered after a failed expansion, but never down to what the volume has.
  const recovers =
    at.release.enables('RecoverVolumeExpansionFailure') &&
    compareQuantities(wanted, old.status?.capacity?.storage ?? 0) > 0;
  if (compareQuantities(wanted, asked) < 0 && !recovers)
    size.forbidden(`A volume cannot shrink from ${code(asked)} to ${code(wanted)}.`, { immutable: true });
}

function withAllowedChanges({ metadata, spec: old = {} }: Claim, spec: ClaimSpec, isBound: boolean): ClaimSpec {
  const annotated = metadata?.annotations?.[CLAIM_CLASS_ANNOTATION];
  const mayNameClass = annotated === undefined || annotated === spec.storageClassName;
  const storage = (isBound ? spec : old).resources?.requests?.storage ?? old.resources?.requests?.storage ?? 0;
  return {
    ...old,
    volumeName: old.volumeName ?? spec.volumeName,
    storageClassName: old.storageClassName ?? (mayNameClass ? spec.storageClassName : undefined),
    volumeAttributesClassName: (isBound ? spec : old).volumeAttributesClassName,
    resources: { ...old.resources, requests: { ...old.resources?.requests, storage } },
  };
}

export function claimSpecWarnings(spec: ClaimSpec | undefined, path: FieldPath): Warnings {
  return fractionalBytes(spec?.resources?.requests, [...path, 'resources', 'requests']);
}
