import { ensure } from '../../base';
import type { KubeObject } from '../../kube';
import type { Api } from '../api/controller-api';
import { retryAfter, type Wake } from '../clock/wake';
import { Slot } from '../store/memory';

/** By uid: how many reconciles in a row were blocked. */
const failures = new Slot<number>();

/**
 * Requeues a blocked object with exponential back-off. `loop` describes the hot loop that it was stopped in, if any,
 * for the step's ending to report. Models staging/src/k8s.io/client-go/util/workqueue/default_rate_limiters.go.
 */
export function requeueWithBackoff(api: Api, { metadata: { uid } }: KubeObject, loop?: string): Wake {
  const failed = api.memory(failures).get(uid) ?? 0;
  api.memory(failures).set(uid, failed + 1);
  return { ...retryAfter(failed, api.nowMs), what: loop };
}

export function resetBackoff(api: Api, { metadata: { uid } }: KubeObject): void {
  api.memory(failures).delete(uid);
}

const ASSUMPTION_BACKOFF_MS = 100;

/** By uid: when the back-off before an assumption ends. */
const assumptionBackoffEnds = new Slot<number>();

/** When to stop waiting for what an object needs, and assume it. Until then, the same command may still create it. */
export function assumptionBackoffEndMs({ metadata: { uid } }: KubeObject, api: Api): number {
  return ensure(api.memory(assumptionBackoffEnds), uid, () => api.nowMs + ASSUMPTION_BACKOFF_MS);
}
