import { own, sum } from '../../../../base';
import { type batch, byName, controllerOf, isDeleting, isFinished, isKind, type Job, type Pod } from '../../../../kube';
import type { Api } from '../../../api/controller-api';
import { controller, watch } from '../../../controller';
import { controlledBy } from '../../../store/indexes';
import type { Objects } from '../../../store/store';
import { addFinalizer, hasFinalizer, removeFinalizer } from '../../finalizers';
import { type PodTotals, podTotalsByOwner } from '../pod-totals';

/** Holds a pod until its Job has counted it. */
export const TRACKING_FINALIZER = 'batch.kubernetes.io/job-tracking';
export const INDEX_KEY = 'batch.kubernetes.io/job-completion-index';
const OWN_MANAGER = 'kubernetes.io/job-controller';

export const isTracked = (pod: Pod): boolean => hasFinalizer(pod, TRACKING_FINALIZER);
export const isIndexed = (job: Job): boolean => job.spec.completionMode === 'Indexed';
export const isManagedHere = ({ spec }: Job): boolean => (spec.managedBy ?? OWN_MANAGER) === OWN_MANAGER;

/** `NaN` if the pod has none that the Job still needs. */
export function indexOf(job: Job, pod: Pod): number {
  const index = Number(own(pod.metadata.annotations, INDEX_KEY));
  return index >= 0 && index < (job.spec.completions ?? 0) ? index : NaN;
}

export function restartsOf({ status }: Pod): number {
  return sum(
    [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])],
    (each) => each.restartCount,
  );
}

/** The Complete or Failed condition of a Job that has finished. */
export function finishedConditionOf({ status }: Job): batch.IJobCondition | undefined {
  return status?.conditions?.find(
    ({ type, status }) => (type === 'Complete' || type === 'Failed') && status === 'True',
  );
}

export function track(api: Api, pod: Pod, text: string): void {
  addFinalizer(api, pod, TRACKING_FINALIZER, { reason: 'job-tracking', text });
}

export function untrack(api: Api, pod: Pod, text: string): void {
  removeFinalizer(api, pod, TRACKING_FINALIZER, { reason: 'job-tracking', text });
}

class OutstandingPods extends Set<Pod> implements PodTotals {
  adjust(pod: Pod, sign: 1 | -1): void {
    if (sign < 0) this.delete(pod);
    else if (isTracked(pod) || !isFinished(pod)) this.add(pod);
  }
}

const outstandingPods = podTotalsByOwner(['Job'], () => new OutstandingPods());

/** The pods that still run or have yet to be counted. Leaving out the rest keeps a Job with many completions linear. */
export function outstandingPodsOf(store: Objects, job: Job): Pod[] {
  return [...outstandingPods(store, job)].sort(byName);
}

const jobDeleted = watch('Job', ({ object, after }, store) =>
  !after || isDeleting(after) ? controlledBy(store, 'Pod', object) : undefined,
);

/**
 * Removes the tracking finalizer from pods that no Job will ever count.
 * Models syncOrphanPod() in pkg/controller/job/job_controller.go.
 */
export const orphanedJobPods = controller(
  'job-controller',
  { kind: 'Pod', cares: isTracked, wakesOn: [jobDeleted] },
  (pod, api) => {
    const owner = controllerOf(pod);
    const job = owner && api.store.byUid(owner.uid);
    const isCounted = isKind(job, 'Job')
      ? !isDeleting(job) && !finishedConditionOf(job)
      : owner?.kind === 'Job' &&
        !api.knowledge.knows({ kind: 'Job', name: owner.name, namespace: pod.metadata.namespace });
    if (!isCounted) untrack(api, pod, 'No Job is left to count this pod.');
    return undefined;
  },
);
