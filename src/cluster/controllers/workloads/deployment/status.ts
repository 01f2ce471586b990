import { sum } from '../../../../base';
import { type apps, extended } from '../../../../kube';
import { INT32_MAX } from '../../../api/validation/numbers';
import { Slot } from '../../../store/memory';
import { unlessZero, withCondition, withoutCondition, withRenewedCondition } from '../conditions';
import { condition, deadlineMs, isProgressing, progressOf, withFailureOf } from '../revisions/progress';
import type { Rollout } from './rollout';

export type Status = apps.IDeploymentStatus;

/** The value of `progressDeadlineSeconds` that turns the Progressing condition off. */
const NO_DEADLINE = INT32_MAX;

/**
 * By uid: whether the progress deadline passed only because the step ran until the cluster settled. A user at a
 * terminal would not have waited that long, so a pause in the next command still counts as before the deadline.
 */
const timedOutWhileSettling = new Slot<boolean>();

const PROGRESS = {
  NewReplicaSetCreated: ['True', 'A ReplicaSet was created for the new template.'],
  FoundNewReplicaSet: ['True', 'A ReplicaSet already has this template.'],
  ReplicaSetUpdated: ['True', 'The rollout is under way.'],
  NewReplicaSetAvailable: ['True', 'The rollout is complete.'],
  ReplicaSetCreateError: ['False', 'The ReplicaSet for the new template was refused.'],
  ProgressDeadlineExceeded: ['False', 'The rollout made no progress before its deadline.'],
  DeploymentPaused: ['Unknown', 'The rollout is paused.'],
  DeploymentResumed: ['Unknown', 'The rollout was resumed.'],
} as const;

function withConditions(status: Status, conditions: Status['conditions']): Status {
  return conditions === status.conditions ? status : extended(status, { conditions });
}

export function withProgress({ api, deployment }: Rollout, status: Status, reason: keyof typeof PROGRESS): Status {
  if (deployment.spec.progressDeadlineSeconds === NO_DEADLINE) return status;
  const [value, message] = PROGRESS[reason];
  const set = reason === 'ReplicaSetUpdated' ? withRenewedCondition : withCondition;
  return withConditions(status, set(status.conditions, condition('Progressing', value, reason, message, api.now)));
}

/** Models checkPausedConditions() in pkg/controller/deployment/sync.go. */
export function withPause(rollout: Rollout, status: Status): Status {
  const { api, deployment } = rollout;
  const { paused = false } = deployment.spec;
  const reason = progressOf(status)?.reason;
  const hasTimedOut =
    reason === 'ProgressDeadlineExceeded' && !api.memory(timedOutWhileSettling).get(deployment.metadata.uid);
  if (hasTimedOut || paused === (reason === 'DeploymentPaused')) return status;
  return withProgress(rollout, status, paused ? 'DeploymentPaused' : 'DeploymentResumed');
}

/** Models calculateStatus() in pkg/controller/deployment/sync.go. */
export function withCounts(rollout: Rollout, status: Status): Status {
  const { api, deployment, sets, newSet, available, wanted, bounds } = rollout;
  const availability =
    available >= wanted - bounds.unavailable
      ? condition('Available', 'True', 'MinimumReplicasAvailable', 'Enough pods are available.', api.now)
      : condition('Available', 'False', 'MinimumReplicasUnavailable', 'Too few pods are available.', api.now);
  return {
    observedGeneration: deployment.metadata.generation,
    replicas: unlessZero(sum(sets, (set) => set.status?.replicas ?? 0)),
    updatedReplicas: unlessZero(newSet?.status?.replicas ?? 0),
    readyReplicas: unlessZero(sum(sets, (set) => set.status?.readyReplicas ?? 0)),
    availableReplicas: unlessZero(available),
    unavailableReplicas: unlessZero(Math.max(0, rollout.size - available)),
    ...(api.release.enables('DeploymentReplicaSetTerminatingReplicas') && {
      terminatingReplicas: sum(sets, (set) => set.status?.terminatingReplicas ?? 0),
    }),
    conditions: withCondition(status.conditions, availability),
    collisionCount: status.collisionCount,
  };
}

export function isComplete({ wanted }: Rollout, status: Status): boolean {
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = status;
  return replicas === wanted && updatedReplicas === wanted && availableReplicas === wanted;
}

/**
 * Sets the Progressing condition, by comparing fresh counts with the stored ones.
 * Models syncRolloutStatus() in pkg/controller/deployment/progress.go.
 */
export function withRolloutStatus(rollout: Rollout, status: Status): Status {
  const { api, deployment } = rollout;
  if (deployment.spec.progressDeadlineSeconds === NO_DEADLINE)
    return withConditions(status, withoutCondition(status.conditions, 'Progressing'));
  if (progressOf(status)?.reason === 'NewReplicaSetAvailable' && status.replicas === status.updatedReplicas)
    return status;
  if (isComplete(rollout, status)) return withProgress(rollout, status, 'NewReplicaSetAvailable');
  if (isProgressing(deployment.status ?? {}, status)) return withProgress(rollout, status, 'ReplicaSetUpdated');
  if (!(deadlineMs(deployment.spec.progressDeadlineSeconds, status) <= api.nowMs)) return status;
  api.memory(timedOutWhileSettling).set(deployment.metadata.uid, api.isSettling);
  return withProgress(rollout, status, 'ProgressDeadlineExceeded');
}

export function withReplicaFailure({ sets }: Rollout, status: Status): Status {
  return withConditions(status, withFailureOf(sets, status.conditions));
}
