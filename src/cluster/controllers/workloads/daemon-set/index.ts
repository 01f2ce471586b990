import { count, named, own } from '../../../../base';
import { type DaemonSet, isDeleting, isReady, type Labels, REVISION_HASH_LABEL } from '../../../../kube';
import type { Api } from '../../../api/controller-api';
import { earliest, type Wake, wakeAt } from '../../../clock/wake';
import { controller, watch } from '../../../controller';
import type { WorkloadWait } from '../../../journal/workload-notes';
import { serviceAccountCreated } from '../account-watch';
import { unlessZero } from '../conditions';
import { Creation } from '../creation';
import { syncHistory, truncateHistory } from '../history';
import { affectsReplicaCounts, PODS, REVISIONS } from '../ownership';
import { availableAtMs } from '../pods';
import { isAffectedByNode, isUpdated, revisionLabels } from './nodes';
import { daemonPodsOf, type NodeSummary } from './pods';
import { DaemonSetSync } from './sync';

/**
 * Only a change that adds or removes a pod wakes the DaemonSet, so a new `NoSchedule` taint does not show in its
 * status.
 * Models updateNode() in pkg/controller/daemon/daemon_controller.go.
 */
const nodeChanged = watch('Node', ({ before, after }, store) => {
  if (!after) return store.list('DaemonSet');
  if (before && before.metadata.labels === after.metadata.labels && before.spec.taints === after.spec.taints)
    return undefined;
  return store.list('DaemonSet').filter((set) => isAffectedByNode(store, set, after));
});

/** An edited or unschedulable pod wakes the DaemonSet too. Its status then catches up with any new taint. */
const podChanged = PODS.watch('DaemonSet', (change) => {
  const { before, object } = change;
  const isEdited =
    before?.metadata.annotations !== object.metadata.annotations || before?.spec.containers !== object.spec.containers;
  return affectsReplicaCounts(change) || isEdited || !object.spec.nodeName;
});

/** Models syncDaemonSet() in pkg/controller/daemon/daemon_controller.go. */
export const daemonSets = controller(
  'daemonset-controller',
  {
    kind: 'DaemonSet',
    wakesOn: [podChanged, REVISIONS.watch('DaemonSet'), nodeChanged, serviceAccountCreated('DaemonSet')],
  },
  reconcile,
);

function reconcile(set: DaemonSet, api: Api): Wake | undefined {
  if (isDeleting(set)) return undefined;
  PODS.claim(api, set);
  const creation = new Creation(api, set, api.store.count('Node'));
  const history = syncHistory(api, set, creation);
  if (!history) return creation.finish();
  const labels = revisionLabels(set, own(history.latest.metadata.labels, REVISION_HASH_LABEL) ?? '');
  const daemonPods = daemonPodsOf(api.store, set);
  const sync = new DaemonSetSync(api, set, daemonPods.summarize(api, set, labels), labels, creation);
  sync.run();
  const summary = daemonPods.summarize(api, set, labels);
  const unused = history.older.filter(({ metadata }) => !daemonPods.uses(own(metadata.labels, REVISION_HASH_LABEL)));
  truncateHistory(api, set, unused, history.older.length - (set.spec.revisionHistoryLimit ?? Infinity));
  const wait = waitOf(set, writeStatus(api, set, summary, labels, history.collisions));
  const nextAvailableMs = summary.otherNodes
    .flatMap(({ pods }) => pods.map((pod) => availableAtMs(pod, set.spec.minReadySeconds)))
    .reduce((next, atMs) => (atMs > api.nowMs ? Math.min(next, atMs) : next), Infinity);
  return earliest(creation.finish(wait), sync.wake, nextAvailableMs < Infinity ? wakeAt(nextAvailableMs) : undefined);
}

type Status = NonNullable<DaemonSet['status']>;

/** Each node counts by its oldest pod. Models updateDaemonSetStatus() in pkg/controller/daemon/daemon_controller.go. */
function writeStatus(api: Api, set: DaemonSet, summary: NodeSummary, labels: Labels, collisions: number): Status {
  const { otherNodes, availableNodes, outdated } = summary;
  const wanted = availableNodes + otherNodes.filter(({ shouldRun }) => shouldRun).length;
  const pods = otherNodes.flatMap((daemonNode) => (daemonNode.shouldRun ? daemonNode.pods.slice(0, 1) : []));
  const available =
    availableNodes + pods.filter((pod) => availableAtMs(pod, set.spec.minReadySeconds) <= api.nowMs).length;
  const status = {
    ...set.status,
    currentNumberScheduled: availableNodes + pods.length,
    numberMisscheduled: otherNodes.filter(({ shouldRun }) => !shouldRun).length,
    desiredNumberScheduled: wanted,
    numberReady: availableNodes + pods.filter(isReady).length,
    observedGeneration: set.metadata.generation,
    updatedNumberScheduled: unlessZero(availableNodes - outdated + pods.filter((pod) => isUpdated(pod, labels)).length),
    numberAvailable: unlessZero(available),
    numberUnavailable: unlessZero(wanted - available),
    collisionCount: unlessZero(collisions),
  };
  const counts = `${status.updatedNumberScheduled ?? 0} up to date, ${status.numberReady} ready`;
  api.writeStatus(set, status, {
    reason: 'status',
    text: `It wants a pod on ${count(wanted, 'node')}: ${counts}.`,
  });
  return status;
}

function waitOf(
  set: DaemonSet,
  { desiredNumberScheduled, currentNumberScheduled, updatedNumberScheduled = 0 }: Status,
): WorkloadWait | undefined {
  if (desiredNumberScheduled === 0) {
    const text = `${named(set)} has no pods, because no node suits its selectors and tolerations.`;
    return { reason: 'no-nodes', text, path: ['spec', 'template', 'spec'] };
  }
  const outdated = currentNumberScheduled - updatedNumberScheduled;
  if (outdated === 0 || set.spec.updateStrategy?.type !== 'OnDelete') return undefined;
  const text = `${named(set)} leaves ${count(outdated, 'pod')} on the old template until each is deleted.`;
  return { reason: 'on-delete', text, path: ['spec', 'updateStrategy', 'type'] };
}
