import { memoize } from '../../../kube/collections';
import { controllerReferenceTo } from '../../../kube/object';
import { isReady, podCondition } from '../../../kube/pod';
import { msOf } from '../../../kube/time';
import type { Pod, PodTemplateSpec, Unsaved } from '../../../kube/types';
import type { Workload } from '../../../kube/workload';
import type { Api } from '../../api/controller-api';
import type { Why } from '../../journal/journal';

/** A pod as a template describes it. It shares the template's spec and labels, as do all its siblings. */
export function podFrom(owner: Workload, template: PodTemplateSpec | undefined): Unsaved<Pod> {
  const { labels, annotations, finalizers } = template?.metadata ?? {};
  const { name, namespace } = owner.metadata;
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      generateName: `${name}-`,
      namespace,
      labels,
      annotations,
      ownerReferences: [controllerReferenceTo(owner)],
      finalizers,
    },
    spec: template?.spec ?? { containers: [] },
  };
}

export function deletePod(api: Api, pod: Pod, why: Why): void {
  api.delete(pod, why);
  api.event('Normal', 'SuccessfulDelete', `Deleted pod ${pod.metadata.name}.`);
}

/** When the pod last turned ready, or `Infinity` if it is not. */
export const readySinceMs: (pod: Pod) => number = memoize((pod) =>
  isReady(pod) ? msOf(podCondition(pod, 'Ready')?.lastTransitionTime) || 0 : Infinity,
);

/** From when the pod counts as available. Ready is enough when there is no `minReadySeconds`, whatever the clock says. */
export function availableAtMs(pod: Pod, minReadySeconds = 0): number {
  if (minReadySeconds === 0) return isReady(pod) ? -Infinity : Infinity;
  return readySinceMs(pod) + 1000 * minReadySeconds;
}
