/**
 * What a timer means for the step that is running.
 * - `alive`: it can change the outcome, so the step waits for it.
 * - `retry`: it tries again what was blocked. The step waits only if the cluster has changed since the last try.
 * - `background`: only `sleep` or other work reaches it.
 * - `repeating`: as `background`, but it would recur for ever, and the step's ending says so.
 */
export type Urgency = 'alive' | 'retry' | 'background' | 'repeating';

/** When a controller looks at its object next, if no change wakes it first. */
export interface Wake {
  readonly atMs: number;
  readonly urgency: Urgency;
  /** A sentence that describes the loop. A step that ends with such a timer booked ends as `repeating`. */
  readonly what?: string;
}

export function wakeAt(atMs: number, urgency: Exclude<Urgency, 'repeating'> = 'alive'): Wake {
  return { atMs, urgency };
}

export function repeatsAt(atMs: number, what: string): Wake {
  return { atMs, urgency: 'repeating', what };
}

const RANK: Record<Urgency, number> = { alive: 3, retry: 2, repeating: 1, background: 0 };

/** One wake that serves several: as early as the first, as urgent as the most urgent. */
export function earliest(...wakes: (Wake | undefined)[]): Wake | undefined {
  return wakes.reduce(merged, undefined);
}

function merged(a: Wake | undefined, b: Wake | undefined): Wake | undefined {
  if (!a || !b) return a ?? b;
  const { urgency, what } = RANK[b.urgency] > RANK[a.urgency] ? b : a;
  return { atMs: Math.min(a.atMs, b.atMs), urgency, what };
}

/** A TTL, an active deadline or a toleration keeps the step alive only if it is this short. */
const AWAITED_SECONDS_MAX = 10;

export function expiresAt(atMs: number, lengthSeconds: number): Wake {
  return wakeAt(atMs, lengthSeconds <= AWAITED_SECONDS_MAX ? 'alive' : 'background');
}

/** The controller manager's work queues double their delay from 5 ms to 1,000 s. */
const FIRST_DELAY_MS = 5;
const DELAY_MAX_MS = 1_000_000;

export function retryAfter(failed: number, nowMs: number): Wake {
  return wakeAt(nowMs + Math.min(FIRST_DELAY_MS * 2 ** failed, DELAY_MAX_MS), 'retry');
}
