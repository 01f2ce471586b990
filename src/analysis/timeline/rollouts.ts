import { sum } from '../../base';
import {
  availabilityOf,
  isDeleting,
  isKind,
  isWorkload,
  type KubeObject,
  replicasOf,
  rolloutBoundsOf,
  resolveIntOrPercent,
} from '../../kube';
import type { ReplicaCounts, Peak, Rollout } from '../../timeline';
import type { Impact } from '../impact/impact';
import { stateOf } from '../impact/object-state';
import type { Extreme, Peaks, WorkloadImpact } from '../impact/peaks';
import { isPaced } from '../workloads/rollouts';
import type { ObjectHistory } from './history';
import type { OwnerTree } from './owner-trees';
import { momentOf, type TimeScale } from './time-scale';

type Bounds = Pick<ReplicaCounts, 'surge' | 'floor'>;

const COUNTS = ['ready', 'starting', 'failed', 'terminating', 'surge', 'floor'] as const;

/** The most eventful first: those that stop the most pods, then those whose pods change most, then the largest. */
export function rolloutsOf({ workloads }: Impact, trees: readonly OwnerTree[], scale: TimeScale): Rollout[] {
  const charted = trees.flatMap(({ nodes }) =>
    nodes.flatMap(({ history, descendants }, i) => {
      const workload = descendants > 0 ? workloads[history.object.key] : undefined;
      if (!workload) return [];
      const owned = nodes.slice(i + 1, i + 1 + descendants).map((node) => node.history);
      const pods = owned.filter(({ about }) => about.kind === 'Pod');
      const changes = sum(pods, ({ versions }) => versions.length - 1);
      return { history, workload, stopped: pods.filter(isStopped).length, changes, pods };
    }),
  );
  return charted
    .sort((a, b) => b.stopped - a.stopped || b.changes - a.changes || b.pods.length - a.pods.length)
    .map(({ history, workload, pods }) => {
      let series: ReplicaCounts[] | undefined;
      return {
        about: history.about,
        peaks: peaksOnAxis(workload, scale),
        get series() {
          return (series ??= seriesOf(history, workload, pods, scale));
        },
      };
    });
}

function isStopped({ versions }: ObjectHistory): boolean {
  return versions.some(({ isGone, previous }) => isGone && previous && isDeleting(previous.object));
}

/** A high of 0 is not worth a label, nor is a low that is only the count at the start. */
function peaksOnAxis({ counts: { pods, terminating, ready } }: Peaks, scale: TimeScale): Peak[] {
  const peak = (type: Peak['type'], { value, at }: Extreme): Peak => ({ type, count: value, at: momentOf(scale, at) });
  return [
    ...[peak('pods', pods.most), peak('terminating', terminating.most)].filter(({ count }) => count > 0),
    ...(ready.least.at.step >= 0 ? [peak('fewest-ready', ready.least)] : []),
  ];
}

/** The pod counts, and beside them the bounds of whichever version of the workload holds at the moment. */
function seriesOf(
  { versions }: ObjectHistory,
  workload: WorkloadImpact,
  pods: readonly ObjectHistory[],
  scale: TimeScale,
): ReplicaCounts[] {
  const counts = workload.series.map((sample) => {
    const { ready, starting, terminating } = sample;
    return { at: momentOf(scale, sample), ready, starting, terminating };
  });
  const bounds = versions.map(({ at, object, isGone }) => {
    const { surge, floor }: Bounds = isGone ? {} : boundsOf(object);
    return { at, surge, floor };
  });
  const updates = [...counts, ...bounds, ...failuresOf(pods)].sort((a, b) => a.at - b.at);
  const series: ReplicaCounts[] = [];
  let current: ReplicaCounts = { at: 0, ready: 0, starting: 0, failed: 0, terminating: 0 };
  updates.forEach((update, i) => {
    current = { ...current, ...update };
    if (updates[i + 1]?.at === update.at || update.at < (versions[0]?.at ?? 0)) return;
    // The workload's own counts take a failing pod for one that is starting.
    const failed = Math.min(current.failed, current.starting);
    const shown = { ...current, starting: current.starting - failed, failed };
    if (COUNTS.some((key) => shown[key] !== series.at(-1)?.[key])) series.push(shown);
  });
  return series;
}

/** How many pods count as replicas although their lanes show them as failed, from each moment on. */
function failuresOf(pods: readonly ObjectHistory[]): Pick<ReplicaCounts, 'at' | 'failed'>[] {
  const moves: { at: number; by: number }[] = [];
  for (const { versions } of pods) {
    let wasFailing = false;
    for (const { at, object, isGone } of versions) {
      const isFailing = !isGone && availabilityOf(object) === 'starting' && stateOf(object).state === 'failed';
      if (isFailing !== wasFailing) moves.push({ at, by: isFailing ? 1 : -1 });
      wasFailing = isFailing;
    }
  }
  let failed = 0;
  return moves.sort((a, b) => a.at - b.at).map(({ at, by }) => ({ at, failed: (failed += by) }));
}

function boundsOf(object: KubeObject): Bounds {
  if (!isWorkload(object)) return {};
  const { wanted } = replicasOf(object);
  const around = (surge: number, unavailable: number): Bounds => ({
    surge: wanted + surge,
    floor: Math.max(0, wanted - unavailable),
  });
  if (isPaced(object)) {
    const { surge, unavailable } = rolloutBoundsOf(object);
    return around(surge, unavailable);
  }
  if (isKind(object, 'DaemonSet') && object.spec.updateStrategy?.type !== 'OnDelete') {
    const { maxSurge, maxUnavailable } = object.spec.updateStrategy?.rollingUpdate ?? {};
    return around(
      resolveIntOrPercent(maxSurge, wanted, Math.ceil),
      resolveIntOrPercent(maxUnavailable, wanted, Math.ceil),
    );
  }
  return isKind(object, 'StatefulSet') && object.spec.updateStrategy?.type !== 'OnDelete' ? around(0, 1) : {};
}
