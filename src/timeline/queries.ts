import { chartOf, type Plot, type ChartQuery } from './chart';
import { detailsOf, type Details, type DetailsQuery } from './details';
import { logOf, type Log, type LogQuery } from './log';
import { trafficMapOf, type TrafficMap, type MapQuery } from './traffic-map';
import { placementOf, type Placement, type PlacementQuery } from './placement';
import { type Changes, changesOf, type ChangesQuery } from './plan';
import { positionOf, rowsIn, type RowSelection, type RowPosition, type Rows, type RowsQuery } from './rows';
import type { Lookups, Timeline } from './timeline';

/** All that a view can ask of a timeline. Each answer is small, however large the run. */
export interface Questions {
  readonly rows: RowsQuery;
  readonly position: RowSelection & { readonly lane: string };
  readonly chart: ChartQuery;
  readonly changes: ChangesQuery;
  readonly picture: MapQuery;
  readonly placement: PlacementQuery;
  readonly details: DetailsQuery;
  readonly log: LogQuery;
}

export interface Answers {
  readonly rows: Rows;
  readonly position: RowPosition;
  readonly chart: Plot | null;
  readonly changes: Changes;
  readonly picture: TrafficMap;
  readonly placement: Placement;
  readonly details: Details | null;
  readonly log: Log;
}

export type Topic = keyof Questions;

export interface Question<T extends Topic = Topic> {
  readonly topic: T;
  readonly query: Questions[T];
}

export interface Answer<T extends Topic = Topic> {
  readonly topic: T;
  readonly value: Answers[T];
}

const QUERIES: { readonly [T in Topic]: (timeline: Timeline, query: Questions[T], lookups: Lookups) => Answers[T] } = {
  rows: rowsIn,
  position: positionOf,
  chart: chartOf,
  changes: (_, query, lookups) => changesOf(lookups, query),
  picture: (timeline, query, lookups) => trafficMapOf(timeline, lookups, query),
  placement: placementOf,
  details: (timeline, query, lookups) => detailsOf(timeline, lookups, query),
  log: (_, query, lookups) => logOf(lookups, query),
};

export function answer<T extends Topic>(
  timeline: Timeline,
  lookups: Lookups,
  { topic, query }: Question<T>,
): Answer<T> {
  return { topic, value: QUERIES[topic](timeline, query, lookups) };
}
