import { memoize } from '../kube/collections';
import type { Window } from './axis';
import { laneOf, rootOf } from './catalogue';
import type { Census, Identity, Moment, Rollout, Timeline } from './model';
import { countWhile } from './search';

export interface ChartQuery {
  readonly lane?: string;
  readonly window: Window;
}

export interface Peak {
  readonly type: 'pods' | 'terminating' | 'fewest-ready';
  readonly count: number;
  readonly at: Moment;
}

export interface Chart {
  readonly about: Identity;
  readonly series: readonly Census[];
  /** Of the whole run, so that the scale stays as one pans. */
  readonly highest: number;
  /** Above 0 where so many pods stay ready that they would flatten the rest. */
  readonly lowest: number;
  readonly peaks: readonly Peak[];
}

const BROKEN_SCALE_FROM = 12;

/** The rollout of the selected lane's workload, of one behind a selected Service, or else the most eventful. */
export function chartOf(timeline: Timeline, { lane, window }: ChartQuery): Chart | null {
  const selected = laneOf(timeline, lane);
  const root = selected && rootOf(timeline, selected).id;
  const wanted = new Set([root, ...timeline.routes.filter(({ from }) => from === root).map(({ to }) => to)]);
  const rollout = timeline.rollouts.find(({ about }) => wanted.has(about.id)) ?? timeline.rollouts[0];
  if (!rollout) return null;
  const highest = rollout.series.reduce((most, census) => Math.max(most, podsIn(census), census.surge ?? 0), 1);
  const peaks = peaksOf(rollout);
  const fewest = peaks.find(({ type }) => type === 'fewest-ready')?.count ?? Infinity;
  const steady = peaks.some(({ type }) => type === 'terminating')
    ? Math.min(fewest, rollout.series.at(-1)?.floor ?? 0)
    : 0;
  const base = steady - Math.ceil((highest - steady) / 2);
  const lowest = highest >= BROKEN_SCALE_FROM && base > highest / 2 ? base : 0;
  return { about: rollout.about, series: seriesIn(rollout.series, window), highest, lowest, peaks };
}

export function podsIn({ ready, starting, terminating }: Census): number {
  return ready + starting + terminating;
}

/** The fewest ready pods count only from the first fall, and while any are wanted: every workload starts and ends with none. */
export const peaksOf = memoize(({ series }: Rollout): Peak[] => {
  const firstFall = series.findIndex((census, i) => census.ready < (series[i - 1]?.ready ?? 0));
  const isWanted = ({ ready, starting, floor = 0 }: Census): boolean => ready + starting + floor > 0;
  const best = (type: Peak['type'], among: readonly Census[], of: (census: Census) => number, sign = 1): Peak[] => {
    const found = among.reduce<Census | undefined>(
      (peak, census) => (peak && sign * of(peak) >= sign * of(census) ? peak : census),
      undefined,
    );
    return found && (sign < 0 || of(found) > 0) ? [{ type, count: of(found), at: found.at }] : [];
  };
  return [
    ...best('pods', series, podsIn),
    ...best('terminating', series, ({ terminating }) => terminating),
    ...best('fewest-ready', firstFall < 0 ? [] : series.slice(firstFall).filter(isWanted), ({ ready }) => ready, -1),
  ];
});

/** Of the counts that share a column, those with the most pods and the fewest ready, and the last. */
function seriesIn(series: readonly Census[], { from, to, columns }: Window): Census[] {
  const inView = series.slice(
    Math.max(0, countWhile(series, ({ at }) => at <= from) - 1),
    countWhile(series, ({ at }) => at <= to),
  );
  const columnOf = ({ at }: Census): number => Math.floor(((at - from) / (to - from)) * columns);
  const kept: Census[] = [];
  let fullest: Census | undefined;
  let weakest: Census | undefined;
  inView.forEach((census, i) => {
    if (!fullest || podsIn(census) > podsIn(fullest)) fullest = census;
    if (!weakest || census.ready < weakest.ready) weakest = census;
    const next = inView[i + 1];
    if (next && columnOf(next) === columnOf(census)) return;
    kept.push(...[...new Set([fullest, weakest, census])].sort((a, b) => a.at - b.at));
    fullest = weakest = undefined;
  });
  return kept;
}
