import { count, named, valueAt } from '../../base';
import { applierOf } from '../../delivery';
import { isWorkload } from '../../kube';
import { autoscalerOf } from '../relations/autoscalers';
import { rule } from './rule';

const PATH = ['spec', 'replicas'];

export const replicasDropped = rule('replicas-dropped', 'upgrade', function* (trial) {
  for (const workload of trial.objects.filter(isWorkload)) {
    const { before, after, written = {} } = trial.outcomeOf(workload) ?? {};
    const had = valueAt(before, PATH);
    if (typeof had !== 'number' || had <= 1 || (valueAt(after, PATH) ?? 1) !== 1) continue;
    if (typeof trial.written(workload, ...PATH) === 'number') continue;
    const autoscaler = autoscalerOf(trial, workload);
    const cause = applierOf(trial.input.delivery).replaces?.(written)
      ? '`Replace=true` has each sync drop `replicas`, which the file does not set,'
      : '`replicas` has left the file, so the apply removes it';
    yield {
      at: trial.at(workload, ...PATH),
      effect: 'harms',
      message: `Falls from ${count(had, 'pod')} to 1: ${cause} and the default takes over.${autoscaler ? ` ${named(autoscaler.object)} scales it up again only afterwards.` : ''}`,
      related: autoscaler && [trial.party(autoscaler.object, ...autoscaler.minPath)],
    };
  }
});
