// The waits that a strategy asks for. Nobody watches a simulation, so a run that waits for the cluster to come to rest
// assumes an end to each: what comes after must be checked too. A `sleep` lets them last as long as they really do.

import { duration, type FieldPath, named } from '../../../base';
import { msOf } from '../../../kube';
import { earliest, wakeAt } from '../../clock/wake';
import { UNPAUSED, type Update } from './update';

/** How long an analysis, or a person who has to promote, is taken to need. */
const ASSUMED_MS = 30_000;
/** Days of pauses would pass the limit of a step, and fill the timeline with the Jobs of every CronJob. */
const PLAYED_MAX_MS = 600_000;

interface Hold {
  readonly startMs: number;
  /** It is infinite if only a person can end it. */
  readonly lengthMs: number;
  readonly path: FieldPath;
}

/** Whether a wait is over. If it is not, this books the wake-up. */
export function hasWaited(update: Update, { startMs, lengthMs, path }: Hold): boolean {
  const { api, owner } = update;
  const endMs = startMs + lengthMs;
  if (!(api.nowMs < endMs)) return true;
  const isManual = lengthMs === Infinity;
  const playedMs = isManual ? ASSUMED_MS : Math.min(lengthMs, PLAYED_MAX_MS);
  const isDue = api.nowMs >= startMs + playedMs;
  const isPlayed = update.observed?.isPlayed === true;
  if (isPlayed && isDue && api.isSettling) {
    const text = isManual
      ? `Somebody promotes ${named(owner)} after ${duration(playedMs)}.`
      : `${named(owner)} waits for ${duration(lengthMs)}, of which ${duration(playedMs)} are played.`;
    update.assumed = text;
    api.assume({ reason: 'update-goes-on', text, path, skippedMs: isManual ? undefined : endMs - api.nowMs });
    return true;
  }
  const nextMs = Math.min(endMs, (isDue ? api.nowMs : startMs) + playedMs);
  update.wake = earliest(update.wake, isPlayed ? wakeAt(nextMs) : wakeAt(endMs, 'background'));
  update.isHeld = true;
  return false;
}

/**
 * Starts a pause, or goes on with it, and returns whether it is over. A promotion clears `pauseConditions` and leaves
 * `controllerPause`. Models rollout/pause.go of argoproj/argo-rollouts.
 */
export function hasPaused(update: Update, reason: string, lengthMs: number, path: FieldPath): boolean {
  const { api, status } = update;
  const condition = status.pauseConditions?.[0];
  const isPromoted = !condition && status.controllerPause === true;
  const startTime = condition?.startTime ?? api.now;
  if (isPromoted || hasWaited(update, { startMs: msOf(startTime), lengthMs, path })) {
    update.note(UNPAUSED);
    return true;
  }
  if (!condition) {
    const end = lengthMs === Infinity ? 'until somebody promotes it' : `for ${duration(lengthMs)}`;
    const text = `${named(update.owner)} pauses ${end}.`;
    update.note(
      { controllerPause: true, pauseConditions: [{ reason, startTime }] },
      { reason: 'pause-begins', text, field: path },
    );
    api.event('Normal', 'RolloutPaused', text);
  }
  return false;
}

/** Runs an analysis or an experiment, and returns whether it is over. None is measured, and each passes. */
export function hasPassed(update: Update, path: FieldPath, lengthMs = ASSUMED_MS): boolean {
  const { api, observed } = update;
  const startMs = observed?.analysisStartMs ?? api.nowMs;
  if (observed?.isPlayed) assumePassing(update, path);
  const isOver = hasWaited(update, { startMs, lengthMs: observed?.isPlayed ? lengthMs : Infinity, path });
  update.observe({ analysisStartMs: isOver ? undefined : startMs });
  return isOver;
}

export function assumePassing({ api, owner }: Update, path: FieldPath): void {
  const what = path.at(-1) === 'experiment' ? 'experiment' : 'analysis';
  api.assume({ reason: 'update-goes-on', text: `Each ${what} of ${named(owner)} passes.`, path });
}
