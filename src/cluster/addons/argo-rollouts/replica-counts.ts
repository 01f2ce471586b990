// How many pods the canary and the stable revision get. Models utils/replicaset/canary.go of argoproj/argo-rollouts.

import type { Canary, RolloutBounds } from '../../../kube';

export interface Counts {
  readonly canary: number;
  readonly stable: number;
}

export interface SetCounts {
  readonly size: number;
  readonly available: number;
}

export function maxWeightOf({ trafficRouting }: Canary): number {
  return trafficRouting?.maxTrafficWeight ?? 100;
}

/**
 * Without a router, traffic follows the pods, so this is the split that comes closest to the weight. It may take one
 * pod more than `replicas`, and leaves neither side empty if it can.
 * Models approximateWeightedCanaryStableReplicaCounts().
 */
export function splitFor(weight: number, replicas: number, surge: number): Counts {
  const exact = (replicas * weight) / 100;
  const [floor, ceiling] = [Math.floor(exact), Math.ceil(exact)];
  const mayBeEmpty = weight === 0 || weight === 100 || (replicas === 1 && surge === 0);
  const mayRoundDown = (total: number): boolean => (total * (weight / 100)) % 1 !== 0.5 && (floor > 0 || mayBeEmpty);
  const splits = [
    { canary: ceiling, total: replicas, isAllowed: ceiling < replicas || mayBeEmpty },
    { canary: floor, total: replicas, isAllowed: mayRoundDown(replicas) },
    { canary: ceiling, total: replicas + 1, isAllowed: surge > 0 },
    { canary: floor, total: replicas + 1, isAllowed: surge > 0 && mayRoundDown(replicas + 1) },
  ];
  const missOf = (split: (typeof splits)[number]): number => Math.abs((split.canary * 100) / split.total - weight);
  const [best] = splits.filter(({ isAllowed }) => isAllowed && replicas > 0).sort((a, b) => missOf(a) - missOf(b));
  return best ? { canary: best.canary, stable: best.total - best.canary } : { canary: 0, stable: replicas };
}

export interface Situation {
  readonly replicas: number;
  readonly bounds: RolloutBounds;
  readonly canary: SetCounts;
  readonly stable: SetCounts;
  /** The size of all other revisions together. They shrink before either of the two does. */
  readonly others: number;
}

/** One move towards a split, within `maxSurge` and `maxUnavailable`. Models CalculateReplicaCountsForBasicCanary(). */
export function moveTowards(goal: Counts, { replicas, bounds, canary, stable, others }: Situation): Counts {
  const sizeMax = replicas + bounds.surge;
  let room = Math.max(0, sizeMax - canary.size - stable.size - others);
  const grown = ({ size }: SetCounts, wanted: number): number => {
    const growth = Math.min(room, Math.max(0, wanted - size));
    room -= growth;
    return size + growth;
  };
  const next = { stable: grown(stable, goal.stable), canary: grown(canary, goal.canary) };
  if (others > 0) return next;

  const [from, to] = goal.canary >= canary.size ? (['stable', 'canary'] as const) : (['canary', 'stable'] as const);
  const { [from]: draining, [to]: filling } = { canary, stable };
  const availableMin = replicas - bounds.unavailable;
  const spare = draining.size + Math.min(filling.size, filling.available) - availableMin;
  if (spare <= 0) return next;
  if (draining.size > goal[from]) next[from] = Math.max(goal[from], draining.size - spare);

  // After a fall of `replicas` the two may be too large together. Pods that are not available give way first.
  const excess = (): number => Math.max(0, next.canary + next.stable - sizeMax);
  next[to] -= excess();
  const available = Math.min(draining.available, next[from]) + Math.min(filling.available, next[to]);
  next[to] += Math.min(Math.max(0, filling.available - next[to]), Math.max(0, availableMin - available));
  next[from] -= excess();
  return next;
}

export interface Routed {
  readonly replicas: number;
  readonly weight: number;
  /** The number that a `setCanaryScale` step gives. */
  readonly canaryPods: number | undefined;
  /** The weight that the router gives the stable revision now. */
  readonly stableWeight: number;
}

/** A router splits the traffic, so the bounds do not apply. Models CalculateReplicaCountsForTrafficRoutedCanary(). */
export function routedCounts(strategy: Canary, { replicas, weight, canaryPods, stableWeight }: Routed): Counts {
  const maxWeight = maxWeightOf(strategy);
  const podsFor = (share: number): number => Math.ceil((share * replicas) / maxWeight) || 0;
  const padded = (pods: number): number =>
    pods && Math.max(pods, Math.min(replicas, strategy.minPodsPerReplicaSet ?? 0));
  const canary = canaryPods ?? padded(podsFor(weight));
  if (!strategy.dynamicStableScale) return { canary, stable: replicas };
  return { canary: padded(canary), stable: padded(podsFor(Math.max(maxWeight - weight, stableWeight))) };
}
