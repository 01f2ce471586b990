import { memoize } from '../../kube/collections';
import { refOf } from '../../kube/object';
import type { HorizontalPodAutoscaler, KubeObject } from '../../kube/types';
import type { Trial } from './trial';
import { nameKeyOf } from './written';

const byTarget = memoize(({ store }: Trial) => {
  const keyOf = ({ metadata: { namespace }, spec }: HorizontalPodAutoscaler): string =>
    nameKeyOf({ ...spec.scaleTargetRef, namespace });
  return new Map(store.list('HorizontalPodAutoscaler').map((autoscaler) => [keyOf(autoscaler), autoscaler]));
});

export function autoscalerOf(trial: Trial, workload: KubeObject): HorizontalPodAutoscaler | undefined {
  const autoscalers = byTarget(trial);
  return autoscalers.size === 0 ? undefined : autoscalers.get(nameKeyOf(refOf(workload)));
}
