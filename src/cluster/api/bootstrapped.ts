// The built-in roles and bindings are over a hundred, and few runs read one. So a client finds them as if they were
// stored, but each is stored only once a client writes to it.

import { unlessEmpty } from '../../base';
import { type ClusterRole, isKind, type KubeObject, objectKey, type ObjectRef, RBAC_KINDS, refOf } from '../../kube';
import { gatheredRulesOf } from '../rbac/aggregation';
import { bootstrapObjectsOf, isBootstrapped } from '../rbac/bootstrap';
import { rbacAmong } from '../rbac/objects';
import type { State } from '../state';
import { Slot } from '../store/memory';
import { noteUpdate } from './merge/ownership';
import { insert } from './registry';
import { BOOTSTRAP } from './request';

/** By `objectKey`: those that were written to. From then on the store alone says whether they exist. */
const written = new Slot<true>();

function isUnstored({ release, store, memory }: State, ref: ObjectRef): boolean {
  return (
    RBAC_KINDS.includes(ref.kind) &&
    isBootstrapped(release, ref) &&
    !store.get(ref.kind, ref.namespace, ref.name) &&
    !written.in(memory).has(objectKey(ref))
  );
}

function unstored(state: State, kind: string): KubeObject[] {
  return bootstrapObjectsOf(state.release).filter((object) => object.kind === kind && isUnstored(state, refOf(object)));
}

export function clusterRolesIn(state: State): ClusterRole[] {
  const builtIn = unstored(state, 'ClusterRole').filter((role) => isKind(role, 'ClusterRole'));
  return [...state.store.list('ClusterRole'), ...builtIn];
}

/** A built-in object as a real cluster holds it: as old as the cluster, and with an aggregated role's rules. */
function asStored(state: State, object: KubeObject): KubeObject {
  const { creationTimestamp } = state.store.get('Namespace', undefined, 'kube-system')?.metadata ?? {};
  const gathers = isKind(object, 'ClusterRole') && object.aggregationRule !== undefined;
  const rules = gathers ? gatheredRulesOf(object, clusterRolesIn(state)).map(({ rule }) => rule) : undefined;
  return {
    ...object,
    metadata: { ...object.metadata, creationTimestamp },
    ...(rules && { rules: unlessEmpty(rules) }),
  };
}

export function readBootstrapped(state: State, ref: ObjectRef): KubeObject | undefined {
  const object = isUnstored(state, ref) ? rbacAmong(bootstrapObjectsOf(state.release)).find(ref) : undefined;
  return object && asStored(state, object);
}

export function listBootstrapped(state: State, kind: string, namespace: string | undefined): KubeObject[] {
  return (RBAC_KINDS.includes(kind) ? unstored(state, kind) : [])
    .filter(({ metadata }) => namespace === undefined || metadata.namespace === namespace)
    .map((object) => asStored(state, object));
}

/** Called before a client writes under this name. */
export function storeBootstrapped(state: State, ref: ObjectRef): void {
  if (!RBAC_KINDS.includes(ref.kind) || !isBootstrapped(state.release, ref)) return;
  const object = readBootstrapped(state, ref);
  written.in(state.memory).set(objectKey(ref), true);

  const after = object && insert(state, object, BOOTSTRAP);
  if (after) noteUpdate(state, { manager: 'kube-apiserver', before: undefined, after });
}
