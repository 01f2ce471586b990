// What a client finds: the stored objects, and those that are made up when it asks for them.

import { type KubeObject, type ObjectRef, RBAC_KINDS } from '../../kube';
import type { State } from '../state';
import { listBootstrapped, readBootstrapped, storeBootstrapped } from './bootstrapped';
import { listEndpoints, readEndpoints, storeEndpoints } from './endpoints';

/** Whether a client may find objects of this kind that the store lacks. */
export function mayBeUnstored(kind: string): boolean {
  return kind === 'Endpoints' || RBAC_KINDS.includes(kind);
}

export function readObject(state: State, ref: ObjectRef): KubeObject | undefined {
  return state.store.find(ref) ?? readEndpoints(state, ref) ?? readBootstrapped(state, ref);
}

export function listObjects(state: State, kind: string, namespace: string | undefined): readonly KubeObject[] {
  const stored = state.store.list(kind, namespace);
  const unstored = kind === 'Endpoints' ? listEndpoints(state, namespace) : listBootstrapped(state, kind, namespace);
  return unstored.length > 0 ? [...stored, ...unstored] : stored;
}

/** What a client writes to under this name. A dry run stores nothing. */
export function objectToWrite(state: State, ref: ObjectRef, isDryRun = false): KubeObject | undefined {
  if (isDryRun) return readObject(state, ref);
  storeEndpoints(state, ref);
  storeBootstrapped(state, ref);
  return state.store.find(ref);
}
