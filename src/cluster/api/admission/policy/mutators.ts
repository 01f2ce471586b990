// Drydock runs no mutating webhook or policy. One that matches a request may mend what a validating policy then reads.

import { isJsonObject, named } from '../../../../base';
import { asJson, type Doubt, type KubeObject, listAt, objectAt } from '../../../../kube';
import type { State } from '../../../state';
import type { Attributes } from './attributes';
import { type Criteria, matchOf } from './matching';

export const MUTATING_KINDS = ['MutatingWebhookConfiguration', 'MutatingAdmissionPolicy'];

export function doubtOfMutation(state: State, attributes: Attributes): Doubt | undefined {
  if (attributes.operation === 'DELETE') return undefined;
  const mutator = MUTATING_KINDS.flatMap((kind) => [
    ...state.store.list(kind),
    ...state.policies.standingOf(kind).map(({ object }) => object),
  ]).find((each) => criteriaOf(each).some((criteria) => matchOf(state, criteria, attributes)));
  return mutator && { isLikely: true, text: `${named(mutator)} may change the object first.` };
}

function criteriaOf(mutator: KubeObject): Criteria[] {
  const json = asJson(mutator);
  const webhooks = listAt(json, 'webhooks').map((each) => ({ ...objectAt(each), resourceRules: objectAt(each).rules }));
  return [...webhooks, objectAt(json, 'spec', 'matchConstraints')].flatMap((each: unknown) =>
    hasRules(each) ? each : [],
  );
}

/** The API server has checked the types of the fields within. */
function hasRules(value: unknown): value is Criteria {
  return isJsonObject(value) && listAt(value.resourceRules).length > 0;
}
