import { count, list, named } from '../../base';
import {
  isDeleting,
  isFinished,
  isReady,
  type ObjectRef,
  type Pod,
  type PodDisruptionBudget,
  refOf,
  type Refusal,
  timestamp,
} from '../../kube';
import type { State } from '../state';
import { selecting } from '../store/selection';
import { type DeleteOptions, remove } from './deletion';
import { disruptedStatus } from './pod-status';
import { notFoundRefusal, refuse } from './refusals';
import { overwrite } from './registry';
import { admit, type Writer } from './request';

/**
 * Deletes a pod if its disruption budget allows. Only a refusal for `disruption-budget` is worth another try. Models
 * pkg/registry/core/pod/storage/eviction.go.
 */
export function evict(state: State, target: ObjectRef, writer: Writer, options: DeleteOptions): Refusal | undefined {
  const pod = state.store.get('Pod', target.namespace, target.name);
  if (!pod) return notFoundRefusal(target);
  const { refusal } = admit(state, { writer, verb: 'create', subresource: 'eviction', object: pod });
  if (refusal) return refusal;
  const isHarmless = isFinished(pod) || isDeleting(pod) || pod.status?.phase === 'Pending';
  const budgets = isHarmless ? [] : selecting(state.store, 'PodDisruptionBudget', pod.metadata);
  if (budgets.length > 1) {
    const message = `${named(pod)} cannot be evicted, because more than one budget selects it: ${list(budgets.map(named))}.`;
    return refuse('forbidden', message);
  }
  const budget = budgets.find((each) => isChargedTo(each, pod));
  if (budget && !budget.status?.disruptionsAllowed) return overBudget(pod, budget);
  if (writer.dryRun) return undefined;
  if (budget?.status?.disruptionsAllowed) {
    // The next eviction may come before the budget's controller has seen this one.
    const status = { ...budget.status, disruptionsAllowed: budget.status.disruptionsAllowed - 1 };
    overwrite(state, { ...budget, status }, writer, 'status');
  }
  const status = disruptedStatus(pod, 'EvictionByEvictionAPI', writer.why.text, timestamp(state.nowMs));
  overwrite(state, { ...pod, status }, writer, 'status');
  return remove(state, pod, writer, options).refusal;
}

/** A pod that is not ready may go for free if the policy says so, or while enough others are healthy. */
function isChargedTo({ spec, status }: PodDisruptionBudget, pod: Pod): boolean {
  if (isReady(pod)) return true;
  if (spec.unhealthyPodEvictionPolicy === 'AlwaysAllow') return false;
  const { desiredHealthy = 0, currentHealthy = 0 } = status ?? {};
  return desiredHealthy === 0 || currentHealthy < desiredHealthy;
}

function overBudget(pod: Pod, budget: PodDisruptionBudget): Refusal {
  const { desiredHealthy = 0, currentHealthy = 0 } = budget.status ?? {};
  const needs = `needs ${count(desiredHealthy, 'healthy pod')} and has ${currentHealthy}`;
  return {
    reason: 'disruption-budget',
    message: `${named(pod)} cannot be evicted: its disruption budget, ${named(budget)}, ${needs}.`,
    errors: [],
    party: refOf(budget),
  };
}
