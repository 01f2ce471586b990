import { countWhile, memoize } from '../base';
import type { Window } from './axis';
import { type Filter, keptBy } from './filter';
import { ancestorsOf, headingOf, laneOf, rootOf } from './lanes';
import { memoizeLast } from './memoize-last';
import type { Lane, LaneHeading, Mark, Span, State } from './model';
import { clamp } from './search';
import type { Timeline } from './timeline';

/** Every owner is folded, or none is, but for the exceptions. */
export interface Folds {
  readonly all: boolean;
  readonly except: readonly string[];
}

export interface RowSelection {
  readonly filter: Filter;
  readonly folds: Folds;
}

export interface RowsQuery extends RowSelection {
  readonly first: number;
  readonly count: number;
  readonly window: Window;
}

export interface Row extends LaneHeading {
  readonly parent?: string;
  readonly folded: boolean;
  readonly spans: readonly Span[];
  readonly marks: readonly Mark[];
}

export interface Rows {
  readonly total: number;
  readonly first: number;
  readonly rows: readonly Row[];
}

export interface RowPosition {
  /** The folds with the lane's owners opened. */
  readonly folds: Folds;
  /** Under those folds. Missing if the filter hides it. */
  readonly index?: number;
  /** The lane's top owner, or else itself. Missing if the run has no such lane. */
  readonly root?: string;
}

export function rowsIn(timeline: Timeline, query: RowsQuery): Rows {
  const shown = shownIn(timeline)({ filter: query.filter, folds: query.folds });
  const first = clamp(query.first, 0, Math.max(0, shown.length - query.count));
  const rows = shown.slice(first, first + query.count).map((lane): Row => {
    const folded = lane.descendants > 0 && isFolded(query.folds, lane.id);
    const [spans, marks] = [spansIn(lane.spans, query.window), marksIn(lane.marks, query.window)];
    const owner = laneOf(timeline, lane.parent);
    const place = owner && isHidden(owner, query.filter) ? owner : lane;
    return { ...headingOf(lane), depth: place.depth, parent: place.parent, folded, spans, marks };
  });
  return { total: shown.length, first, rows };
}

export function positionOf(timeline: Timeline, query: RowSelection & { readonly lane: string }): RowPosition {
  const lane = laneOf(timeline, query.lane);
  if (!lane) return { folds: query.folds };
  const folds = ancestorsOf(timeline, lane).reduce((open, { id }) => withFold(open, id, false), query.folds);
  const nearest = (isHidden(lane, query.filter) && laneOf(timeline, lane.parent)) || lane;
  const index = shownIn(timeline)({ filter: query.filter, folds }).indexOf(nearest);
  return { folds, index: index < 0 ? undefined : index, root: rootOf(timeline, lane).id };
}

export function withFold(folds: Folds, lane: string, folded: boolean): Folds {
  if (isFolded(folds, lane) === folded) return folds;
  const except = folded === folds.all ? folds.except.filter((id) => id !== lane) : [...folds.except, lane];
  return { all: folds.all, except };
}

function isFolded({ all, except }: Folds, lane: string): boolean {
  return all !== except.includes(lane);
}

/** A silent lane is shown to one who asks for its kind. */
function isHidden({ isSilent, kind }: Lane, filter: Filter): boolean {
  return isSilent && filter.kind !== kind;
}

const shownIn = memoize((timeline: Timeline) =>
  memoizeLast((selection: RowSelection) => shownLanes(timeline, selection)),
);

function shownLanes(timeline: Timeline, { filter, folds }: RowSelection): readonly Lane[] {
  const kept = keptBy(filter, timeline.lanes);
  const lanes: Lane[] = [];
  let hiddenUntil = -1;
  timeline.lanes.forEach((lane, index) => {
    if (index <= hiddenUntil || !kept.has(lane.id) || isHidden(lane, filter)) return;
    lanes.push(lane);
    if (lane.descendants > 0 && isFolded(folds, lane.id)) hiddenUntil = index + lane.descendants;
  });
  return lanes;
}

/** When spans share a column, the one whose state comes first here is drawn. */
const BY_PRIORITY: readonly State[] = ['failed', 'empty', 'terminating', 'pending', 'starting'];

function priorityOf({ state }: Span): number {
  const index = BY_PRIORITY.indexOf(state);
  return index < 0 ? 0 : BY_PRIORITY.length - index;
}

/** At most about two spans a column, however many the lane has. */
function spansIn(spans: readonly Span[], { from, to, columns }: Window): Span[] {
  const column = (to - from) / columns;
  const inView = spans.slice(
    countWhile(spans, (span) => span.to < from),
    countWhile(spans, (span) => span.from <= to),
  );
  const merged: Span[] = [];
  for (const span of inView) {
    const last = merged.at(-1);
    if (last && span.to - last.from < column)
      merged[merged.length - 1] = {
        ...(priorityOf(last) > priorityOf(span) ? last : span),
        from: last.from,
        to: span.to,
      };
    else merged.push(span);
  }
  return merged;
}

const COLUMNS_PER_MARK = 4;

function marksIn(marks: readonly Mark[], { from, to, columns }: Window): Mark[] {
  const gap = ((to - from) / columns) * COLUMNS_PER_MARK;
  const kept: Mark[] = [];
  for (const mark of marks) {
    const last = kept.at(-1);
    const isCrowded = last?.type === mark.type && mark.at - last.at < gap;
    if (mark.at >= from && mark.at <= to && !isCrowded) kept.push(mark);
  }
  return kept;
}
