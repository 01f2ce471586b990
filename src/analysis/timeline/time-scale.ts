import { sum } from '../../base';
import type { Run, Step } from '../../kubectl';
import type { Axis, Moment, AxisSegment } from '../../timeline';
import type { Instant } from '../impact/steps';

/** Lays a run's time out on the axis. */
export interface TimeScale {
  readonly axis: Axis;
  /** For each step, the moment of each instant at which something happens in it. */
  readonly steps: readonly ReadonlyMap<number, Moment>[];
}

/** A shorter gap is never idle. */
const IDLE_MIN_MS = 15_000;
/** A gap is idle if it would take more than this share of an axis that held it and all shorter ones. */
const IDLE_FROM_SHARE = 0.18;

// Widths, where all the live time together is 1.
const IDLE = { each: 0.2, together: 0.8 };
const REST = { each: 0.1, together: 0.6 };
const BEFORE = 0.06;
const AFTER = 0.2;

export function timeScaleOf({ startMs, steps }: Run): TimeScale {
  const instants = steps.map(instantsOf);
  const gaps = instants.flatMap((times) => times.slice(1).map((ms, i) => ms - (times[i] ?? ms)));
  const idleMs = shortestIdle(gaps);
  const liveMs = sum(gaps, (gap) => (gap < idleMs ? gap : 0));
  const idleWidth = Math.min(IDLE.each, IDLE.together / gaps.filter((gap) => gap >= idleMs).length);
  const restWidth = Math.min(REST.each, REST.together / steps.filter(rests).length);

  const segments: AxisSegment[] = [];
  let end = 0;
  const extend = (type: AxisSegment['type'], width: number, fromMs: number, toMs = fromMs): void => {
    const last = segments.at(-1);
    const segment = { type, from: end, to: (end += width), fromMs: fromMs - startMs, toMs: toMs - startMs };
    if (last?.type !== type || type === 'idle') segments.push(segment);
    else segments[segments.length - 1] = { ...segment, from: last.from, fromMs: last.fromMs };
  };
  extend('rest', BEFORE, startMs);
  const offsets = steps.map((step, i) => {
    const offset = new Map<number, number>();
    let previous: number | undefined;
    for (const ms of instants[i] ?? []) {
      const gap = ms - (previous ?? ms);
      if (gap > 0) extend(gap < idleMs ? 'live' : 'idle', gap < idleMs ? gap / liveMs : idleWidth, ms - gap, ms);
      offset.set((previous = ms), end);
    }
    if (rests(step) && step !== steps.at(-1)) extend('rest', restWidth, step.endMs);
    return offset;
  });
  extend('rest', AFTER, steps.at(-1)?.endMs ?? startMs);

  return {
    axis: segments.map((segment) => ({ ...segment, from: segment.from / end, to: segment.to / end })),
    steps: offsets.map((offset) => new Map([...offset].map(([ms, at]) => [ms, at / end]))),
  };
}

export function momentOf({ steps }: TimeScale, { step, atMs }: Instant): Moment {
  return steps[step]?.get(atMs) ?? 0;
}

/** Whether a step is a command, and not an `assume`, `given`, `sleep` or `expect` line. */
export function isCommand({ command }: Step): boolean {
  return !/^(\$\s+)?(assume|given|sleep|expect)\s/.test(command);
}

/** Whether the axis pauses after the step, to show the state that it leaves. */
function rests(step: Step): boolean {
  return isCommand(step) || step.changes.length > 0;
}

function instantsOf({ startMs, endMs, changes, events, notes, stages = [] }: Step): number[] {
  const instants = new Set([startMs, endMs, ...stages.flatMap((stage) => [stage.startMs, stage.endMs])]);
  for (const entries of [changes, events, notes]) for (const { atMs } of entries) instants.add(atMs);
  return [...instants].sort((a, b) => a - b);
}

function shortestIdle(gaps: readonly number[]): number {
  const sorted = gaps.toSorted((a, b) => a - b);
  let total = 0;
  for (const [i, gap] of sorted.entries()) {
    total += gap;
    if (gap !== sorted[i + 1] && gap > IDLE_MIN_MS && gap > total * IDLE_FROM_SHARE) return gap;
  }
  return Infinity;
}
