import { code, named, sum } from '../../base';
import { isDeleting, msOf, type Pod, refOf } from '../../kube';
import type { Api } from '../api/controller-api';
import { disrupt } from '../api/pod-status';
import { index, podsByNode } from '../store/indexes';
import { selecting } from '../store/selection';
import type { Objects } from '../store/store';
import { assignedNodeOf, type NodeInfo, type PodDelta } from './cache';
import type { SchedulingCycle } from './cycle';
import { fits } from './filters';
import { byPriority } from './queueing-hints';

export interface Preemption {
  readonly nodeName: string;
  /** The most important first. */
  readonly victims: readonly Pod[];
  /** How many of the victims violate a PodDisruptionBudget. */
  readonly violations: number;
}

const priorityOf = ({ spec }: Pod): number => spec.priority ?? 0;
const startOf = ({ status }: Pod): number => msOf(status?.startTime) || Number.MAX_SAFE_INTEGER;
const byImportance = (a: Pod, b: Pod): number => byPriority(a, b) || startOf(a) - startOf(b);

const nominatedPodIndex = index(
  'Pod',
  (pod) => (pod.spec.nodeName ? undefined : pod.status?.nominatedNodeName),
  (nodeName) => (nodeName ? [''] : []),
);

/**
 * The pods of equal or higher priority that are nominated to a node. Filters count them as if they ran there.
 * Models addGENominatedPods() in pkg/scheduler/framework/runtime/framework.go.
 */
export function nominatedPodsAhead(pod: Pod, store: Objects): PodDelta[] {
  return nominatedPodIndex
    .get(store, '')
    .filter((other) => other.metadata.uid !== pod.metadata.uid && priorityOf(other) >= priorityOf(pod))
    .map((other) => ({ pod: other, nodeName: other.status?.nominatedNodeName ?? '', sign: 1 }));
}

/**
 * The cheapest way to make room on a candidate, if removing pods of lower priority helps at all.
 * Models Preempt() in pkg/scheduler/framework/preemption/preemption.go.
 */
export function findPreemption(cycle: SchedulingCycle, candidates: readonly NodeInfo[]): Preemption | undefined {
  const { pod, cache, store } = cycle;
  if (pod.spec.preemptionPolicy === 'Never' || !cache.hasPriorityBelow(priorityOf(pod))) return undefined;
  const nodeName = pod.status?.nominatedNodeName;
  if (nodeName && lowerPriorityPodsOn(store, nodeName, pod).some(isDeleting))
    return { nodeName, victims: [], violations: 0 };
  return candidates.flatMap((nodeInfo) => selectVictimsOn(cycle, nodeInfo) ?? []).sort(byCost)[0];
}

function lowerPriorityPodsOn(store: Objects, nodeName: string, pod: Pod): Pod[] {
  return podsByNode
    .get(store, nodeName)
    .filter((other) => assignedNodeOf(other) && priorityOf(other) < priorityOf(pod));
}

/**
 * Removes every pod of lower priority, then reprieves as many as it can: first those that a budget protects.
 * Models SelectVictimsOnNode() in pkg/scheduler/framework/plugins/defaultpreemption/default_preemption.go.
 */
function selectVictimsOn(cycle: SchedulingCycle, nodeInfo: NodeInfo): Preemption | undefined {
  const nodeName = nodeInfo.node.metadata.name;
  const fitsWithout = (pods: readonly Pod[]): boolean =>
    cycle.cache.withDeltas(
      pods.map((pod) => ({ pod, nodeName, sign: -1 })),
      () => fits(cycle, nodeInfo),
    );
  const lowerPriority = lowerPriorityPodsOn(cycle.store, nodeName, cycle.pod).sort(byImportance);
  if (lowerPriority.length === 0 || !fitsWithout(lowerPriority)) return undefined;
  const violating = violatingBudgets(lowerPriority, cycle.store);
  let victims = lowerPriority;
  for (const pod of new Set([...violating, ...lowerPriority])) {
    const others = victims.filter((victim) => victim !== pod);
    if (fitsWithout(others)) victims = others;
  }
  return { nodeName, victims, violations: victims.filter((victim) => violating.includes(victim)).length };
}

/** Models filterPodsWithPDBViolation() in pkg/scheduler/framework/plugins/defaultpreemption/default_preemption.go. */
function violatingBudgets(pods: readonly Pod[], store: Objects): Pod[] {
  const left = new Map<string, number>();
  return pods.filter((pod) => {
    const remainders = selecting(store, 'PodDisruptionBudget', pod.metadata).map(({ metadata, status }) => {
      const remainder = (left.get(metadata.uid) ?? status?.disruptionsAllowed ?? 0) - 1;
      left.set(metadata.uid, remainder);
      return remainder;
    });
    return remainders.some((remainder) => remainder < 0);
  });
}

/** Each victim costs this on top of its priority, so that fewer victims beat many of negative priority. */
const VICTIM_COST = 2 ** 31;

/** Compared in this order. Models pickOneNodeForPreemption() in pkg/scheduler/framework/preemption/preemption.go. */
const CANDIDATE_COSTS: readonly ((plan: Preemption) => number)[] = [
  ({ violations }) => violations,
  ({ victims }) => Math.max(...victims.map(priorityOf)),
  ({ victims }) => sum(victims, (victim) => priorityOf(victim) + VICTIM_COST),
  ({ victims: [first] }) => (first ? -startOf(first) : 0),
];

function byCost(a: Preemption, b: Preemption): number {
  return CANDIDATE_COSTS.reduce((order, costOf) => order || costOf(a) - costOf(b), 0);
}

export function preempt(pod: Pod, { nodeName, victims }: Preemption, api: Api): void {
  for (const victim of victims.filter((each) => !isDeleting(each))) {
    const text =
      `${named(pod)} (priority ${priorityOf(pod)}) fits nowhere else, so it takes the place of ` +
      `${named(victim)} (priority ${priorityOf(victim)}) on ${code(nodeName)}.`;
    api.event('Normal', 'Preempted', text, victim);
    api.report({ reason: 'preempted', by: refOf(pod), text, path: ['spec', 'priorityClassName'] }, victim);
    disrupt(api, victim, 'PreemptionByScheduler', { reason: 'preempted', text, field: ['spec', 'priorityClassName'] });
  }
}
