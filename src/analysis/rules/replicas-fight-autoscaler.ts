import { valueAt } from '../../kube/json';
import { named } from '../../kube/wording';
import { isWorkload } from '../../kube/workload';
import { autoscalerOf } from '../facts/autoscalers';
import { rule } from './rule';

const PATH = ['spec', 'replicas'];

export const replicasFightAutoscaler = rule('replicas-fight-autoscaler', 'install', function* (trial) {
  for (const workload of trial.objects.filter(isWorkload)) {
    const replicas = valueAt(trial.outcomeOf(workload)?.written, PATH);
    // Zero turns an autoscaler off, on purpose.
    const autoscaler = typeof replicas === 'number' && replicas > 0 ? autoscalerOf(trial, workload) : undefined;
    if (!autoscaler || typeof replicas !== 'number') continue;
    const { minReplicas = 1, maxReplicas } = autoscaler.spec;
    if (minReplicas === replicas && maxReplicas === replicas) continue;
    const consequence =
      trial.plan.delivery.method === 'server-side'
        ? 'An apply conflicts, or with force resets the count'
        : 'Each apply resets the count';
    yield {
      at: trial.at(workload, ...PATH),
      impact: 'harms',
      message: `${consequence} to ${replicas}, whatever ${named(autoscaler)} has chosen between ${minReplicas} and ${maxReplicas}.`,
      related: [{ at: trial.at(autoscaler, 'spec', 'scaleTargetRef'), message: named(autoscaler) }],
    };
  }
});
