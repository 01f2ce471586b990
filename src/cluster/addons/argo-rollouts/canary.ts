// Models rollout/canary.go and rollout/trafficrouting.go of argoproj/argo-rollouts.

import { count, type FieldPath, named, sum } from '../../../base';
import {
  type Canary,
  CANARY_PATH,
  type CanaryStep,
  describeStep,
  parseDuration,
  pauseMsOf,
  type ReplicaSet,
  revisionOf,
  ROUTING_PATH,
} from '../../../kube';
import { availableIn, sizeOf } from '../../controllers/workloads/revisions/owned-sets';
import { assumePassing, hasPassed, hasPaused } from './holds';
import { omit } from './omissions';
import { type Counts, maxWeightOf, moveTowards, routedCounts, type SetCounts, splitFor } from './replica-counts';
import { retireOtherSets } from './scale-down-delay';
import { managerOf, serviceAt, switchService } from './services';
import { hashOf, UNPAUSED, type Update } from './update';

const STEPS_PATH = [...CANARY_PATH, 'steps'];

/** The sizes for this moment, with the end of a sentence that says why, and the field behind that. */
interface Plan extends Counts {
  readonly because: string;
  readonly field: FieldPath;
}

/** One move of a canary update. */
export function rolloutCanary(update: Update, canary: Canary, newSet: ReplicaSet): void {
  const { steps = [] } = canary;
  const isFirst = !update.stableSet;
  const skips = isFirst || update.isPromoted || update.status.promoteFull === true || update.isWithinRollbackWindow;
  const index = skips ? steps.length : Math.min(update.status.currentStepIndex ?? 0, steps.length);
  update.note({ ...(skips && UNPAUSED), currentStepIndex: steps.length > 0 ? index : undefined });
  switchServices(update, canary, newSet);
  if (isFirst) promote(update, canary, 'a first revision skips the steps', STEPS_PATH);
  if (update.owner.spec.paused) return;
  if (canary.analysis && !update.isPromoted) assumePassing(update, [...CANARY_PATH, 'analysis']);

  const isThere = hasArrived(update, canary, newSet, planFor(update, canary, newSet, index));
  if (canary.trafficRouting) shiftTraffic(update, canary, newSet, isThere ? index : index - 1);
  if (scaleSets(update, canary, newSet, planFor(update, canary, newSet, index)) || update.isPromoted) return;

  const step = steps[index];
  if (!step) {
    if (hasEnough(canary, newSet, update.wanted))
      promote(update, canary, 'no step is left, and its pods are available', STEPS_PATH);
  } else if (isDone(update, step, [...STEPS_PATH, index], isThere)) {
    const text = `Step ${index + 1} of ${steps.length} is done: ${describeStep(step)}.`;
    update.note({ currentStepIndex: index + 1 }, { reason: 'step', text, field: [...STEPS_PATH, index] });
    update.api.event('Normal', 'RolloutStepCompleted', text);
  }
}

/** Models completedCurrentCanaryStep(). */
function isDone(update: Update, step: CanaryStep, path: FieldPath, isThere: boolean): boolean {
  const { pause, experiment, analysis, plugin } = step;
  if (pause) {
    const lengthMs = pause.duration === undefined ? Infinity : pauseMsOf(pause.duration);
    return hasPaused(update, 'CanaryPauseStep', lengthMs, [...path, 'pause']);
  }
  if (step.setCanaryScale ?? step.setWeight !== undefined) return isThere;
  if (experiment) {
    omit(update.api, update.owner, 'experiment', [...path, 'experiment']);
    return hasPassed(update, [...path, 'experiment'], parseDuration(experiment.duration ?? ''));
  }
  if (plugin) omit(update.api, update.owner, 'plugin', [...path, 'plugin']);
  return !analysis || hasPassed(update, [...path, 'analysis']);
}

function promote(update: Update, { pingPong }: Canary, because: string, field: FieldPath): void {
  const { canary } = update.status;
  if (pingPong) update.note({ canary: { ...canary, stablePingPong: idleSideOf(update) } });
  update.promote(because, field);
}

const idleSideOf = ({ status }: Update): string => (status.canary?.stablePingPong === 'ping' ? 'pong' : 'ping');

/** Models ensureSVCTargets() in rollout/service.go. */
function switchServices(update: Update, { pingPong }: Canary, newSet: ReplicaSet): void {
  if (pingPong && !update.isPromoted)
    switchService(update, [...CANARY_PATH, 'pingPong', `${idleSideOf(update)}Service`], newSet, 'it is the newest');
  const targets = [
    ['stableService', update.stableSet, 'it is the stable one'],
    ['canaryService', newSet, 'it is the newest, and has a pod available'],
  ] as const;
  for (const [key, set, because] of targets) {
    const service = serviceAt(update, [...CANARY_PATH, key]);
    if (!service || !set) continue;
    // A Service that is taken over may lead to other pods so far, and keeps those until all of the set's are there.
    const needed = managerOf(service) === undefined ? Math.max(1, sizeOf(set)) : 1;
    if (availableIn(set) >= needed) switchService(update, [...CANARY_PATH, key], set, because);
  }
}

/** The weight that holds at a step, and the step that set it. After the last step the canary has it all. */
function weightAt(canary: Canary, index: number): { readonly weight: number; readonly setAt: number } {
  const { steps = [] } = canary;
  if (index >= steps.length) return { weight: maxWeightOf(canary), setAt: -1 };
  const setAt = steps.slice(0, index + 1).findLastIndex(({ setWeight }) => setWeight !== undefined);
  return { weight: steps[setAt]?.setWeight ?? 0, setAt };
}

