import { clamp, type Filter, type Folds, type MainView, type Moment } from '../src/timeline';
import type { Camera } from './cluster/camera';

export type Tab = 'details' | 'nodes' | 'events' | 'what-if' | 'assumptions';

export interface TimeRange {
  readonly from: Moment;
  readonly to: Moment;
}

/** What the user has chosen. Every pane follows it, and it outlives a new run and a reload. */
export interface ViewState {
  readonly at: Moment;
  readonly lane?: string;
  readonly range: TimeRange;
  readonly filter: Filter;
  readonly folds: Folds;
  /** It is that of the first result until the user picks another, so a save never turns the page. */
  readonly main?: MainView;
  /** Missing while the picture is fitted. `subject` is the page and filter that it was aimed at. */
  readonly camera?: Camera & { readonly subject: string };
  readonly tab?: Tab;
  /** By default they are open where there is room, and under the timeline. */
  readonly arePanesOpen?: boolean;
  readonly areStagesFolded?: boolean;
  /** By default it is open if the rollout replaces pods. */
  readonly isChartOpen?: boolean;
  /** The share of the space that the panes take from the view. */
  readonly split: number;
}

export interface ViewStateStore {
  load(): ViewState | undefined;
  save(view: ViewState): void;
}

export const WHOLE: TimeRange = { from: 0, to: 1 };
export const NO_FILTER: Filter = { text: '', onlyChanged: false };

export const INITIAL_VIEW: ViewState = {
  at: 1,
  range: WHOLE,
  filter: NO_FILTER,
  folds: { all: false, except: [] },
  split: 0.33,
};

const RANGE_MIN = 1 / 4096;

/** Zooms in by a factor, leaving `anchor` where it is on screen. */
export function zoomed({ from, to }: TimeRange, factor: number, anchor: Moment): TimeRange {
  const width = clamp((to - from) / factor, RANGE_MIN, 1);
  const held = clamp(anchor, from, to);
  return placed(held - ((held - from) / (to - from)) * width, width);
}

/** Zooms on the playhead. Nothing happens after the run's last change, so that never moves left of the middle. */
export function zoomedOnPlayhead(range: TimeRange, factor: number, at: Moment, moments: readonly Moment[]): TimeRange {
  const next = zoomed(range, factor, at);
  const last = moments.at(-2) ?? 0;
  const isLosingLast = factor > 1 && at >= last && last >= range.from && shareOf(next, last) < 0.5;
  const width = next.to - next.from;
  return isLosingLast ? placed(last - width / 2, width) : next;
}

/** Moves by a share of its own width. */
export function panned({ from, to }: TimeRange, share: number): TimeRange {
  return placed(from + share * (to - from), to - from);
}

export function including(range: TimeRange, at: Moment): TimeRange {
  const width = range.to - range.from;
  return at < range.from || at > range.to ? placed(at - width / 2, width) : range;
}

function placed(from: Moment, width: number): TimeRange {
  return from + width >= 1 ? { from: 1 - width, to: 1 } : { from: Math.max(0, from), to: Math.max(0, from) + width };
}

/** Where a moment falls in a range: from 0 to 1 if it is inside. */
export function shareOf({ from, to }: TimeRange, at: Moment): number {
  return (at - from) / (to - from);
}

/** The style that puts a box over the part of `span` that is in range. */
export function extentOf(range: TimeRange, span: TimeRange): { left: string; width: string } {
  const [left, right] = [clamp(shareOf(range, span.from), 0, 1), clamp(shareOf(range, span.to), 0, 1)];
  return { left: percent(left), width: percent(right - left) };
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(3)}%`;
}
