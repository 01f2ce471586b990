import { count, named, own } from '../../base';
import { controllerOf } from '../../kube';
import { servicesOver } from '../relations/services';
import { names } from '../reports/phrases';
import { HASH_LABELS } from '../workloads/rollouts';
import { rule } from './rule';

export const orphansKeepRunning = rule('orphans-keep-running', 'upgrade', function* (trial) {
  for (const orphan of trial.store.list('ReplicaSet')) {
    if (controllerOf(orphan)) continue;
    const { name, namespace, labels } = orphan.metadata;
    const [kind, hashLabel = ''] = Object.entries(HASH_LABELS).find(([, label]) => own(labels, label)) ?? [];
    const suffix = `-${own(labels, hashLabel) ?? ''}`;
    const { replicas = 0 } = orphan.spec;
    if (!kind || replicas === 0 || !name.endsWith(suffix)) continue;
    const successor = trial.store.get(kind, namespace, name.slice(0, -suffix.length));
    const source = trial.sources.of(orphan);
    if (!successor || !source || !trial.outcomeOf(successor)) continue;
    const services = servicesOver(trial, source);
    yield {
      at: trial.at(successor, 'spec', 'selector'),
      effect: 'harms',
      message: `The old version keeps running${services.length > 0 ? `, also behind ${names(services)}` : ''}: ${named(orphan)}, with ${count(replicas, 'pod')}, was orphaned, and this selector does not match it. Delete it by hand.`,
    };
  }
});
