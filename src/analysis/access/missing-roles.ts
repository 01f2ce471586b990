// A binding whose role does not exist, where something shows that.

import { firstOfEach, memoize } from '../../base';
import { isBootstrapped } from '../../cluster';
import { type AnyRoleBinding, hasPlaceholder, objectKey, type ObjectRef, roleRefOf } from '../../kube';
import { isTypoOf } from '../near-miss/typos';
import type { Trial } from '../trial';
import { isNamespaceGuessed } from './accounts';
import { authorizerAt } from './authorizers';
import { type Lack, lackOf, successorsOf } from './baseline';
import { type Candidate, candidatesFor, isVariantOf } from './names';

export interface MissingRole {
  readonly ref: ObjectRef;
  readonly lack: Lack;
  /** More than one only if the evidence fits each equally. */
  readonly meant: readonly ObjectRef[];
}

/** OpenShift comes with these. */
const PLATFORM_ROLE = /^cluster-(?:monitoring-(?:view|operator)|reader)$/;

export function missingRoleOf(trial: Trial, binding: AnyRoleBinding): MissingRole | undefined {
  const ref = roleRefOf(binding);
  const { knowledge } = trial.cluster;
  if (hasPlaceholder(ref.name) || trial.wasRefused(ref) || knowledge.isDeclared(ref) || trial.deletedAgain(ref))
    return undefined;
  if (authorizerAt(trial, 'pruned').objects.find(ref)) return undefined;
  const lack = lackOf(trial, ref);
  const alike = meantBy(trial, binding, ref);
  const meant = alike.length > 0 ? alike : successorsOf(trial, ref);
  return meant.length > 0 || lack !== 'unknown' ? { ref, lack, meant } : undefined;
}

function meantBy(trial: Trial, binding: AnyRoleBinding, missing: ObjectRef): ObjectRef[] {
  const candidates = candidatesFor(trial, missing);
  const isSpare = ({ ref, from }: Candidate): boolean => from === 'set' && !boundRolesIn(trial).has(objectKey(ref));
  const isInReach = ({ kind, namespace }: ObjectRef): boolean =>
    kind === missing.kind && namespace === missing.namespace;
  // Where nothing says to which namespace a set goes, that may well be the one of a built-in Role.
  const isPlaced = !isNamespaceGuessed(trial, binding.metadata.namespace);
  const searches: ((candidate: Candidate) => boolean)[] = [
    ({ ref }) => isInReach(ref) && isTypoOf(missing.name, ref.name),
    ({ ref, from }) => ref.name === missing.name && ref.kind === 'ClusterRole' && from !== 'workspace',
    (each) =>
      each.ref.name === missing.name &&
      (isSpare(each) || (isPlaced && isBootstrapped(trial.cluster.release, each.ref))),
    (each) =>
      isVariantOf(binding.metadata.name, each.ref.name, missing.name) &&
      !PLATFORM_ROLE.test(missing.name) &&
      isInReach(each.ref) &&
      isSpare(each) &&
      !isAggregated(trial, each.ref),
  ];
  const found = searches.map((fits) => candidates.filter(fits)).find(({ length }) => length > 0) ?? [];
  return firstOfEach(
    found.map(({ ref }) => ref),
    objectKey,
  );
}

const boundRolesIn = memoize(
  (trial: Trial) =>
    new Set(
      [...trial.all('RoleBinding'), ...trial.all('ClusterRoleBinding')].map((each) => objectKey(roleRefOf(each))),
    ),
);

/** Such a role needs no binding. */
function isAggregated({ store }: Trial, role: ObjectRef): boolean {
  return Object.keys(store.find(role)?.metadata.labels ?? {}).some((label) => label.includes('aggregate-to-'));
}
