import { deepEqual, unlessEmpty } from '../../base';
import { isDeleting, isFinished, isKind, type KubeObject, msOf, timestamp } from '../../kube';
import type { State } from '../state';
import { copyOf } from './copy';
import { type Admission, admit, ADMITTED, type Writer } from './request';

export interface DeleteOptions {
  /** For a pod. Without it, the pod's own grace period holds. */
  readonly gracePeriodSeconds?: number;
  /** Without it, dependents go in the background, unless the object's finalizers ask otherwise. */
  readonly propagation?: 'Background' | 'Foreground' | 'Orphan';
}

export const ORPHAN_FINALIZER = 'orphan';
export const FOREGROUND_FINALIZER = 'foregroundDeletion';
export const DEFINITION_FINALIZER = 'customresourcecleanup.apiextensions.k8s.io';

/**
 * Deletes an object at once, or marks it for a kubelet or for whoever holds a finalizer. Models BeforeDelete() in
 * staging/src/k8s.io/apiserver/pkg/registry/rest/delete.go.
 */
export function remove(state: State, target: KubeObject, writer: Writer, options: DeleteOptions): Admission {
  const old = state.store.byUid(target.metadata.uid);
  if (!old) return ADMITTED;
  const admission = admit(state, { writer, verb: 'delete', object: old, old });
  if (admission.refusal ?? writer.dryRun) return admission;
  const previous = old.metadata;
  const graceSeconds = Math.min(graceOf(old, options), previous.deletionGracePeriodSeconds ?? Infinity);
  const askedAtMs = isDeleting(old)
    ? msOf(previous.deletionTimestamp) - 1000 * (previous.deletionGracePeriodSeconds ?? 0)
    : state.nowMs;
  const marked = copyOf(isKind(old, 'Namespace') ? { ...old, status: { ...old.status, phase: 'Terminating' } } : old);
  const { metadata } = marked;
  metadata.finalizers = finalizersFor(old, options);
  metadata.deletionTimestamp = timestamp((askedAtMs || state.nowMs) + 1000 * graceSeconds);
  metadata.deletionGracePeriodSeconds = graceSeconds;
  if (!isDeleting(old) && metadata.generation !== undefined) metadata.generation++;
  if (isReleased(marked)) state.commit('DELETED', old.kind === 'Pod' ? marked : copyOf(old), writer);
  else if (!deepEqual(marked, old)) state.commit('MODIFIED', marked, writer);
  const endpoints = isKind(old, 'Service') && state.store.get('Endpoints', previous.namespace, previous.name);
  if (endpoints && isReleased(marked)) remove(state, endpoints, writer, {});
  return admission;
}

/** Whether it was deleted and nothing holds it any longer. */
export function isReleased(object: KubeObject): boolean {
  const { deletionTimestamp, deletionGracePeriodSeconds, finalizers } = object.metadata;
  if (deletionTimestamp === undefined || deletionGracePeriodSeconds || finalizers?.length) return false;
  return !isKind(object, 'Namespace') || !object.spec.finalizers?.length;
}

function graceOf(object: KubeObject, { gracePeriodSeconds }: DeleteOptions): number {
  if (!isKind(object, 'Pod') || !object.spec.nodeName || isFinished(object)) return 0;
  const seconds =
    gracePeriodSeconds ?? object.metadata.deletionGracePeriodSeconds ?? object.spec.terminationGracePeriodSeconds ?? 0;
  return seconds < 0 ? 1 : seconds;
}

function finalizersFor(object: KubeObject, { propagation }: DeleteOptions): string[] | undefined {
  const finalizers = new Set(object.metadata.finalizers);
  if (propagation) {
    if (propagation === 'Orphan') finalizers.add(ORPHAN_FINALIZER);
    else finalizers.delete(ORPHAN_FINALIZER);
    if (propagation === 'Foreground') finalizers.add(FOREGROUND_FINALIZER);
    else finalizers.delete(FOREGROUND_FINALIZER);
  }
  if (isKind(object, 'CustomResourceDefinition') && !isDeleting(object)) finalizers.add(DEFINITION_FINALIZER);
  return unlessEmpty([...finalizers]);
}
