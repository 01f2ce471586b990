import { count, duration, named, own } from '../../../../base';
import {
  controllerOf,
  type Deployment,
  isDeleting,
  isKind,
  type ReplicaSet,
  REVISION_ANNOTATION,
  revisionOf,
  withEntry,
} from '../../../../kube';
import type { Api } from '../../../api/controller-api';
import { earliest, type Wake, wakeAt } from '../../../clock/wake';
import { controller, watch } from '../../../controller';
import type { WorkloadWait } from '../../../journal/workload-notes';
import { byOwner, controlledBy } from '../../../store/indexes';
import type { Objects } from '../../../store/store';
import { Creation } from '../creation';
import { REPLICA_SETS } from '../ownership';
import { isStale, sizeOf } from '../revisions/owned-sets';
import { deadlineMs, progressOf } from '../revisions/progress';
import { cleanUpOldSets, createNewSet, syncNewSetRevision } from '../revisions/revisions';
import { Rollout } from './rollout';
import { isScalingEvent, scale } from './scaling';
import {
  isComplete,
  type Status,
  withCounts,
  withPause,
  withProgress,
  withReplicaFailure,
  withRolloutStatus,
} from './status';
import { rolloutRecreate, rolloutRolling } from './strategies';

const hasPods = (store: Objects, set: ReplicaSet): boolean => byOwner.size(store, set.metadata.uid) > 0;

/**
 * `Recreate` waits for terminating pods, which no ReplicaSet's status counts. The Deployment is woken only when none of
 * its ReplicaSets has a pod left.
 * Models deletePod() in pkg/controller/deployment/deployment_controller.go.
 */
const podDeleted = watch('Pod', ({ object, after }, store) => {
  if (after) return undefined;
  const set = store.byUid(controllerOf(object)?.uid ?? '');
  const owner = set && store.byUid(controllerOf(set)?.uid ?? '');
  if (!set || !isKind(owner, 'Deployment') || owner.spec.strategy?.type !== 'Recreate') return undefined;
  // Deleting a pod of the new ReplicaSet briefly changes that set's status, which wakes the Deployment.
  if (revisionOf(set) === revisionOf(owner)) return [owner];
  return controlledBy(store, 'ReplicaSet', owner).some((each) => hasPods(store, each)) ? undefined : [owner];
});

/** Models syncDeployment() in pkg/controller/deployment/deployment_controller.go. */
export const deployments = controller(
  'deployment-controller',
  { kind: 'Deployment', wakesOn: [REPLICA_SETS.watch('Deployment'), podDeleted] },
  reconcile,
);

function reconcile(deployment: Deployment, api: Api): Wake | undefined {
  REPLICA_SETS.claim(api, deployment);
  const rollout = new Rollout(api, deployment);
  if (rollout.sets.some(isStale)) return undefined;
  if (isDeleting(deployment)) {
    writeStatus(rollout, withCounts(rollout, deployment.status ?? {}));
    return undefined;
  }
  const creation = new Creation(api, deployment);
  syncNewSetRevision(rollout);
  let status = withPause(rollout, deployment.status ?? {});
  if (rollout.newSet && !progressOf(status)) status = withProgress(rollout, status, 'FoundNewReplicaSet');
  if (deployment.spec.paused === true || isScalingEvent(rollout)) {
    scale(rollout);
    if (deployment.spec.paused) cleanUpOldSets(rollout, rollout.oldSets);
    status = withCounts(rollout, status);
    writeStatus(rollout, status);
    return creation.finish(waitOf(rollout, status));
  }
  status = advance(rollout, creation, status);
  if (isComplete(rollout, status) && !rollout.sets.some(isStale)) cleanUpOldSets(rollout, rollout.oldSets);
  writeStatus(rollout, status);
  const overdueAtMs = creation.isBlocked ? NaN : deadlineMs(deployment.spec.progressDeadlineSeconds, status);
  const missedWake = missedWakeOf(rollout);
  const overdue = overdueAtMs ? wakeAt(overdueAtMs, missedWake ? 'background' : 'alive') : undefined;
  return earliest(creation.finish(missedWake ?? waitOf(rollout, status)), overdue);
}

function advance(rollout: Rollout, creation: Creation, status: Status): Status {
  const strategy = rollout.deployment.spec.strategy?.type === 'Recreate' ? rolloutRecreate : rolloutRolling;
  strategy(rollout, (replicas) => {
    const collisionCount = createNewSet(rollout, creation, replicas) || undefined;
    const reason = rollout.newSet ? 'NewReplicaSetCreated' : 'ReplicaSetCreateError';
    status = withProgress(rollout, { ...status, collisionCount }, reason);
  });
  return creation.isBlocked
    ? status
    : withReplicaFailure(rollout, withRolloutStatus(rollout, withCounts(rollout, status)));
}

function writeStatus({ api, deployment, newSet, wanted }: Rollout, status: Status): void {
  const { updatedReplicas = 0, availableReplicas = 0 } = status;
  const counts = `${updatedReplicas} up to date, ${availableReplicas} available`;
  const progress = progressOf(status)?.message;
  const text = `It wants ${count(wanted, 'replica')}: ${counts}.${progress ? ` ${progress}` : ''}`;
  const revision = own(newSet?.metadata.annotations, REVISION_ANNOTATION);
  let { annotations } = deployment.metadata;
  if (revision !== undefined && revision !== own(annotations, REVISION_ANNOTATION))
    annotations = withEntry(annotations, REVISION_ANNOTATION, revision);
  api.writeStatus(deployment, status, { reason: 'status', text }, annotations);
}

function waitOf({ deployment, newSet, oldSets }: Rollout, status: Status): WorkloadWait | undefined {
  const { paused, progressDeadlineSeconds = 0 } = deployment.spec;
  if (paused && (!newSet || oldSets.some((set) => sizeOf(set) > 0))) {
    const text = `${named(deployment)} is paused, so its template is not rolled out.`;
    return { reason: 'paused', text, path: ['spec', 'paused'] };
  }
  if (progressOf(status)?.reason !== 'ProgressDeadlineExceeded') return undefined;
  const text = `The rollout of ${named(deployment)} made no progress for ${duration(1000 * progressDeadlineSeconds)}.`;
  return { reason: 'progress-deadline', text, path: ['spec', 'progressDeadlineSeconds'] };
}

/**
 * Detects a `Recreate` rollout that nothing will wake: it has new pods already, as after a switch of strategy in
 * mid-rollout, so `podDeleted` does not fire when the last old pod goes.
 */
function missedWakeOf({ api: { store }, deployment, newSet, oldSets, wanted }: Rollout): WorkloadWait | undefined {
  if (deployment.spec.strategy?.type !== 'Recreate' || !newSet || sizeOf(newSet) === wanted) return undefined;
  if (sizeOf(newSet) === 0 || !oldSets.some((set) => hasPods(store, set))) return undefined;
  const text = `${named(deployment)} stays at ${count(sizeOf(newSet), 'new pod')} until its next change or its progress deadline: Kubernetes does not notice that the old pods are gone while there are new ones.`;
  return { reason: 'overlooked', text, path: ['spec', 'strategy', 'type'] };
}
