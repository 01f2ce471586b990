import { named } from '../../kube/wording';
import { correctionOf, nearMissOf, pairs } from '../facts/near-selector';
import { rule } from './rule';

export const policySelectsNothing = rule('policy-selects-nothing', 'install', function* (trial) {
  const policies = [
    ...trial
      .all('PodDisruptionBudget')
      .map((object) => ({ object, field: 'selector', selector: object.spec.selector, consequence: 'Protects no pod' })),
    ...trial
      .all('NetworkPolicy')
      .map((object) => ({
        object,
        field: 'podSelector',
        selector: object.spec.podSelector,
        consequence: 'Applies to no pod',
      })),
  ];
  for (const { object, field, selector, consequence } of policies) {
    const { namespace } = object.metadata;
    const wanted = selector?.matchLabels;
    if (!wanted || selector.matchExpressions || trial.sources.capturedBy(namespace, selector).length > 0) continue;
    const miss = nearMissOf(trial, object, wanted);
    // One policy is often stamped into many namespaces, so a match in another says nothing.
    if (
      !miss ||
      miss.source.object.metadata.namespace !== namespace ||
      trial.sources.capturesUnseen(namespace, selector)
    )
      continue;
    const path = ['spec', field, 'matchLabels'];
    yield {
      at: trial.at(object, ...path, ...(miss.key === undefined ? [] : [miss.key])),
      impact: 'harms',
      message: `${consequence}: none has ${pairs(wanted)}. ${miss.text}`,
      related: [{ at: trial.at(miss.source.object, ...miss.path), message: named(miss.source.object) }],
      proposals: correctionOf(trial.at(object, ...path), wanted, miss),
    };
  }
});
