import { countWhile } from '../base';
import type { Window } from './axis';
import { ancestorsOf, laneOf, rootOf } from './lanes';
import type { ReplicaCounts, Identity, Lane, Peak, Rollout } from './model';
import type { Timeline } from './timeline';

export interface ChartQuery {
  readonly lane?: string;
  readonly window: Window;
}

export interface Plot {
  readonly about: Identity;
  readonly series: readonly ReplicaCounts[];
  /** Of the whole run, so that the scale stays as one pans. */
  readonly highest: number;
  /** Above 0 where so many pods stay ready that they would flatten the rest. */
  readonly lowest: number;
  readonly peaks: readonly Peak[];
}

const BROKEN_SCALE_FROM = 12;

export function chartOf(timeline: Timeline, { lane, window }: ChartQuery): Plot | null {
  const selected = laneOf(timeline, lane);
  const rollout = (selected && rolloutFor(timeline, selected)) ?? timeline.rollouts[0];
  if (!rollout) return null;
  const { peaks } = rollout;
  const highest = rollout.series.reduce((most, each) => Math.max(most, podsIn(each), each.surge ?? 0), 1);
  const fewest = peaks.find(({ type }) => type === 'fewest-ready')?.count ?? Infinity;
  const steady = peaks.some(({ type }) => type === 'terminating')
    ? Math.min(fewest, rollout.series.at(-1)?.floor ?? 0)
    : 0;
  const base = steady - Math.ceil((highest - steady) / 2);
  const lowest = highest >= BROKEN_SCALE_FROM && base > highest / 2 ? base : 0;
  return { about: rollout.about, series: seriesIn(rollout.series, window), highest, lowest, peaks };
}

export function podsIn({ ready, starting, failed, terminating }: ReplicaCounts): number {
  return ready + starting + failed + terminating;
}

/** That of the lane's own workload, or else the most eventful under its top owner or behind it, if it is a Service. */
function rolloutFor(timeline: Timeline, lane: Lane): Rollout | undefined {
  const owners = [...ancestorsOf(timeline, lane), lane].map(({ id }) => id);
  const [root] = owners;
  const roots = new Set([root, ...timeline.routes.filter(({ from }) => from === root).map(({ to }) => to)]);
  const isUnderRoots = ({ about }: Rollout): boolean => {
    const workload = laneOf(timeline, about.id);
    return !!workload && roots.has(rootOf(timeline, workload).id);
  };
  return timeline.rollouts.find(({ about }) => owners.includes(about.id)) ?? timeline.rollouts.find(isUnderRoots);
}

/** Of the counts that share a column, those with the most pods and the fewest ready, and the last. */
function seriesIn(series: readonly ReplicaCounts[], { from, to, columns }: Window): ReplicaCounts[] {
  const inView = series.slice(
    Math.max(0, countWhile(series, ({ at }) => at <= from) - 1),
    countWhile(series, ({ at }) => at <= to),
  );
  const columnOf = ({ at }: ReplicaCounts): number => Math.floor(((at - from) / (to - from)) * columns);
  const kept: ReplicaCounts[] = [];
  let fullest: ReplicaCounts | undefined;
  let fewestReady: ReplicaCounts | undefined;
  inView.forEach((headcount, i) => {
    if (!fullest || podsIn(headcount) > podsIn(fullest)) fullest = headcount;
    if (!fewestReady || headcount.ready < fewestReady.ready) fewestReady = headcount;
    const next = inView[i + 1];
    if (next && columnOf(next) === columnOf(headcount)) return;
    kept.push(...[...new Set([fullest, fewestReady, headcount])].sort((a, b) => a.at - b.at));
    fullest = fewestReady = undefined;
  });
  return kept;
}
