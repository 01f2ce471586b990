import { named } from '../../kube/wording';
import { isWorkload } from '../../kube/workload';
import { autoscalerOf } from '../facts/autoscalers';
import { rule } from './rule';

const PATH = ['spec', 'replicas'];

export const replicasFightAutoscaler = rule('replicas-fight-autoscaler', 'install', function* (trial) {
  for (const workload of trial.objects.filter(isWorkload)) {
    const replicas = trial.written(workload, ...PATH);
    const autoscaler = autoscalerOf(trial, workload);
    // Zero turns an autoscaler off, on purpose.
    if (!autoscaler || typeof replicas !== 'number' || replicas === 0) continue;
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
      related: [trial.party(autoscaler, 'spec', 'scaleTargetRef')],
    };
  }
});
