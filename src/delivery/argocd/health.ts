import { ARGO_ROLLOUT, isArgoRollout, isKind, isReady, type KubeObject, rolloutStatusOf } from '../../kube';
import type { Unhealthy } from '../../kubectl';
import { isRolledOut, jobCompletion, NOT_READY, podCompletion } from '../health';

/**
 * Models the checks that GetHealthCheckFunc() chooses in pkg/health/health.go of argoproj/gitops-engine. What depends
 * on a controller outside the control plane, such as an Ingress or most custom objects, is taken to be healthy.
 */
export function healthCheck(object: KubeObject): Unhealthy | undefined {
  if (isKind(object, 'Job')) return jobCompletion(object);
  if (isKind(object, 'Pod')) {
    if (object.spec.restartPolicy !== 'Always') return podCompletion(object);
    return isReady(object) ? undefined : NOT_READY;
  }
  if (isKind(object, 'PersistentVolumeClaim'))
    return object.status?.phase === 'Bound' ? undefined : { text: 'is never bound' };
  if ((isKind(object, 'Deployment') || isArgoRollout(object)) && object.spec.paused)
    return { text: 'is paused', path: ['spec', 'paused'] };
  if (isKind(object, ARGO_ROLLOUT)) return rolloutHealth(object);
  return isRolledOut(object) ? undefined : NOT_READY;
}

/**
 * Argo CD goes by a Rollout's phase. A pause step only suspends the sync, which has no timeout, until somebody promotes
 * it. There is no phase where the controller was not played.
 */
function rolloutHealth(rollout: KubeObject): Unhealthy | undefined {
  const { phase } = rolloutStatusOf(rollout);
  return phase === 'Degraded' || phase === 'Progressing' ? NOT_READY : undefined;
}
