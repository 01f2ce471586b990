import { code } from '../../base';
import { containersOf, isDeleting, isFinished, type Pod, podCondition } from '../../kube';
import type { Api } from '../api/controller-api';
import { withPodCondition } from '../api/pod-status';
import { controller } from '../controller';
import { deniedInARow } from '../denials';
import type { Why } from '../journal/journal';
import { reject, rejectionOf } from './admission';
import { advanceContainer, applyChanges, dueAt } from './container';
import { hasKubeletStatus, newPodRecord, podRecordFromStatus } from './initial-record';
import { mayProceed, nextWake, podWaitOf } from './next-wake';
import { type ContainerRecord, podRecords, type Sync } from './records';
import { prepareSandbox } from './sandbox';
import { DEADLINE_TEXT, isTerminal, shutDown } from './shutdown';
import { isRegularInitContainer } from './start';
import { isReadyConditionStale, statusOf } from './status';
import { KUBELET_WATCHES } from './watches';

const ACCEPTED: Why = { reason: 'accepted', text: 'The node accepts the pod, and prepares its containers.' };
const GATED: Why = { reason: 'readiness-gate', text: 'A readiness gate changed.', field: ['spec', 'readinessGates'] };
const ENDED: Why = { reason: 'exited', text: 'No container is running, so the pod ends.' };
const DEADLINE: Why = { reason: 'deadline', text: DEADLINE_TEXT, field: ['spec', 'activeDeadlineSeconds'] };
const STOPPED: Why = { reason: 'stopped', text: 'Its containers have stopped, so the kubelet removes the pod.' };

/**
 * One controller plays the kubelet of every node.
 * Models HandlePodAdditions() in pkg/kubelet/kubelet.go and podWorkerLoop() in pkg/kubelet/pod_workers.go.
 */
export const kubelet = controller(
  'kubelet',
  { kind: 'Pod', cares: ({ spec }) => Boolean(spec.nodeName), wakesOn: KUBELET_WATCHES },
  (pod, api) => {
    const { nodeName } = pod.spec;
    if (!nodeName) return undefined;
    if (isFinished(pod)) {
      finishDeletion(pod, api);
      return undefined;
    }
    const node = api.store.get('Node', undefined, nodeName);
    const containers = containersOf(pod.spec);
    const known =
      api.memory(podRecords).get(pod.metadata.uid) ??
      (hasKubeletStatus(pod) ? podRecordFromStatus(pod, api) : undefined);
    if (!known) {
      if (!node && !isNodeAssumed(nodeName, api)) return undefined;
      const rejection = node && api.knowledge.knowsAll('Node') ? rejectionOf(pod, node, api) : undefined;
      if (rejection) {
        const wake = reject(pod, rejection, api);
        if (!wake) finishDeletion(pod, api);
        return wake;
      }
    }
    const record = known ?? newPodRecord(containers, api);
    const why = known ? whyStatusIsStale(pod, api) : ACCEPTED;
    const sync: Sync = { api, pod: known ? pod : withAssumedReadinessGates(pod, api), node, containers, record, why };
    syncPod(sync);
    api.memory(podRecords).set(pod.metadata.uid, sync.record);
    api.waitsFor(podWaitOf(sync));
    if (isTerminal(sync)) finishDeletion(pod, api);
    return nextWake(sync);
  },
);

function whyStatusIsStale(pod: Pod, api: Api): Why | undefined {
  if (isReadyConditionStale(pod)) return GATED;
  if (deniedInARow(api, pod, 'kubelet') === 0) return undefined;
  return { reason: 'resent', text: 'The kubelet sends the status that a policy had denied.' };
}

function isNodeAssumed(name: string, api: Api): boolean {
  const [ref, path] = [{ kind: 'Node', name }, ['spec', 'nodeName']];
  if (api.lookUp(ref, path).state !== 'absent') return true;
  api.waitsFor({ reason: 'missing-object', ref, path, text: `Node ${code(name)} does not exist.` });
  return false;
}

/** Removes a terminating pod whose containers have stopped. */
function finishDeletion(pod: Pod, api: Api): void {
  if (isDeleting(pod)) api.delete(pod, STOPPED, { gracePeriodSeconds: 0 });
}

function withAssumedReadinessGates(pod: Pod, api: Api): Pod {
  if (api.knowledge.exact || !pod.spec.readinessGates) return pod;
  return pod.spec.readinessGates.reduce((current, { conditionType: type }, i) => {
    if (podCondition(current, type)) return current;
    const text = `A controller in the cluster sets the condition ${code(type)}.`;
    const path = ['spec', 'readinessGates', i];
    api.assume({ reason: 'outside-controller', text, path });
    const conditions = withPodCondition(current.status?.conditions, { type, status: 'True' }, api.now);
    return api.writeStatus(current, { ...current.status, conditions }, { reason: 'readiness-gate', text, field: path });
  }, pod);
}

/**
 * Does all that is due, and writes each status that a watcher could see.
 * Models SyncPod() in pkg/kubelet/kubelet.go.
 */
function syncPod(sync: Sync): void {
  const { api } = sync;
  shutDown(sync);
  if (!sync.record.shutdown) {
    prepareSandbox(sync);
    sync.containers.forEach((placed, i) => update(sync, i, (record) => applyChanges(sync, placed, record)));
  }
  const isDue = (record: ContainerRecord, i: number): boolean =>
    dueAt(record) <= api.nowMs && mayProceed(sync, record, i);
  do {
    for (const [i, placed] of sync.containers.entries()) {
      update(sync, i, (record) => (isDue(record, i) ? advanceContainer(sync, placed, record) : record));
      // A completed init container is reported before the next container starts.
      if (unblocksNext(sync, i) && placed.path[0] === 'initContainers' && sync.why) break;
    }
    shutDown(sync);
    if (isTerminal(sync)) sync.why = sync.record.shutdown?.cause === 'deadline' ? DEADLINE : (sync.why ?? ENDED);
    if (sync.why) sync.pod = api.writeStatus(sync.pod, statusOf(sync), sync.why);
    sync.why = undefined;
  } while (sync.record.containers.some(isDue));
}

function update(sync: Sync, i: number, change: (record: ContainerRecord) => ContainerRecord): void {
  const before = sync.record.containers[i];
  const after = before && change(before);
  if (after && after !== before) sync.record = { ...sync.record, containers: sync.record.containers.with(i, after) };
}

/** Moves `nextInOrder` past this container if it has just stopped blocking the next. Returns whether it did. */
function unblocksNext(sync: Sync, i: number): boolean {
  const { record } = sync;
  const placed = sync.containers[i];
  const state = record.containers[i]?.state;
  if (i !== record.nextInOrder || !placed || !state) return false;
  const isDone = isRegularInitContainer(placed)
    ? state.is === 'exited' && state.exit.code === 0
    : placed.path[0] === 'initContainers'
      ? state.is === 'running' && state.started
      : !blocksNext(sync, i);
  if (isDone) sync.record = { ...record, nextInOrder: i + 1 };
  return isDone;
}

/** Only a postStart hook makes one main container wait for another. */
function blocksNext({ record, containers }: Sync, i: number): boolean {
  const state = record.containers[i]?.state;
  if (!containers[i]?.container.lifecycle?.postStart) return false;
  return state?.is === 'running' ? state.hookEndsAtMs !== undefined : state?.is === 'waiting' && !state.reason;
}
