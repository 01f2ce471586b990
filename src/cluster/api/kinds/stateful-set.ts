import type { apps, Draft, Release, StatefulSet } from '../../../kube';
import type { Field } from '../validation/field';
import { dnsLabel } from '../validation/names';
import { amountOf, countOrPercentUpTo100, notNegative } from '../validation/numbers';
import { oneOf, validIfOneOf } from '../validation/text';
import { firstDifference } from '../validation/updates';
import type { DraftOf, Template, Volume } from './drafts';
import { claimSpecWarnings, defaultClaim, validateClaimSpec } from './persistent-volume-claim';
import { defaultTemplate } from './pod-spec/defaults';
import { validateTemplateMetadata } from './pod-spec/validation';
import type { Volumes } from './pod-spec/validation/mounts';
import { validateVolume } from './pod-spec/validation/volumes';
import { podSpecWarnings } from './pod-spec/warnings';
import type { Warnings } from './shared/warnings';
import {
  dropDisabledTemplateFields,
  validateKeepsRunning,
  validateLongRunningTemplate,
  validateWorkloadSelector,
} from './shared/workload';
import type { Drops, Strategy } from './strategy';

type Spec = Draft<apps.IStatefulSetSpec>;

const IMMUTABLE_FIELDS = ['selector', 'serviceName', 'podManagementPolicy', 'volumeClaimTemplates'] as const;

const managementPolicy = validIfOneOf('OrderedReady', 'Parallel');
const strategyType = validIfOneOf('RollingUpdate', 'OnDelete');
const retention = oneOf('Retain', 'Delete');

/** Models pkg/registry/apps/statefulset/strategy.go. */
export const statefulSetStrategy: Strategy<'StatefulSet'> = {
  nameRule: dnsLabel,
  initialStatus: { availableReplicas: 0, replicas: 0 },
  applyDefaults: defaultStatefulSet,
  dropDisabledFields: dropDisabledSetFields,
  validate: validateStatefulSet,
  warnings: statefulSetWarnings,
};

function defaultStatefulSet(set: DraftOf<'StatefulSet'>): void {
  const spec = (set.spec ??= {});
  const strategy = (spec.updateStrategy ??= {});
  const retention = (spec.persistentVolumeClaimRetentionPolicy ??= {});
  spec.replicas ??= 1;
  spec.revisionHistoryLimit ??= 10;
  spec.podManagementPolicy ??= 'OrderedReady';
  spec.serviceName ??= '';
  retention.whenDeleted ??= 'Retain';
  retention.whenScaled ??= 'Retain';
  // A strategy that names its type gets no default `rollingUpdate`.
  if (strategy.type === undefined) strategy.rollingUpdate ??= {};
  strategy.type ??= 'RollingUpdate';
  if (strategy.type === 'RollingUpdate' && strategy.rollingUpdate) strategy.rollingUpdate.partition ??= 0;
  defaultTemplate((spec.template ??= {}));
  for (const claim of spec.volumeClaimTemplates ?? []) {
    claim.apiVersion = 'v1';
    claim.kind = 'PersistentVolumeClaim';
    claim.metadata ??= {};
    defaultClaim(claim);
  }
}

/** A claim template keeps its class of attributes. Each claim that is made of it then loses that. */
function dropDisabledSetFields(set: Field<DraftOf<'StatefulSet'>>, drops: Drops): void {
  dropDisabledTemplateFields(set, drops);
  set
    .to('spec')
    .to('volumeClaimTemplates')
    .each((claim) => drops(claim.to('spec').to('volumeAttributesClassName'), 'VolumeAttributesClass'));
}

