import { groupBy } from '../../kube/collections';
import { count, list, named } from '../../kube/wording';
import { rule } from './rule';

export const podPreempted = rule('pod-preempted', 'both', function* (trial) {
  for (const [winner, losses] of groupBy(trial.incidents('preempted'), ({ incident }) =>
    trial.store.find(incident.by),
  )) {
    if (!winner) continue;
    const losers = [...new Set(losses.map(({ subject }) => trial.rootOf(subject)))];
    yield {
      at: trial.at(winner, 'spec', 'priorityClassName'),
      impact: 'harms',
      message: `Evicts ${count(losses.length, 'pod')} of ${list(losers.map(named), 'and', 3)} to make room: no node is free, and this priority is higher. A PodDisruptionBudget does not stop that.`,
      related: losers.map((loser) => ({ at: trial.at(loser, 'metadata', 'name'), message: named(loser) })),
    };
  }
});
