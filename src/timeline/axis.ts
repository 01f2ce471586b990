import type { Moment } from './model';
import { spanAt } from './search';

/** A part of the axis in which the clock runs at one pace: the usual one, faster when idle, or not at all. */
export interface AxisSegment {
  readonly type: 'live' | 'idle' | 'rest';
  readonly from: Moment;
  readonly to: Moment;
  /** From the start of the run. */
  readonly fromMs: number;
  readonly toMs: number;
}

export type Axis = readonly AxisSegment[];

/** The part of the timeline that is in view, and how many columns can be told apart in it. */
export interface Window {
  readonly from: Moment;
  readonly to: Moment;
  readonly columns: number;
}

interface Tick {
  readonly at: Moment;
  readonly ms: number;
}

export function clockAt(axis: Axis, at: Moment): number {
  const segment = spanAt(axis, at);
  if (!segment) return 0;
  const { from, to, fromMs, toMs } = segment;
  return Math.round(fromMs + ((at - from) / (to - from)) * (toMs - fromMs));
}

const TICK_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 21_600, 86_400];

/** Round times in the live segments of a window, and the time at which each idle one ends, at least one column apart. */
export function ticksIn(axis: Axis, window: Window): Tick[] {
  const gap = (window.to - window.from) / window.columns;
  const ticks: Tick[] = [];
  const add = (at: Moment, ms: number): void => {
    const previous = ticks.at(-1);
    if (!previous || (at - previous.at >= gap * 0.99 && ms > previous.ms)) ticks.push({ at, ms });
  };
  for (const { type, from, to, fromMs, toMs } of axis) {
    if (type === 'idle' && to >= window.from && to <= window.to) add(to, toMs);
    if (type !== 'live' || to < window.from || from > window.to) continue;
    const perMs = (to - from) / (toMs - fromMs);
    const stepMs = (TICK_SECONDS.find((seconds) => seconds * 1000 * perMs >= gap) ?? gap / perMs / 1000) * 1000;
    const firstMs = Math.ceil((fromMs + Math.max(0, window.from - from) / perMs) / stepMs) * stepMs;
    for (let ms = firstMs; ms <= toMs; ms += stepMs) {
      const at = from + (ms - fromMs) * perMs;
      if (at > window.to) break;
      add(at, ms);
    }
  }
  return ticks;
}
