import type { core, Pod } from '../../kube';
import type { Api } from './controller-api';
import type { DeleteOptions } from './deletion';
import type { Why } from '../journal/journal';

/** A copy of a pod's status to write to. It has the keys that it will soon need, which keeps its own copies quick. */
export function draftStatus({ status }: Pod): core.IPodStatus {
  const draft: core.IPodStatus = {
    observedGeneration: undefined,
    phase: undefined,
    conditions: undefined,
    hostIP: undefined,
    hostIPs: undefined,
    podIP: undefined,
    podIPs: undefined,
    startTime: undefined,
    containerStatuses: undefined,
    qosClass: undefined,
  };
  return Object.assign(draft, status);
}

/** The condition as it is to be stored: with the time of `current`, unless its status changes. */
export function stamped(
  condition: core.IPodCondition,
  current: core.IPodCondition | undefined,
  now: string,
): core.IPodCondition {
  const { type, status, reason, message } = condition;
  const holdsStill = current?.status === status;
  if (holdsStill && current.reason === reason && current.message === message) return current;
  return { type, status, reason, message, lastTransitionTime: holdsStill ? current.lastTransitionTime : now };
}

export function withPodCondition(
  conditions: readonly core.IPodCondition[] | undefined,
  condition: core.IPodCondition,
  now: string,
): core.IPodCondition[] {
  const at = conditions?.findIndex(({ type }) => type === condition.type) ?? -1;
  const next = stamped(condition, conditions?.[at], now);
  return conditions && at >= 0 ? conditions.with(at, next) : [...(conditions ?? []), next];
}

/** The status of a pod that is about to be removed through no fault of its own. A Job's failure policy reads it. */
export function disruptedStatus({ status }: Pod, reason: string, message: string, now: string): core.IPodStatus {
  const condition = { type: 'DisruptionTarget', status: 'True', reason, message };
  return { ...status, conditions: withPodCondition(status?.conditions, condition, now) };
}

export function disrupt(api: Api, pod: Pod, reason: string, why: Why, options?: DeleteOptions): void {
  api.writeStatus(pod, disruptedStatus(pod, reason, why.text, api.now), why);
  api.delete(pod, why, options);
}
