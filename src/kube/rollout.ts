import { own } from '../base';
import type { ArgoRollout } from './add-ons/argo-rollouts/types';
import type { Deployment, KubeObject } from './types';

export const REVISION_ANNOTATION = 'deployment.kubernetes.io/revision';
export const ARGO_REVISION_ANNOTATION = 'rollout.argoproj.io/revision';

/** The revision of a Deployment, of an Argo Rollout or of one of their ReplicaSets, or 0 if it has none. */
export function revisionOf({ metadata: { annotations } }: KubeObject): number {
  return Number(own(annotations, ARGO_REVISION_ANNOTATION) ?? own(annotations, REVISION_ANNOTATION)) || 0;
}

// Models GetScaledValueFromIntOrPercent() in k8s.io/apimachinery/pkg/util/intstr/intstr.go.
/** Resolves a number of pods, or a percentage of `total`. */
export function resolveIntOrPercent(
  amount: string | number | undefined,
  total: number,
  round: (exact: number) => number,
): number {
  return typeof amount === 'string' ? round((parseInt(amount, 10) * total) / 100) || 0 : (amount ?? 0);
}

/** How far a rollout may go above and below the wanted number of pods. */
export interface RolloutBounds {
  readonly surge: number;
  readonly unavailable: number;
}

export function rolloutBoundsOf(workload: Deployment | ArgoRollout): RolloutBounds {
  const { replicas = 1 } = workload.spec;
  if (workload.kind === 'Rollout') {
    const { canary } = workload.spec.strategy ?? {};
    // Where a Service or a router shifts the traffic, the new pods run beside all the old ones.
    if (!canary || canary.trafficRouting) return { surge: replicas, unavailable: 0 };
    return resolveBounds(replicas, canary.maxSurge ?? '25%', canary.maxUnavailable ?? '25%');
  }
  const { type, rollingUpdate } = workload.spec.strategy ?? {};
  if (type === 'Recreate') return { surge: 0, unavailable: 0 };
  return resolveBounds(replicas, rollingUpdate?.maxSurge, rollingUpdate?.maxUnavailable);
}

// Models ResolveFenceposts() in pkg/controller/deployment/util/deployment_util.go.
function resolveBounds(replicas: number, maxSurge?: string | number, maxUnavailable?: string | number): RolloutBounds {
  const surge = resolveIntOrPercent(maxSurge, replicas, Math.ceil);
  const unavailable = resolveIntOrPercent(maxUnavailable, replicas, Math.floor);
  // Rounding can make both zero, and then nothing could move.
  return { surge, unavailable: Math.min(replicas, surge === 0 ? Math.max(1, unavailable) : unavailable) };
}