function planFor(update: Update, canary: Canary, newSet: ReplicaSet, index: number): Plan {
  const { wanted: replicas, bounds, owner, isPromoted } = update;
  const { steps = [] } = canary;
  const { weight, setAt } = weightAt(canary, index);
  const scaledAt = index < steps.length ? steps.slice(0, index + 1).findLastIndex((step) => step.setCanaryScale) : -1;
  const scale = steps[scaledAt]?.setCanaryScale?.matchTrafficWeight ? undefined : steps[scaledAt]?.setCanaryScale;
  const at = scale ? scaledAt : setAt;
  const step = steps[at];
  const field = step ? [...STEPS_PATH, at] : isPromoted ? ['spec', 'replicas'] : CANARY_PATH;
  const wants = `${named(owner)} wants ${count(replicas, 'replica')}`;
  const explain = (goal: Counts): string => {
    if (isPromoted) return wants;
    if (index >= steps.length) return `no step is left, and ${wants} of the new revision`;
    const split = `${goal.canary} new and ${count(goal.stable, 'old pod')}`;
    return step ? `step ${at + 1} (${describeStep(step)}) comes to ${split}` : 'no step has set a weight yet';
  };
  if (canary.trafficRouting) {
    const stableWeight = update.status.canary?.weights?.stable?.weight ?? 0;
    const share = scale?.replicas === undefined ? (scale?.weight ?? weight) : 0;
    const counts = routedCounts(canary, { replicas, weight: share, canaryPods: scale?.replicas, stableWeight });
    return { ...counts, because: explain(counts), field };
  }
  const goal = splitFor(weight, replicas, bounds.surge);
  const next = moveTowards(goal, {
    replicas,
    bounds,
    canary: countsOf(newSet),
    stable: countsOf(isPromoted ? undefined : update.stableSet),
    others: sum(update.otherSets, sizeOf),
  });
  const pace = isPromoted
    ? ''
    : `, within a \`maxSurge\` of ${bounds.surge} and a \`maxUnavailable\` of ${bounds.unavailable}`;
  return { ...next, because: explain(goal) + pace, field };
}

function countsOf(set: ReplicaSet | undefined): SetCounts {
  return set ? { size: sizeOf(set), available: availableIn(set) } : { size: 0, available: 0 };
}

/** Resizes one set, or the retired ones, and returns whether it did. Models reconcileCanaryReplicaSets(). */
function scaleSets(update: Update, canary: Canary, newSet: ReplicaSet, plan: Plan): boolean {
  const { stableSet, size, isPromoted } = update;
  if (stableSet && !isPromoted && update.scale(stableSet, plan.stable, plan.because, plan.field)) return true;
  if (update.scale(newSet, plan.canary, plan.because, plan.field)) return true;
  if (!canary.trafficRouting) {
    const newestFirst = update.otherSets.sort((a, b) => revisionOf(b) - revisionOf(a));
    update.drain(newestFirst, Infinity, [...CANARY_PATH, 'maxUnavailable']);
  } else if (isPromoted) {
    retireOtherSets(update, canary.dynamicStableScale ? { scaleDownDelaySeconds: 0 } : canary, CANARY_PATH);
  }
  return update.size !== size;
}

/** Models AtDesiredReplicaCountsForCanary() in utils/replicaset/canary.go. */
function hasArrived(update: Update, canary: Canary, newSet: ReplicaSet, plan: Plan): boolean {
  const { stableSet, otherSets } = update;
  const isStableThere = !!stableSet && sizeOf(stableSet) === plan.stable && stableSet.status?.replicas === plan.stable;
  return (
    sizeOf(newSet) === plan.canary &&
    hasEnough(canary, newSet, plan.canary) &&
    (isStableThere || canary.dynamicStableScale === true) &&
    (canary.trafficRouting !== undefined || sum(otherSets, availableIn) === 0)
  );
}

/** Models ReplicaProgressThresholdMet(). */
function hasEnough({ replicaProgressThreshold: threshold }: Canary, set: ReplicaSet, wanted: number): boolean {
  const { type, value = -1 } = threshold ?? {};
  const needed = value < 0 ? wanted : type === 'Percent' ? (value * wanted) / 100 : value;
  return availableIn(set) >= Math.min(needed, wanted);
}

/** Only the status has the weights: the router's own objects are left as they are. */
function shiftTraffic(update: Update, canary: Canary, newSet: ReplicaSet, index: number): void {
  const { status, api, owner } = update;
  const weight = update.isPromoted || availableIn(newSet) === 0 ? 0 : weightAt(canary, index).weight;
  const rest = maxWeightOf(canary) - weight;
  const was = status.canary?.weights;
  const weights = {
    ...was,
    canary: { weight, serviceName: canary.canaryService, podTemplateHash: hashOf(newSet) },
    stable: { weight: rest, serviceName: canary.stableService, podTemplateHash: status.stableRS },
  };
  const text = `The router gives the new revision a weight of ${weight}, and the stable one ${rest}.`;
  const isNews = !update.isPromoted && weight !== (was?.canary?.weight ?? 0);
  update.note(
    { canary: { ...status.canary, weights } },
    isNews ? { reason: 'weight', text, field: ROUTING_PATH } : undefined,
  );
  if (!isNews) return;
  api.event('Normal', 'TrafficWeightUpdated', text);
  omit(api, owner, 'router', ROUTING_PATH);
}