function validateStatefulSet(set: Field<DraftOf<'StatefulSet'>>, old?: DraftOf<'StatefulSet'>): void {
  const at = set.to('spec');
  notNegative(at.to('replicas'));
  notNegative(at.to('minReadySeconds'));
  notNegative(at.to('ordinals').to('start'));
  managementPolicy(at.to('podManagementPolicy'));
  validateStrategy(at.to('updateStrategy'));
  retention(at.to('persistentVolumeClaimRetentionPolicy').to('whenDeleted'));
  retention(at.to('persistentVolumeClaimRetentionPolicy').to('whenScaled'));
  if (validateWorkloadSelector(at)) validatePods(at);
  if (old) return validateUpdate(at, old.spec ?? {});
  if (at.value?.serviceName && at.release.atLeast(33)) dnsLabel(at.to('serviceName'));
  if (at.release.atLeast(34)) at.to('volumeClaimTemplates').each((claim) => validateClaimSpec(claim.to('spec')));
}

function validateStrategy(at: Field<Draft<apps.IStatefulSetUpdateStrategy>>): void {
  const rolling = at.to('rollingUpdate');
  strategyType(at.to('type').printedAs(at));
  if (at.value?.type === 'RollingUpdate') notNegative(rolling.to('partition'));
  rolling.to('maxUnavailable').ifSet(validateMaxUnavailable);
  if (at.value?.type === 'OnDelete' && rolling.value)
    rolling.invalid('`rollingUpdate` cannot be set with `type: OnDelete`. Remove it, or set it to `null`.');
}

function validateMaxUnavailable(at: Field<number | string>, value: number | string): void {
  if (at.passes(() => countOrPercentUpTo100(at)) && amountOf(value) === 0)
    at.invalid('With `maxUnavailable` 0, no pod could ever be replaced.');
}

function validatePods(at: Field<Spec>): void {
  const template = at.to('template');
  if (!at.release.atLeast(34)) return validateUncheckedTemplate(template);
  // The controller sets both of these, so what the template says does not matter.
  const spec = { ...template.value?.spec, hostname: undefined, subdomain: undefined };
  validateLongRunningTemplate(template.holding({ ...template.value, spec }), validateVolumesWithClaims(at));
}

/**
 * Until 1.34 the pods' spec is checked only when the controller creates one. A pod without containers is refused here all
 * the same, since nothing could be played of it.
 */
function validateUncheckedTemplate(at: Field<Template>): void {
  validateTemplateMetadata(at);
  validateKeepsRunning(at.to('spec'));
  at.to('spec').to('containers').require();
}

/** Each claim template stands for a volume of its name. Kubernetes numbers those first, and then the pod's own. */
function validateVolumesWithClaims(at: Field<Spec>): Volumes {
  const own = at.to('template').to('spec').to('volumes');
  const volumes = new Map<string, Volume | undefined>();
  at.to('volumeClaimTemplates').each((claim, { metadata: { name = '' } = {} }) => {
    if (volumes.has(name)) return;
    const nameAt = claim.to('metadata').printedIn(own, volumes.size).to('name');
    const isValid = at.passes(() => nameAt.require(dnsLabel));
    if (!name) nameAt.printedAs('persistentVolumeClaim.claimName').required();
    volumes.set(name, isValid ? { name, persistentVolumeClaim: { claimName: name } } : undefined);
  });
  const claimed = new Set(volumes.keys());
  let index = claimed.size;
  own.each((volume, { name = '' }) => {
    if (!claimed.has(name)) validateVolume(volume.printedAs(index++), volumes);
  });
  return volumes;
}

function validateUpdate(at: Field<Spec>, old: Spec): void {
  for (const key of [...IMMUTABLE_FIELDS, ...(at.release.atLeast(33) ? [] : (['revisionHistoryLimit'] as const))]) {
    const field = at.to(key);
    firstDifference(field, old[key])
      ?.at.printedAs(at)
      .forbidden(`A StatefulSet's ${field.name} cannot change once it exists.`, { immutable: true });
  }
}

function* statefulSetWarnings(set: StatefulSet, release: Release): Warnings {
  yield* podSpecWarnings(set, release);
  for (const [i, { spec }] of (set.spec.volumeClaimTemplates ?? []).entries())
    yield* claimSpecWarnings(spec, ['spec', 'volumeClaimTemplates', i, 'spec']);
}
