import { memoize } from '../kube/collections';
import type { JsonObject } from '../kube/json';
import type { Lane, Moment, Timeline } from './model';
import { countWhile } from './search';

const indexesOf = memoize((timeline: Timeline) => new Map(timeline.lanes.map(({ id }, index) => [id, index])));

export function laneOf(timeline: Timeline, id: string | undefined): Lane | undefined {
  return id === undefined ? undefined : timeline.lanes[indexesOf(timeline).get(id) ?? -1];
}

/** The top owner first. */
export function ancestorsOf(timeline: Timeline, lane: Lane): Lane[] {
  const parent = laneOf(timeline, lane.parent);
  return parent ? [...ancestorsOf(timeline, parent), parent] : [];
}

export function rootOf(timeline: Timeline, lane: Lane): Lane {
  return ancestorsOf(timeline, lane)[0] ?? lane;
}

/** The lane, and all that are under it. */
export function familyOf(timeline: Timeline, lane: Lane): readonly Lane[] {
  const index = indexesOf(timeline).get(lane.id) ?? 0;
  return timeline.lanes.slice(index, index + lane.descendants + 1);
}

/** The indexes of a lane's changes up to a moment. */
export function changesUntil({ changes }: Timeline, lane: Lane, at: Moment): readonly number[] {
  return lane.changes.slice(
    0,
    countWhile(lane.changes, (index) => (changes[index]?.at ?? 0) <= at),
  );
}

export function objectAt(timeline: Timeline, lane: Lane, at: Moment): JsonObject | undefined {
  const index = changesUntil(timeline, lane, at).at(-1);
  return index === undefined ? lane.initial : timeline.changes[index]?.object;
}
