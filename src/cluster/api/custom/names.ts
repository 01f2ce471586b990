import { code, named } from '../../../base';
import type { CustomResourceDefinition } from '../../../kube';
import { index } from '../../store/indexes';
import type { Objects } from '../../store/store';

// Models k8s.io/apiextensions-apiserver/pkg/controller/status/naming_controller.go.

type Status = NonNullable<CustomResourceDefinition['status']>;
type Names = CustomResourceDefinition['spec']['names'];

/** A definition from a snapshot may have no conditions, and then counts as established. */
export function isEstablished({ status }: CustomResourceDefinition): boolean {
  return !status?.conditions?.some(({ type, status: holds }) => type === 'Established' && holds === 'False');
}

/** The names that a definition claims. Within a group, resource names must be unique, and so must kinds. */
function claimedNames({ plural, singular, shortNames = [], kind, listKind }: Names) {
  return [
    { reason: 'PluralConflict', space: 'resource', names: [plural] },
    { reason: 'SingularConflict', space: 'resource', names: [singular] },
    { reason: 'ShortNamesConflict', space: 'resource', names: shortNames },
    { reason: 'KindConflict', space: 'kind', names: [kind] },
    { reason: 'ListKindConflict', space: 'kind', names: [listKind] },
  ].flatMap(({ names, ...rest }) => names.flatMap((name) => (name ? { ...rest, name } : [])));
}

const nameKey = (group: string, { space, name }: { space: string; name: string }): string =>
  `${group} ${space} ${name}`;

const byAcceptedName = index(
  'CustomResourceDefinition',
  ({ status }) => status?.acceptedNames,
  (accepted, { spec }) => (accepted ? claimedNames(accepted).map((each) => nameKey(spec.group, each)) : []),
);

/** The conflict with the oldest definition that has taken any of this one's names. */
function conflictOf({ metadata, spec }: CustomResourceDefinition, store: Objects) {
  const clashes = claimedNames(spec.names).flatMap((wanted) =>
    byAcceptedName
      .get(store, nameKey(spec.group, wanted))
      .filter((other) => other.metadata.name !== metadata.name)
      .map((other) => ({ ...wanted, other, rank: store.rankOf(other.metadata.uid) })),
  );
  const clash = clashes.sort((a, b) => b.rank - a.rank).at(-1);
  return clash && { reason: clash.reason, message: `${named(clash.other)} already uses the name ${code(clash.name)}.` };
}

/** A definition is served once its names are free, and stays served from then on. */
export function namedStatus(
  definition: CustomResourceDefinition,
  store: Objects,
  now: string,
): { status: Status; text: string } {
  const { spec, status: old } = definition;
  const conflict = conflictOf(definition, store);
  const isServed = !conflict || (old?.conditions !== undefined && isEstablished(definition));
  const condition = (type: string, holds: boolean, why: { reason: string; message?: string }) => {
    const status = holds ? 'True' : 'False';
    const before = old?.conditions?.find((each) => each.type === type && each.status === status);
    return before ?? { type, status, ...why, lastTransitionTime: now };
  };
  const storage = spec.versions.filter((version) => version.storage).map(({ name }) => name);
  const status = {
    acceptedNames: conflict ? old?.acceptedNames : spec.names,
    storedVersions: [...new Set([...(old?.storedVersions ?? []), ...storage])],
    conditions: [
      condition('NamesAccepted', !conflict, conflict ?? { reason: 'NoConflicts' }),
      condition('Established', isServed, { reason: isServed ? 'InitialNamesAccepted' : 'NotAccepted' }),
    ],
  };
  return { status, text: conflict?.message ?? `The cluster now serves ${code(spec.names.kind)}.` };
}
