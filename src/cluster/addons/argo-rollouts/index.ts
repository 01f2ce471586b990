// The controller of Argo Rollouts. Models rollout/controller.go of argoproj/argo-rollouts.

import { deepEqual, duration, named, valueAt } from '../../../base';
import {
  ANALYSIS_TEMPLATE,
  ARGO_ROLLOUT,
  asJson,
  CLUSTER_ANALYSIS_TEMPLATE,
  isDeleting,
  type KubeObject,
  objectAt,
  objectKey,
  refOf,
  type ReplicaSet,
  revisionOf,
  rolloutReferencesOf,
  rolloutStatusOf,
  TEMPLATE_PATH,
  VIRTUAL_SERVICE,
  workloadRefOf,
} from '../../../kube';
import type { Api } from '../../api/controller-api';
import { earliest, type Wake, wakeAt } from '../../clock/wake';
import { type Controller, controller, watch } from '../../controller';
import { assumptionBackoffEndMs } from '../../controllers/backoff';
import { Creation } from '../../controllers/workloads/creation';
import { REPLICA_SETS } from '../../controllers/workloads/ownership';
import { isStale, sizeOf } from '../../controllers/workloads/revisions/owned-sets';
import { progressOf } from '../../controllers/workloads/revisions/progress';
import { cleanUpOldSets, createNewSet, syncNewSetRevision } from '../../controllers/workloads/revisions/revisions';
import type { WorkloadWait } from '../../journal/workload-notes';
import { index } from '../../store/indexes';
import { rolloutBlueGreen } from './blue-green';
import { rolloutCanary } from './canary';
import { omit } from './omissions';
import { injectAntiAffinity, syncEphemeralMetadata } from './pod-roles';
import { resolve } from './resolve';
import { isDelayed, withoutDeadline } from './scale-down-delay';
import { CONTROLLER_NAME, formerServices } from './services';
import { LENDERS, readSpec } from './spec';
import { overdueAtMs, writeRejection, writeStatus } from './status';
import { hashOf, observeFirst, UNPAUSED, Update } from './update';
import { scaleDownLender } from './workload-ref';

const byPart = index(
  ARGO_ROLLOUT,
  (rollout) => asJson(rollout).spec,
  (_, rollout) => rolloutReferencesOf(rollout).map(({ ref }) => objectKey(ref)),
);

const PART_KINDS = [
  ...LENDERS.keys(),
  'Service',
  'Ingress',
  VIRTUAL_SERVICE,
  ANALYSIS_TEMPLATE,
  CLUSTER_ANALYSIS_TEMPLATE,
];

const partChanged = PART_KINDS.map((kind) =>
  watch(kind, ({ object }, store) => byPart.get(store, objectKey(refOf(object)))),
);

/** The status holds how far an update has come, so a move in it leads to the next. */
const movedOn = watch(ARGO_ROLLOUT, ({ before, after }) => {
  const stageOf = (rollout: KubeObject): unknown => {
    const { currentPodHash, stableRS, currentStepIndex, canary, blueGreen } = rolloutStatusOf(rollout);
    return [currentPodHash, stableRS, currentStepIndex, canary, blueGreen];
  };
  return before && after && !deepEqual(stageOf(before), stageOf(after)) ? [after] : undefined;
});

export const ARGO_ROLLOUTS_CONTROLLERS: readonly Controller[] = [
  controller(
    CONTROLLER_NAME,
    { kind: ARGO_ROLLOUT, wakesOn: [REPLICA_SETS.watch(ARGO_ROLLOUT), movedOn, ...partChanged] },
    reconcile,
  ),
  formerServices,
];

function reconcile(object: KubeObject, api: Api): Wake | undefined {
  // An exact cluster is a bare control plane.
  if (api.knowledge.exact || isDeleting(object)) return undefined;
  const { rollout, rejection } = resolve(api, object);
  if (!rollout) return reject(api, object, rejection);
  if (valueAt(object, ['spec', 'replicas']) === undefined) {
    const why = { reason: 'default', text: `${named(object)} has no \`replicas\`, so its controller writes 1.` };
    api.updateAs(CONTROLLER_NAME, { ...object, spec: { ...objectAt(object, 'spec'), replicas: 1 } }, why);
    return undefined;
  }
  observeFirst(api, rollout);
  REPLICA_SETS.claim(api, rollout);
  const update = new Update(api, rollout);
  if (update.sets.some(isStale)) return undefined;
  const creation = new Creation(api, rollout);
  if (update.newSet) syncNewSetRevision(update);
  else createSet(update, creation);
  if (!update.newSet) return creation.finish();
  startIfChanged(update, update.newSet);
  if (update.status.abort) {
    omit(api, rollout, 'abort', ['spec', 'strategy']);
    return creation.finish({ reason: 'paused', text: `The update of ${named(rollout)} was aborted.` });
  }
  advance(update);
  writeStatus(update);
  scaleDownLender(update);
  const overdueMs = overdueAtMs(update);
  return earliest(creation.finish(waitOf(update)), update.wake, overdueMs ? wakeAt(overdueMs) : undefined);
}

