import type { DraftOf } from '../drafts';
import type { Field } from './field';
import { validateSelector } from './rules/labels';
import { countOrShare } from './rules/numbers';
import { oneOf } from './rules/text';

const evictionPolicy = oneOf('IfHealthyBudget', 'AlwaysAllow');

export function validateDisruptionBudget(budget: Field<DraftOf<'PodDisruptionBudget'>>): void {
  const at = budget.to('spec');
  const { minAvailable, maxUnavailable } = at.value ?? {};
  if (minAvailable !== undefined && maxUnavailable !== undefined)
    at.to('maxUnavailable').printedAs(at).invalid('A budget takes `minAvailable` or `maxUnavailable`, not both.');
  countOrShare(at.to('minAvailable'));
  countOrShare(at.to('maxUnavailable'));
  validateSelector(at.to('selector'));
  at.to('unhealthyPodEvictionPolicy').ifSet(evictionPolicy);
}
