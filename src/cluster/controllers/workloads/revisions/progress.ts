// The parts of its status that a Deployment shares with an Argo Rollout.

import { type apps, msOf, type ReplicaSet } from '../../../../kube';
import { conditionOf, withCondition, withoutCondition } from '../conditions';

export type Condition = apps.IDeploymentCondition;
type Status = Omit<apps.IDeploymentStatus, 'observedGeneration'>;

export function condition(type: string, status: string, reason: string, message: string, now: string): Condition {
  return { type, status, lastUpdateTime: now, lastTransitionTime: now, reason, message };
}

export function progressOf({ conditions }: Status): Condition | undefined {
  return conditionOf(conditions, 'Progressing');
}

/** Models DeploymentProgressing() in pkg/controller/deployment/util/deployment_util.go. */
export function isProgressing(before: Status, after: Status): boolean {
  const outdated = ({ replicas = 0, updatedReplicas = 0 }: Status): number => replicas - updatedReplicas;
  return (
    outdated(after) < outdated(before) ||
    (['updatedReplicas', 'readyReplicas', 'availableReplicas'] as const).some(
      (key) => (after[key] ?? 0) > (before[key] ?? 0),
    )
  );
}

/**
 * When the controller next finds the rollout overdue, which is a second after its deadline. `NaN` for never.
 * Models requeueStuckDeployment() in pkg/controller/deployment/progress.go.
 */
export function deadlineMs(progressDeadlineSeconds: number | undefined, status: Status): number {
  const { reason, lastUpdateTime } = progressOf(status) ?? {};
  if (reason === 'NewReplicaSetAvailable' || reason === 'ProgressDeadlineExceeded') return NaN;
  return msOf(lastUpdateTime) + 1000 * ((progressDeadlineSeconds ?? NaN) + 1);
}

/**
 * Copies a ReplicaSet's ReplicaFailure condition to its owner, preferring that of the last set.
 * Models getReplicaFailures() in pkg/controller/deployment/progress.go.
 */
export function withFailureOf(sets: readonly ReplicaSet[], conditions: Status['conditions']): Status['conditions'] {
  const failure = sets.map((set) => conditionOf(set.status?.conditions, 'ReplicaFailure')).findLast(Boolean);
  return failure
    ? withCondition(conditions, { ...failure, lastUpdateTime: failure.lastTransitionTime })
    : withoutCondition(conditions, 'ReplicaFailure');
}
