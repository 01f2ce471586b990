import { selecting } from '../../cluster/store/indexes';
import { isKind } from '../../kube/object';
import { rolloutBoundsOf } from '../../kube/rollout';
import { duration, list, named } from '../../kube/wording';
import { outagesOf } from '../facts/outages';
import { isRolledBy, isRolling, peaksOf, type Rolling } from '../facts/rollouts';
import { rule } from './rule';

export const rolloutOutage = rule('rollout-outage', 'upgrade', function* (trial) {
  for (const workload of trial.objects.filter(isRolling).filter((each) => isRolledBy(trial, each))) {
    const peaks = peaksOf(trial.run).get(workload.metadata.uid);
    if (!peaks || peaks.downMs === 0 || peaks.created === 0) continue;
    const { namespace } = workload.metadata;
    const services = selecting(trial.store, 'Service', { namespace, labels: workload.spec.template.metadata?.labels });
    const starved = services.filter((service) => outagesOf(trial).some((outage) => outage.service === service));
    const { path, cause } = causeIn(workload);
    const length = trial.blocked.some(({ root }) => root === workload)
      ? 'until it is mended'
      : `for about ${duration(peaks.downMs)}`;
    yield {
      at: trial.at(workload, 'spec', ...path),
      // A single stateful pod has no other way to be replaced.
      impact: isKind(workload, 'Deployment') || peaks.readyAtStart > 1 ? 'harms' : 'surprises',
      message: `${starved.length > 0 ? `${list(starved.map(named), 'and', 2)} ${starved.length > 1 ? 'have' : 'has'} no backend` : 'No pod is ready'} ${length} during the rollout: ${cause}.`,
      related: starved.map((service) => ({ at: trial.at(service, 'metadata', 'name'), message: named(service) })),
    };
  }
});

function causeIn(workload: Rolling): { path: string[]; cause: string } {
  if (!isKind(workload, 'Deployment'))
    return { path: ['updateStrategy'], cause: 'a pod is stopped before its replacement starts' };
  if (workload.spec.strategy?.type === 'Recreate')
    return { path: ['strategy', 'type'], cause: '`Recreate` stops every old pod before it starts a new one' };
  const { unavailable } = rolloutBoundsOf(workload);
  return {
    path: ['strategy', 'rollingUpdate', 'maxUnavailable'],
    cause: `\`maxUnavailable\` comes to ${unavailable}, which is every pod`,
  };
}
