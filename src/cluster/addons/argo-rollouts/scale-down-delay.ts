// A revision that has lost its traffic keeps its pods for a while, so that every node can learn of the switch.
// Models scaleDownDelayHelper() in rollout/replicaset.go of argoproj/argo-rollouts.

import { count, duration, type FieldPath, named, own, withoutKeys } from '../../../base';
import { type BlueGreen, type Canary, msOf, type ReplicaSet, revisionOf, timestamp, withEntry } from '../../../kube';
import { sizeOf } from '../../controllers/workloads/revisions/owned-sets';
import { hasWaited } from './holds';
import { isServed } from './services';
import type { Update } from './update';

const DEADLINE_ANNOTATION = 'scale-down-deadline';

export function isDelayed({ metadata }: ReplicaSet): boolean {
  return own(metadata.annotations, DEADLINE_ANNOTATION) !== undefined;
}

/** `at` is the path of the strategy. */
export function retireOtherSets(update: Update, strategy: Canary | BlueGreen, at: FieldPath): void {
  const { scaleDownDelaySeconds = 30, scaleDownDelayRevisionLimit: limit = Infinity } = strategy;
  const lengthMs = 1000 * scaleDownDelaySeconds;
  const path = [...at, 'scaleDownDelaySeconds'];
  const running = update.otherSets.filter((set) => sizeOf(set) > 0 && !isServed(update, set));
  for (const [i, set] of running.sort((a, b) => revisionOf(b) - revisionOf(a)).entries()) {
    if (i >= limit) {
      const because = `only ${count(limit, 'old revision')} may keep running`;
      update.scale(withoutDeadline(update, set), 0, because, [...at, 'scaleDownDelayRevisionLimit']);
      continue;
    }
    const deadline = own(set.metadata.annotations, DEADLINE_ANNOTATION) ?? timestamp(update.api.nowMs + lengthMs);
    if (hasWaited(update, { startMs: msOf(deadline) - lengthMs, lengthMs, path })) {
      update.scale(withoutDeadline(update, set), 0, `it has had no traffic for ${duration(lengthMs)}`, path);
    } else if (!isDelayed(set)) {
      const annotations = withEntry(set.metadata.annotations, DEADLINE_ANNOTATION, deadline);
      const text = `${named(set)} gets no more traffic, and keeps its pods for another ${duration(lengthMs)}.`;
      update.write(
        { ...set, metadata: { ...set.metadata, annotations } },
        { reason: 'scale-down-delay', text, field: path },
      );
    }
  }
}

export function withoutDeadline(update: Update, set: ReplicaSet): ReplicaSet {
  if (!isDelayed(set)) return set;
  const annotations = withoutKeys(set.metadata.annotations, DEADLINE_ANNOTATION);
  const why = { reason: 'delay-ends', text: `The delay of ${named(set)} ends.` };
  return update.write({ ...set, metadata: { ...set.metadata, annotations } }, why);
}
