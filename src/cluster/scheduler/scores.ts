import { sum } from '../../base';
import { meetsNodeTerm, PREFERRED, tolerationOf } from '../../kube';
import { affinityScorer } from './affinity';
import type { NodeInfo } from './cache';
import type { SchedulingCycle, Scorer } from './cycle';
import { type PodResources, podResourcesOf } from './pod-resources';
import { spreadScorer } from './spread';

const MAX_NODE_SCORE = 100;

/** Brings a raw score into 0 to 100, given the lowest and the highest among the nodes. */
type Normalize = (score: number, lowest: number, highest: number) => number;

const ofHighest: Normalize = (score, _, highest) => (highest > 0 ? (MAX_NODE_SCORE * score) / highest : 0);
const belowHighest: Normalize = (score, lowest, highest) =>
  MAX_NODE_SCORE - Math.floor(ofHighest(score, lowest, highest));
const ofRange: Normalize = (score, lowest, highest) => ofHighest(score - lowest, 0, highest - lowest);
const mirrored: Normalize = (score, lowest, highest) =>
  highest > 0 ? (MAX_NODE_SCORE * (highest + lowest - score)) / highest : MAX_NODE_SCORE;

/**
 * The feasible node with the best score, by the default plugins' weights. The first one wins a tie.
 * Models prioritizeNodes() in pkg/scheduler/schedule_one.go.
 */
export function selectNode(cycle: SchedulingCycle, feasible: readonly NodeInfo[]): NodeInfo | undefined {
  if (feasible.length < 2) return feasible[0];
  const podResources = podResourcesOf(cycle.pod.spec);
  const totals = feasible.map((nodeInfo) => resourceScore(podResources, nodeInfo));
  const add = (weight: number, normalize: Normalize, scorer: Scorer | undefined): void => {
    if (!scorer) return;
    const scores = feasible.map(scorer);
    const counted = scores.filter((score) => !Number.isNaN(score));
    const lowest = Math.min(...counted);
    const highest = Math.max(...counted);
    scores.forEach((score, i) => {
      if (!Number.isNaN(score)) totals[i] = (totals[i] ?? 0) + weight * Math.floor(normalize(score, lowest, highest));
    });
  };
  add(3, belowHighest, taintScorer(cycle, feasible));
  add(2, ofHighest, nodeAffinityScorer(cycle));
  add(2, mirrored, spreadScorer(cycle, feasible));
  add(2, ofRange, affinityScorer(cycle));
  return feasible[totals.indexOf(Math.max(...totals))];
}

/**
 * The share that would stay free, plus how evenly CPU and memory would be used. Models
 * pkg/scheduler/framework/plugins/noderesources/least_allocated.go and
 * pkg/scheduler/framework/plugins/noderesources/balanced_allocation.go.
 */
function resourceScore(
  { amounts, nonZeroCpu, nonZeroMemory }: PodResources,
  { allocatable, requested }: NodeInfo,
): number {
  const cpu = allocatable.get('cpu') ?? 0;
  const memory = allocatable.get('memory') ?? 0;
  const weight = share(requested.nonZeroCpu + nonZeroCpu, cpu) + share(requested.nonZeroMemory + nonZeroMemory, memory);
  const free = MAX_NODE_SCORE * (1 - weight / 2);
  if (!amounts.has('cpu') && !amounts.has('memory')) return free;
  const total = (name: string): number => (requested.amounts.get(name) ?? 0) + (amounts.get(name) ?? 0);
  return free + MAX_NODE_SCORE * (1 - Math.abs(share(total('cpu'), cpu) - share(total('memory'), memory)) / 2);
}

function share(used: number, allocatable: number): number {
  return used < allocatable ? used / allocatable : 1;
}

/** Models Score() in pkg/scheduler/framework/plugins/tainttoleration/taint_toleration.go. */
function taintScorer({ pod }: SchedulingCycle, feasible: readonly NodeInfo[]): Scorer | undefined {
  if (!feasible.some(({ node }) => node.spec.taints)) return undefined;
  return ({ node }) =>
    sum(node.spec.taints ?? [], (taint) =>
      taint.effect === 'PreferNoSchedule' && !tolerationOf(pod.spec.tolerations, taint) ? 1 : 0,
    );
}

/** Models Score() in pkg/scheduler/framework/plugins/nodeaffinity/node_affinity.go. */
function nodeAffinityScorer({ pod }: SchedulingCycle): Scorer | undefined {
  const preferred = pod.spec.affinity?.nodeAffinity?.[PREFERRED];
  return (
    preferred &&
    (({ node }) => sum(preferred, ({ weight, preference }) => (meetsNodeTerm(preference, node) ? weight : 0)))
  );
}
