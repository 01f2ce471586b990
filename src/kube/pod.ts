import { isDeleting } from './object';
import type { Container, core, Pod, PodSpec } from './types';

export function podCondition(pod: Pod, type: string): core.IPodCondition | undefined {
  return pod.status?.conditions?.find((condition) => condition.type === type);
}

/** A terminating pod stays Ready while its containers run. */
export function isReady(pod: Pod): boolean {
  return podCondition(pod, 'Ready')?.status === 'True';
}

export function isFinished({ status }: Pod): boolean {
  return status?.phase === 'Succeeded' || status?.phase === 'Failed';
}

/** What controllers count as a replica. */
export function isActive(pod: Pod): boolean {
  return !isFinished(pod) && !isDeleting(pod);
}

export function isTerminating(pod: Pod): boolean {
  return !isFinished(pod) && isDeleting(pod);
}

/** For an init container: whether it keeps running beside the main ones. */
export function isSidecar(container: Container): boolean {
  return container.restartPolicy === 'Always';
}

export interface PlacedContainer {
  readonly container: Container;
  /** From the pod's spec. */
  readonly path: readonly ['initContainers' | 'containers', number];
}

/** Init containers first, in the order in which they start. */
export function containersOf(spec: PodSpec): PlacedContainer[] {
  return (['initContainers', 'containers'] as const).flatMap((list) =>
    (spec[list] ?? []).map((container, i): PlacedContainer => ({ container, path: [list, i] })),
  );
}
