import { duration, groupBy, memoize } from '../../base';
import { isArgoRollout, isKind, objectKey, refOf, type Rolling, rolloutBoundsOf } from '../../kube';
import { type Impact, impactOf } from '../impact/impact';
import { names } from '../reports/phrases';
import { rolledIn, strategyIn } from '../workloads/rollouts';
import { servicesOver } from '../relations/services';
import { templateHolderOf } from '../workloads/lenders';
import { rule } from './rule';

/** By Service, the longest first. An outage that never ends has another cause than the rollout. */
const recoveredOutagesOf = memoize(({ outages }: Impact) =>
  groupBy(
    outages.filter(({ durationMs }) => durationMs !== undefined),
    ({ service }) => objectKey(service),
  ),
);

export const rolloutOutage = rule('rollout-outage', 'upgrade', function* (trial) {
  const { run } = trial;
  const rolled = rolledIn(trial);
  if (rolled.length === 0) return;
  // A snapshot has many more pods than those that can belong to these workloads.
  const namespaces = new Set(rolled.map(({ metadata }) => metadata.namespace));
  const impact = impactOf({ ...run, start: run.start.filter(({ metadata }) => namespaces.has(metadata.namespace)) });
  for (const workload of rolled) {
    const pods = impact.workloads[objectKey(refOf(workload))];
    if (!pods?.downMs || pods.readyAtStart === 0 || pods.created === 0) continue;
    // If the new pods never come up, that is the root cause. A workload that is replaced does not follow its strategy.
    if (trial.blockedIn(workload).length > 0 || trial.outcomeOf(workload)?.before?.metadata.uid !== pods.ref.uid)
      continue;
    const source = trial.sources.of(templateHolderOf(trial.store, workload));
    const down = (source ? servicesOver(trial, source) : []).flatMap((service) => {
      const [outage] = recoveredOutagesOf(impact).get(objectKey(refOf(service))) ?? [];
      return outage ? { service, ms: outage.durationMs ?? 0 } : [];
    });
    const services = down.map(({ service }) => service);
    const consequence =
      down.length > 0 ? `${names(services)} ${down.length > 1 ? 'have' : 'has'} no backend` : 'No pod is ready';
    const downMs = down.length > 0 ? Math.max(...down.map(({ ms }) => ms)) : pods.downMs;
    const { path, cause } = causeIn(workload);
    yield {
      at: path ? trial.at(workload, 'spec', ...path) : strategyIn(trial, workload),
      // A single stateful pod has no other way to be replaced.
      effect:
        isKind(workload, 'Deployment') || isArgoRollout(workload) || pods.readyAtStart > 1 ? 'harms' : 'surprises',
      message: `${consequence} during the rollout: ${cause}. That lasts ${duration(downMs)} with the start and stop times assumed.`,
      related: services.map((service) => trial.party(service)),
    };
  }
});

function causeIn(workload: Rolling): { path?: string[]; cause: string } {
  if (!isKind(workload, 'Deployment') && !isArgoRollout(workload))
    return { cause: 'a pod is stopped before its replacement starts' };
  if (workload.kind === 'Deployment' && workload.spec.strategy?.type === 'Recreate')
    return { path: ['strategy', 'type'], cause: '`Recreate` stops every old pod before it starts a new one' };
  const { unavailable } = rolloutBoundsOf(workload);
  return {
    path: ['strategy', workload.kind === 'Rollout' ? 'canary' : 'rollingUpdate', 'maxUnavailable'],
    cause: `\`maxUnavailable\` comes to ${unavailable}, which is every pod`,
  };
}