function reject(api: Api, rollout: KubeObject, rejection: WorkloadWait | undefined): Wake | undefined {
  api.waitsFor(rejection);
  if (!rejection || !readSpec(rollout).spec) return undefined;
  // The command that sent the Rollout may be about to send what it lacks.
  const dueMs = rejection.reason === 'missing-part' ? assumptionBackoffEndMs(rollout, api) : api.nowMs;
  if (dueMs > api.nowMs) return wakeAt(dueMs);
  writeRejection(api, rollout, rejection);
  return undefined;
}

/** A revision starts empty. Its pods lead back to wherever the template is written. */
function createSet(update: Update, creation: Creation): void {
  const { api, owner } = update;
  update.note({ collisionCount: createNewSet(update, creation, 0) || undefined });
  const ref = workloadRefOf(owner);
  const lender = ref && ref.kind !== 'PodTemplate' ? api.store.find(ref) : undefined;
  if (lender && update.newSet) api.traceTo(update.newSet, lender);
}

/** Another template, or other steps, begin the update anew. Models resetRolloutStatus() in rollout/sync.go. */
function startIfChanged(update: Update, newSet: ReplicaSet): void {
  const { owner, status, observed } = update;
  const { template, strategy, restartAt } = owner.spec;
  const hash = hashOf(newSet);
  const steps = strategy?.canary?.steps;
  const isNew = hash !== status.currentPodHash;
  if (!isNew && deepEqual(steps, observed?.steps)) return;
  update.observe({ template, hash, steps, isPlayed: true, analysisStartMs: undefined });
  const { activeSelector, previewSelector } = status.blueGreen ?? {};
  // A blue-green revision that still has its pods is switched back to without a pause.
  const isStillUp = strategy?.blueGreen !== undefined && isDelayed(newSet);
  const text = `${named(owner)} has ${isNew ? 'another template' : 'other steps'}, so the update to revision ${revisionOf(newSet)} begins.`;
  update.note(
    {
      ...UNPAUSED,
      currentPodHash: hash,
      currentStepIndex: steps && 0,
      abort: undefined,
      promoteFull: isStillUp || undefined,
      restartedAt: restartAt,
      blueGreen: strategy?.blueGreen && { activeSelector, previewSelector },
    },
    { reason: 'update-begins', text, field: TEMPLATE_PATH },
  );
  withoutDeadline(update, newSet);
  injectAntiAffinity(update);
}

function advance(update: Update): void {
  const { api, owner } = update;
  const { strategy, restartAt } = owner.spec;
  if (restartAt && restartAt !== update.status.restartedAt) omit(api, owner, 'restart', ['spec', 'restartAt']);
  syncEphemeralMetadata(update);
  const { newSet } = update;
  if (newSet && strategy?.canary) rolloutCanary(update, strategy.canary, newSet);
  if (newSet && strategy?.blueGreen) rolloutBlueGreen(update, strategy.blueGreen, newSet);
  cleanUpOldSets(update, update.otherSets);
}

function waitOf(update: Update): WorkloadWait | undefined {
  const { api, owner, status, newSet, wanted } = update;
  const { paused, progressDeadlineAbort, progressDeadlineSeconds = 0 } = owner.spec;
  if (paused && (!update.isPromoted || (newSet && sizeOf(newSet) !== wanted)))
    return {
      reason: 'paused',
      text: `${named(owner)} is paused, so its template is not rolled out.`,
      path: ['spec', 'paused'],
    };
  if (progressOf(status)?.reason !== 'ProgressDeadlineExceeded') return undefined;
  if (progressDeadlineAbort && !update.isPromoted) omit(api, owner, 'abort', ['spec', 'progressDeadlineAbort']);
  const text = `The update of ${named(owner)} made no progress for ${duration(1000 * progressDeadlineSeconds)}.`;
  return { reason: 'progress-deadline', text, path: ['spec', 'progressDeadlineSeconds'] };
}
