import { code, count, list } from '../../base';
import { isDeleting, isFinished, type Node, type Pod } from '../../kube';
import type { Api } from '../api/controller-api';
import { draftStatus, withPodCondition } from '../api/pod-status';
import { type Wake, wakeAt } from '../clock/wake';
import { controller } from '../controller';
import { assumptionBackoffEndMs } from '../controllers/backoff';
import type { PodWait } from '../journal/pod-notes';
import { BY_ANOTHER_POD, isRequiredAffinity, podsMatchingTerms } from './affinity';
import { affinityTermsOf } from './affinity-terms';
import { assumeRoom } from './assumed-nodes';
import { type NodeInfo, schedulerCacheOf } from './cache';
import type { SchedulingCycle } from './cycle';
import { conditionMessage, diagnose, PHRASES, waitFor } from './diagnosis';
import { filtersOf, firstFailure, requiredNodeNamesOf } from './filters';
import { findPreemption, nominatedPodsAhead, preempt } from './preemption';
import { QUEUEING_HINTS } from './queueing-hints';
import { selectNode } from './scores';
import { bindDelayedClaims, podVolumesOf } from './volumes';

const DEFAULT_SCHEDULER = 'default-scheduler';

/** Models ScheduleOne() in pkg/scheduler/schedule_one.go. */
export const scheduler = controller(
  'scheduler',
  {
    kind: 'Pod',
    cares: (pod, before) => needsScheduling(pod) && hasSchedulingChange(pod, before),
    wakesOn: QUEUEING_HINTS,
  },
  (stored, api) => {
    const pod = needsScheduling(stored) ? passPreEnqueue(stored, api) : undefined;
    if (!pod) return undefined;
    const { store } = api;
    const podVolumes = podVolumesOf(pod, api);
    if (podVolumes.wait) {
      markUnschedulable(pod, podVolumes.wait, `No node will do, with ${PHRASES.volume}. ${podVolumes.wait.text}`, api);
      return undefined;
    }
    const cache = schedulerCacheOf(store);
    const cycle = {
      pod,
      terms: affinityTermsOf(pod),
      podVolumes,
      nodeInfos: cache.nodeInfosOf(store.list('Node')),
      cache,
      store,
    };
    const affinityPods = awaitAffinityPods(cycle, api);
    if (affinityPods !== 'assumed' && affinityPods) return affinityPods;
    return schedule(affinityPods ? withoutRequiredAffinity(cycle, api) : cycle, api);
  },
);

function needsScheduling(pod: Pod): boolean {
  return !pod.spec.nodeName && !isDeleting(pod) && !isFinished(pod);
}

function hasSchedulingChange(pod: Pod, before: Pod | undefined): boolean {
  return pod.spec !== before?.spec || pod.metadata.labels !== before.metadata.labels;
}

/**
 * The pod, if it has no scheduling gates and its scheduler exists or is assumed to.
 * Models PreEnqueue() in pkg/scheduler/framework/plugins/schedulinggates/scheduling_gates.go.
 */
function passPreEnqueue(pod: Pod, api: Api): Pod | undefined {
  const { schedulerName = DEFAULT_SCHEDULER, schedulingGates = [] } = pod.spec;
  const { exact } = api.knowledge;
  if (schedulingGates.length > 0) {
    const path = ['spec', 'schedulingGates'];
    const gates = list(schedulingGates.map(({ name }) => code(name)));
    if (exact) {
      api.waitsFor({ reason: 'scheduling-gate', text: `The pod is not scheduled until ${gates} is removed.`, path });
      return undefined;
    }
    const text = `A controller in the cluster lifts the scheduling gate ${gates}.`;
    api.assume({ reason: 'outside-controller', text, path });
    api.update({ ...pod, spec: { ...pod.spec, schedulingGates: undefined } }, { reason: 'ungated', text, field: path });
    return undefined;
  }
  if (schedulerName === DEFAULT_SCHEDULER) return pod;
  const path = ['spec', 'schedulerName'];
  if (exact) api.waitsFor({ reason: 'no-scheduler', text: `No scheduler is named ${code(schedulerName)}.`, path });
  else
    api.assume({ reason: 'outside-controller', text: `Scheduler ${code(schedulerName)} runs in the cluster.`, path });
  return exact ? undefined : pod;
}

/** If no pod matches the required affinity, one may exist that is unknown. Backs off briefly, and then assumes so. */
function awaitAffinityPods(cycle: SchedulingCycle, api: Api): Wake | 'assumed' | undefined {
  if (!cycle.terms.some(isRequiredAffinity) || api.knowledge.knowsAll('Pod', cycle.pod.metadata.namespace))
    return undefined;
  if (hasAffinityPods(cycle) || feasibleOf(cycle, cycle.nodeInfos).length > 0) return undefined;
  const untilMs = assumptionBackoffEndMs(cycle.pod, api);
  return api.nowMs < untilMs ? wakeAt(untilMs) : 'assumed';
}

