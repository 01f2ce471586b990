import { memoize } from '../../base';
import {
  isKind,
  kindOf,
  type KubeObject,
  missedApiVersionOf,
  objectKey,
  refOf,
  type ReplicaRange,
  traitsOf,
} from '../../kube';
import type { Trial } from '../trial';

/** A HorizontalPodAutoscaler, or an add-on's object that has one made, such as a ScaledObject. */
export interface Autoscaler extends ReplicaRange {
  readonly object: KubeObject;
}

const byTarget = memoize(({ store }: Trial) => {
  const autoscalers = new Map<string, Autoscaler>();
  // A snapshot also holds the HorizontalPodAutoscaler that is made, and the object that the user wrote goes before it.
  const kinds = ['HorizontalPodAutoscaler', ...[...store.kinds()].filter((kind) => kind.includes('.'))];
  for (const kind of kinds) {
    const traits = traitsOf(kind);
    for (const object of traits.replicaRange ? store.list(kind) : []) {
      const [target, range] = [traits.scaleTarget?.(object), traits.replicaRange?.(object)];
      const isLost = isKind(object, 'HorizontalPodAutoscaler') && missedApiVersionOf(object) !== undefined;
      if (target && range && !isLost) autoscalers.set(objectKey(target), { ...range, object });
    }
  }
  return autoscalers;
});

export function autoscalerOf(trial: Trial, workload: KubeObject): Autoscaler | undefined {
  const autoscalers = byTarget(trial);
  return autoscalers.size === 0 ? undefined : autoscalers.get(objectKey(refOf(workload)));
}

const scaledByUnknown = memoize(({ objects, earlier }: Trial) => {
  const targets = [...objects, ...earlier].flatMap((object) => {
    const traits = traitsOf(kindOf(object));
    return traits.replicaRange?.(object) ? [] : (traits.scaleTarget?.(object) ?? []);
  });
  return new Set(targets.map(objectKey));
});

/** Whether an operator, which the simulation does not run, may keep more pods of a workload than `replicas`. */
export function mayBeScaledAbove(trial: Trial, workload: KubeObject, replicas: number): boolean {
  const { min = replicas } = autoscalerOf(trial, workload) ?? {};
  // One that scales to zero runs pods only under load.
  return min === 0 || min > replicas || scaledByUnknown(trial).has(objectKey(refOf(workload)));
}
