import { named } from '../../../../base';
import type { Job, Pod } from '../../../../kube';
import type { Api } from '../../../api/controller-api';
import { earliest, type Wake, wakeAt } from '../../../clock/wake';
import { controller, type Transition } from '../../../controller';
import { Slot } from '../../../store/memory';
import { serviceAccountCreated } from '../account-watch';
import { affectsReplicaCounts, PODS } from '../ownership';
import { sync } from './sync';
import { finishedConditionOf, isManagedHere, restartsOf } from './tracking';

/** The Job controller batches its pods' changes for this long before it syncs. */
const BATCH_MS = 1000;

interface LastSync {
  readonly generation: number | undefined;
  /** What the last sync asked for. */
  readonly wake: Wake | undefined;
  readonly batchEndMs?: number;
}

const lastSyncs = new Slot<LastSync>();

function affectsJob(change: Transition<Pod>): boolean {
  const { before, object } = change;
  return (
    affectsReplicaCounts(change) ||
    (before?.spec.restartPolicy === 'OnFailure' && restartsOf(before) !== restartsOf(object))
  );
}

/** Decides when a Job is synced: at once if its spec changed, and otherwise at the end of a batch. */
export const jobs = controller(
  'job-controller',
  { kind: 'Job', wakesOn: [PODS.watch('Job', affectsJob), serviceAccountCreated('Job')] },
  reconcile,
);

function reconcile(job: Job, api: Api): Wake | undefined {
  if (finishedConditionOf(job)) return undefined;
  if (!isManagedHere(job)) {
    const text = `${named(job)} is run by the controller that it names.`;
    api.assume({ reason: 'outside-controller', text, path: ['spec', 'managedBy'] });
    return undefined;
  }
  const { uid, generation } = job.metadata;
  const lastSync = api.memory(lastSyncs).get(uid);
  if (lastSync && lastSync.generation === generation) {
    const { batchEndMs = api.nowMs + BATCH_MS } = lastSync;
    const next = earliest(wakeAt(batchEndMs), lastSync.wake);
    if (next && next.atMs > api.nowMs) {
      api.memory(lastSyncs).set(uid, { ...lastSync, batchEndMs });
      return next;
    }
  }
  const wake = sync(api, job);
  api.memory(lastSyncs).set(uid, { generation, wake });
  return wake;
}