function hasAffinityPods(cycle: SchedulingCycle): boolean {
  const terms = cycle.terms.filter(isRequiredAffinity);
  return terms.length > 0 && podsMatchingTerms(cycle, terms).some(({ size }) => size > 0);
}

function withoutRequiredAffinity(cycle: SchedulingCycle, api: Api): SchedulingCycle {
  const text = 'The pods that its pod affinity asks for run in the cluster, and there is room beside them.';
  api.assume({ reason: 'neighbours', text, path: cycle.terms.find(isRequiredAffinity)?.path });
  return { ...cycle, terms: cycle.terms.filter((term) => !isRequiredAffinity(term)) };
}

function feasibleOf(cycle: SchedulingCycle, candidates: readonly NodeInfo[]): NodeInfo[] {
  const filters = filtersOf(cycle);
  return candidates.filter((nodeInfo) => !firstFailure(filters, nodeInfo));
}

function candidatesOf({ pod, nodeInfos, cache, store }: SchedulingCycle): readonly NodeInfo[] {
  const pinned = requiredNodeNamesOf(pod.spec)?.flatMap((name) => store.get('Node', undefined, name) ?? []);
  return pinned?.map((node) => cache.nodeInfoOf(node)) ?? nodeInfos;
}

/**
 * The deletion of a pod whose anti-affinity rejected this one does not requeue it. It waits this long, for
 * flushUnschedulablePodsLeftover() in pkg/scheduler/backend/queue/scheduling_queue.go.
 */
const UNSCHEDULABLE_FLUSH_MS = 300_000;

/** Models schedulePod() in pkg/scheduler/schedule_one.go. */
function schedule(cycle: SchedulingCycle, api: Api): Wake | undefined {
  const { pod, cache, store, nodeInfos } = cycle;
  const candidates = candidatesOf(cycle);
  const nominatedPods = nominatedPodsAhead(pod, store);
  const feasible = cache.withDeltas(nominatedPods, () => feasibleOf(cycle, candidates));
  const nominated = pod.status?.nominatedNodeName;
  const best =
    (nominated && feasible.find(({ node }) => node.metadata.name === nominated)) || selectNode(cycle, feasible);
  if (best) {
    const rank = feasible.length > 1 ? `scores best of ${count(feasible.length, 'node')}` : 'is the only node';
    bind(cycle, best.node, `${rank} that can take it`, api);
    return undefined;
  }
  const failures = cache.withDeltas(nominatedPods, () => diagnose(cycle, candidates));
  if (!api.knowledge.knowsAll('Node')) {
    const assumed = assumeRoom(cycle, candidates, failures, api);
    if (assumed) {
      bind(cycle, assumed, 'is assumed to have room for it', api);
      return undefined;
    }
    // Pods that match its affinity exist, but the labels of their nodes are not fully known.
    if (hasAffinityPods(cycle) && failures.every(({ reason }) => reason !== 'pod-anti-affinity'))
      return schedule(withoutRequiredAffinity(cycle, api), api);
  }
  const preemption = cache.withDeltas(nominatedPods, () => findPreemption(cycle, candidates));
  markUnschedulable(pod, waitFor(failures), conditionMessage(failures, nodeInfos.length), api, preemption?.nodeName);
  if (preemption) preempt(pod, preemption, api);
  if (!failures.some(({ detail }) => detail === BY_ANOTHER_POD)) return undefined;
  const isPrompt = preemption !== undefined || !api.knowledge.exact;
  return wakeAt(api.nowMs + UNSCHEDULABLE_FLUSH_MS, isPrompt ? 'retry' : 'background');
}

function bind({ pod, podVolumes }: SchedulingCycle, node: Node, because: string, api: Api): void {
  const wait = podVolumes.claims.length > 0 ? bindDelayedClaims(podVolumes, node, api) : undefined;
  api.waitsFor(wait);
  if (wait) return;
  const nodeName = node.metadata.name;
  const text = `Node ${code(nodeName)} ${because}.`;
  api.event('Normal', 'Scheduled', text);
  const status = draftStatus(pod);
  status.conditions = withPodCondition(status.conditions, { type: 'PodScheduled', status: 'True' }, api.now);
  if (status.nominatedNodeName) status.nominatedNodeName = undefined;
  api.bind(pod, nodeName, status, { reason: 'scheduled', text });
}

/** Models handleSchedulingFailure() in pkg/scheduler/schedule_one.go. */
function markUnschedulable(pod: Pod, wait: PodWait, message: string, api: Api, nominatedNodeName?: string): void {
  const condition = { type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message };
  const conditions = withPodCondition(pod.status?.conditions, condition, api.now);
  const why = { reason: 'unschedulable', text: wait.text, field: wait.path };
  if (api.writeStatus(pod, { ...pod.status, conditions, nominatedNodeName }, why) !== pod)
    api.event('Warning', 'FailedScheduling', message);
  api.waitsFor(wait);
}
