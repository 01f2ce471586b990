// Models calculateRolloutConditions() in rollout/sync.go and CalculateRolloutPhase() in utils/rollout/rolloututil.go of
// argoproj/argo-rollouts.

import { count, sum } from '../../../base';
import {
  ARGO_REVISION_ANNOTATION,
  formatSelector,
  type KubeObject,
  type ReplicaSet,
  revisionOf,
  type RolloutStatus,
  rolloutStatusOf,
  withEntry,
} from '../../../kube';
import type { Api } from '../../api/controller-api';
import {
  conditionOf,
  unlessZero,
  withCondition,
  withoutCondition,
  withRenewedCondition,
} from '../../controllers/workloads/conditions';
import { availableIn } from '../../controllers/workloads/revisions/owned-sets';
import {
  condition,
  deadlineMs,
  isProgressing,
  progressOf,
  withFailureOf,
} from '../../controllers/workloads/revisions/progress';
import type { WorkloadWait } from '../../journal/workload-notes';
import { hashOf, type Update } from './update';

const PROGRESS = {
  NewReplicaSetAvailable: ['True', 'The update is complete.'],
  ReplicaSetUpdated: ['True', 'The update is under way.'],
  RolloutPaused: ['Unknown', 'The update is paused.'],
  ProgressDeadlineExceeded: ['False', 'The update made no progress before its deadline.'],
} as const;

export function writeRejection(api: Api, rollout: KubeObject, { text, path }: WorkloadWait): void {
  const status = rolloutStatusOf(rollout);
  const rejection = condition('InvalidSpec', 'True', 'InvalidSpec', text, api.now);
  const isTold = conditionOf(status.conditions, 'InvalidSpec')?.message === text;
  const conditions = isTold ? status.conditions : withRenewedCondition(status.conditions, rejection);
  const observedGeneration = String(rollout.metadata.generation);
  const why = { reason: 'invalid-spec', text, field: path };
  api.writeStatus<KubeObject & { status?: RolloutStatus }>(
    rollout,
    { ...status, observedGeneration, phase: 'Degraded', conditions },
    why,
  );
}

export function writeStatus(update: Update): void {
  const { api, owner, newSet, wanted } = update;
  noteCounts(update);
  noteConditions(update);
  const { updatedReplicas = 0, availableReplicas = 0 } = update.status;
  const text = `It wants ${count(wanted, 'replica')}: ${updatedReplicas} up to date, ${availableReplicas} available.`;
  const annotations =
    newSet && withEntry(owner.metadata.annotations, ARGO_REVISION_ANNOTATION, String(revisionOf(newSet)));
  const { why = { reason: 'status', text }, assumed } = update;
  api.writeStatus(
    owner,
    update.status,
    assumed ? { ...why, text: `${why.text} Assumed: ${assumed}` } : why,
    annotations,
  );
}

/** A blue-green Rollout counts only the pods behind its active Service as ready, and shows only those to an autoscaler. */
function noteCounts(update: Update): void {
  const { owner, sets, newSet, status } = update;
  const activeHash = owner.spec.strategy?.blueGreen && status.blueGreen?.activeSelector;
  const active = sets.find((set) => hashOf(set) === activeHash);
  const serving = active ? [active] : sets;
  const podsIn = (set: ReplicaSet): number => set.status?.replicas ?? 0;
  update.note({
    observedGeneration: String(owner.metadata.generation),
    replicas: unlessZero(sum(sets, podsIn)),
    updatedReplicas: unlessZero(newSet ? podsIn(newSet) : 0),
    readyReplicas: unlessZero(sum(serving, (set) => set.status?.readyReplicas ?? 0)),
    availableReplicas: unlessZero(sum(serving, availableIn)),
    HPAReplicas: unlessZero(sum(serving, podsIn)),
    selector: formatSelector((active ?? owner).spec.selector),
  });
}

function noteConditions(update: Update): void {
  const { api, owner, status, wanted, isPromoted } = update;
  const isPaused = owner.spec.paused === true || !!status.pauseConditions?.length;
  const isHealthy = isComplete(update) && !isPaused;
  const reason = progressReasonOf(update, isPaused);
  let conditions = withFailureOf(update.sets, withoutCondition(status.conditions, 'InvalidSpec'));
  const put = (type: string, holds: boolean, because: string): void => {
    const message = `The Rollout is ${holds ? '' : 'not '}${type.toLowerCase()}.`;
    conditions = withCondition(conditions, condition(type, holds ? 'True' : 'False', because, message, api.now));
  };
  put('Available', (status.availableReplicas ?? 0) >= wanted, 'AvailableReason');
  put('Completed', isPromoted, 'RolloutCompleted');
  put('Healthy', isHealthy, 'RolloutHealthy');
  if (isPaused || conditionOf(conditions, 'Paused')) put('Paused', isPaused, 'RolloutPaused');
  if (reason) {
    const [value, message] = PROGRESS[reason];
    const set = reason === 'ReplicaSetUpdated' ? withRenewedCondition : withCondition;
    conditions = set(conditions, condition('Progressing', value, reason, message, api.now));
  }
  const isOverdue = progressOf({ conditions })?.status === 'False';
  update.note({
    conditions,
    phase: isOverdue ? 'Degraded' : isPaused ? 'Paused' : isHealthy ? 'Healthy' : 'Progressing',
  });
}

/** Pods that only wait out their scale-down delay do not count. */
function isComplete({ owner, status, wanted, isPromoted }: Update): boolean {
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = status;
  const { canary, blueGreen } = owner.spec.strategy ?? {};
  const isSwitched = blueGreen
    ? status.blueGreen?.activeSelector === status.currentPodHash
    : canary?.trafficRouting !== undefined || replicas === updatedReplicas;
  return isPromoted && isSwitched && updatedReplicas >= wanted && availableReplicas >= updatedReplicas;
}

/** Nothing, if the Progressing condition stays as it is. */
function progressReasonOf(update: Update, isPaused: boolean): keyof typeof PROGRESS | undefined {
  const { api, owner, status } = update;
  if (isComplete(update)) return 'NewReplicaSetAvailable';
  if (isPaused) return 'RolloutPaused';
  const was = progressOf(status)?.reason;
  const begins = was === undefined || was === 'NewReplicaSetAvailable' || was === 'RolloutPaused';
  if (begins || update.why || isProgressing(owner.status ?? {}, status)) return 'ReplicaSetUpdated';
  return overdueAtMs(update) <= api.nowMs ? 'ProgressDeadlineExceeded' : undefined;
}

/** `NaN` while no deadline runs. */
export function overdueAtMs({ owner, status, isHeld }: Update): number {
  return isHeld || owner.spec.paused ? NaN : deadlineMs(owner.spec.progressDeadlineSeconds, status);
}
