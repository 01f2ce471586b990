import { duration, named } from '../../../../base';
import { isDeleting, msOf } from '../../../../kube';
import { expiresAt } from '../../../clock/wake';
import { controller } from '../../../controller';
import { finishedConditionOf } from './tracking';

/** Models processJob() in pkg/controller/ttlafterfinished/ttlafterfinished_controller.go. */
export const ttlAfterFinished = controller(
  'ttl-after-finished-controller',
  { kind: 'Job', cares: ({ spec }) => spec.ttlSecondsAfterFinished !== undefined },
  (job, api) => {
    const { ttlSecondsAfterFinished: seconds = NaN } = job.spec;
    const dueMs = msOf(finishedConditionOf(job)?.lastTransitionTime) + 1000 * seconds;
    if (Number.isNaN(dueMs) || isDeleting(job)) return undefined;
    if (dueMs > api.nowMs) return expiresAt(dueMs, seconds);
    const text = `${named(job)} is kept for ${duration(1000 * seconds)} after it finishes.`;
    api.delete(job, { reason: 'ttl', text, field: ['spec', 'ttlSecondsAfterFinished'] }, { propagation: 'Foreground' });
    return undefined;
  },
);
