import { unlessEmpty } from '../../../base';

interface Condition {
  type: string;
  status: string;
  reason?: string;
  lastTransitionTime?: string;
}

export function conditionOf<C extends Condition>(conditions: readonly C[] | undefined, type: string): C | undefined {
  return conditions?.find((condition) => condition.type === type);
}

/**
 * A condition with the same status and reason stays as it is, message and times included.
 * Models SetDeploymentCondition() in pkg/controller/deployment/util/deployment_util.go.
 */
export function withCondition<C extends Condition>(conditions: C[] | undefined, condition: C): C[] | undefined {
  const current = conditionOf(conditions, condition.type);
  const isSame = current?.status === condition.status && current.reason === condition.reason;
  return isSame ? conditions : withRenewedCondition(conditions, condition);
}

/** Replaces a condition, keeping its transition time unless its status changes. */
export function withRenewedCondition<C extends Condition>(conditions: C[] | undefined, condition: C): C[] {
  const current = conditionOf(conditions, condition.type);
  const renewed =
    current?.status === condition.status ? { ...condition, lastTransitionTime: current.lastTransitionTime } : condition;
  return [...(withoutCondition(conditions, condition.type) ?? []), renewed];
}

export function withoutCondition<C extends Condition>(conditions: C[] | undefined, type: string): C[] | undefined {
  if (!conditionOf(conditions, type)) return conditions;
  return unlessEmpty(conditions?.filter((condition) => condition.type !== type));
}

/** The API leaves out most counts that are zero. */
export function unlessZero(count: number): number | undefined {
  return count === 0 ? undefined : count;
}
