import { clamp, type Filter, type Folds, type Moment } from '../src/timeline';

export type Tab = 'details' | 'cluster' | 'nodes' | 'events' | 'what-if' | 'assumptions';

export interface Range {
  readonly from: Moment;
  readonly to: Moment;
}

/** What the user has chosen. Every pane follows it, and it outlives a new run and a reload. */
export interface View {
  readonly at: Moment;
  readonly lane?: string;
  readonly range: Range;
  readonly filter: Filter;
  readonly folds: Folds;
  /** The last chosen first. */
  readonly tabs: readonly Tab[];
  /** By default it is open if the rollout replaces pods. */
  readonly isChartOpen?: boolean;
  /** The share of the space that the panes take from the lanes. */
  readonly split: number;
}

export interface Memory {
  load(): View | undefined;
  save(view: View): void;
}

export const WHOLE: Range = { from: 0, to: 1 };
export const NO_FILTER: Filter = { text: '', onlyChanged: false };

export const FIRST_VIEW: View = {
  at: 1,
  range: WHOLE,
  filter: NO_FILTER,
  folds: { all: false, except: [] },
  tabs: [],
  split: 0.38,
};

const RANGE_MIN = 1 / 4096;

/** Zooms in by a factor, leaving `anchor` where it is on screen. */
export function zoomed({ from, to }: Range, factor: number, anchor: Moment): Range {
  const width = clamp((to - from) / factor, RANGE_MIN, 1);
  const held = clamp(anchor, from, to);
  return placed(held - ((held - from) / (to - from)) * width, width);
}

/** Moves by a share of its own width. */
export function panned({ from, to }: Range, share: number): Range {
  return placed(from + share * (to - from), to - from);
}

export function including(range: Range, at: Moment): Range {
  const width = range.to - range.from;
  return at < range.from || at > range.to ? placed(at - width / 2, width) : range;
}

function placed(from: Moment, width: number): Range {
  return from + width >= 1 ? { from: 1 - width, to: 1 } : { from: Math.max(0, from), to: Math.max(0, from) + width };
}

/** Where a moment falls in a range: from 0 to 1 if it is inside. */
export function shareOf({ from, to }: Range, at: Moment): number {
  return (at - from) / (to - from);
}

/** The style that puts a box over the part of `span` that is in range. */
export function extentOf(range: Range, span: Range): { left: string; width: string } {
  const [left, right] = [clamp(shareOf(range, span.from), 0, 1), clamp(shareOf(range, span.to), 0, 1)];
  return { left: percent(left), width: percent(right - left) };
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(3)}%`;
}
