import { type FieldPath, memoize } from '../../base';
import { TEMPLATE_HASH_LABEL } from '../../cluster';
import {
  ARGO_ROLLOUT,
  type ArgoRollout,
  CANARY_PATH,
  type Deployment,
  isArgoRollout,
  isKind,
  isRolling,
  kindOf,
  type KubeObject,
  type Rolling,
  ROLLOUT_HASH_LABEL,
  rolloutBoundsOf,
  traitsOf,
} from '../../kube';
import type { Place } from '../finding';
import { changesTemplate, type Trial } from '../trial';
import { templateHolderOf } from './lenders';

/** The kinds that keep a ReplicaSet for each revision, with the label that tells those apart. */
export const HASH_LABELS = { Deployment: TEMPLATE_HASH_LABEL, [ARGO_ROLLOUT]: ROLLOUT_HASH_LABEL };

/** Whether this apply gave a workload that was there another template. */
export function isRolledBy(trial: Trial, workload: KubeObject): boolean {
  const isNew = trial.outcomeOf(workload)?.result === 'created';
  return !isNew && changesTemplate(trial.outcomeOf(templateHolderOf(trial.store, workload)));
}

export const rolledIn: (trial: Trial) => readonly Rolling[] = memoize((trial) =>
  trial.objects.filter(isRolling).filter((workload) => isRolledBy(trial, workload)),
);

export function strategyPathOf(workload: KubeObject): FieldPath {
  return traitsOf(kindOf(workload)).rolloutStrategy ?? [];
}

/** Where a workload says how it rolls or, if it leaves that to the default, how many pods it has. */
export function strategyIn(trial: Trial, workload: KubeObject): Place | undefined {
  const path = strategyPathOf(workload);
  return trial.at(workload, ...(trial.written(workload, ...path) === undefined ? ['spec', 'replicas'] : path));
}

/** The map that holds `maxSurge` and `maxUnavailable`, or would. Blue-green and routed updates heed neither. */
export function boundsPathOf(workload: KubeObject): FieldPath | undefined {
  if (!isArgoRollout(workload)) return [...strategyPathOf(workload), 'rollingUpdate'];
  const { canary } = workload.spec.strategy ?? {};
  return canary && !canary.trafficRouting ? CANARY_PATH : undefined;
}

/** Whether `maxSurge` and `maxUnavailable` pace the revisions' ReplicaSets. */
export function isPaced(workload: KubeObject): workload is Deployment | ArgoRollout {
  if (isArgoRollout(workload)) return boundsPathOf(workload) !== undefined;
  return isKind(workload, 'Deployment') && workload.spec.strategy?.type !== 'Recreate';
}

/** Whether a rollout may stop an old pod before a new one is ready, whose node the new one can then take. */
export function freesNodeFirst(workload: KubeObject): boolean {
  return isPaced(workload) && rolloutBoundsOf(workload).unavailable > 0;
}
