import { code, count } from '../../kube/wording';
import { rule } from './rule';

export const budgetBlocksDrain = rule('budget-blocks-drain', 'install', function* (trial) {
  for (const budget of trial.all('PodDisruptionBudget')) {
    const { expectedPods = 0, currentHealthy = 0, disruptionsAllowed } = budget.status ?? {};
    // Pods that are not ready have a cause of their own.
    if (expectedPods === 0 || currentHealthy < expectedPods || disruptionsAllowed !== 0) continue;
    const field = budget.spec.maxUnavailable === undefined ? 'minAvailable' : 'maxUnavailable';
    const amount = budget.spec[field];
    if (amount === undefined) continue;
    const sources = budget.spec.selector
      ? trial.sources.capturedBy(budget.metadata.namespace, budget.spec.selector)
      : [];
    yield {
      at: trial.at(budget, 'spec', field),
      impact: 'harms',
      message: `A node drain hangs: with ${count(expectedPods, 'pod')}, ${code(`${field}: ${amount}`)} lets none be evicted.`,
      related: sources.map(({ object }) => ({
        at: trial.at(object, 'spec', 'replicas'),
        message: 'The number of pods',
      })),
    };
  }
});
