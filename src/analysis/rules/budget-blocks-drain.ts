import { count, named } from '../../base';
import { selecting } from '../../cluster';
import { controllerOf, type PodDisruptionBudget, replicasOf } from '../../kube';
import { autoscalerOf, mayBeScaledAbove } from '../relations/autoscalers';
import { isBatch, type PodSource } from '../relations/pod-sources';
import { pair } from '../reports/phrases';
import type { Trial } from '../trial';
import { runnerOf } from '../workloads/lenders';
import { RELATED_MAX, rule, type Report } from './rule';

export const budgetBlocksDrain = rule('budget-blocks-drain', 'install', function* (trial) {
  for (const budget of trial.all('PodDisruptionBudget')) {
    const { selector } = budget.spec;
    const captured = selector ? trial.sources.capturedBy(budget.metadata.namespace, selector, RELATED_MAX) : [];
    // What is deleted once it has run, as a hook may be, leaves no pod for a drain to meet.
    const sources = captured.filter(({ object }) => trial.store.byUid(object.metadata.uid));
    const report = allowsNone(trial, budget, sources) ?? overlapsAnother(trial, budget, sources);
    if (report) yield report;
  }
});

function allowsNone(trial: Trial, budget: PodDisruptionBudget, sources: readonly PodSource[]): Report | undefined {
  const field = budget.spec.maxUnavailable === undefined ? 'minAvailable' : 'maxUnavailable';
  const amount = budget.spec[field];
  if (amount === undefined) return undefined;
  const setting = pair(field, String(amount));
  const cause = causeOf(trial, budget, sources, setting);
  if (!cause) return undefined;
  return {
    at: trial.at(budget, 'spec', field),
    effect: 'harms',
    message: `A node drain hangs: ${cause}`,
    related: sources.map(({ object }) => trial.party(runnerOf(trial.store, object), 'spec', 'replicas')),
  };
}

function causeOf(
  trial: Trial,
  budget: PodDisruptionBudget,
  sources: readonly PodSource[],
  setting: string,
): string | undefined {
  const { maxUnavailable, minAvailable } = budget.spec;
  // A drain leaves a DaemonSet's pods where they are, so they do not count.
  const isBare = ({ object }: PodSource): boolean => object.kind === 'Pod' && !controllerOf(object);
  const unscalable = sources.find(isBatch) ?? (sources.every(isBare) ? sources[0] : undefined);
  if (unscalable && (maxUnavailable !== undefined || typeof minAvailable === 'string'))
    return `${setting} is measured against a number of replicas, which ${named(unscalable.object)} does not have, so no eviction is allowed.`;
  const { expectedPods = 0, currentHealthy = 0, disruptionsAllowed } = budget.status ?? {};
  // Other rules report pods that are not ready.
  if (expectedPods === 0 || currentHealthy < expectedPods || disruptionsAllowed !== 0) return undefined;
  if (sources.every(({ object }) => object.kind === 'DaemonSet')) return undefined;
  if (mayHaveMorePods(trial, budget, sources)) return undefined;
  const isScaled = sources.some(({ object }) => autoscalerOf(trial, runnerOf(trial.store, object)));
  return `with ${count(expectedPods, 'pod')}${isScaled ? ', the fewest that the autoscaler keeps' : ''}, ${setting} lets none be evicted.`;
}

/** Whether the real cluster may have enough pods to spare one. More pods help only with `minAvailable`. */
function mayHaveMorePods(
  trial: Trial,
  { metadata, spec }: PodDisruptionBudget,
  sources: readonly PodSource[],
): boolean {
  if (spec.maxUnavailable !== undefined || spec.minAvailable === '100%') return false;
  return (
    sources
      .map(({ object }) => runnerOf(trial.store, object))
      .some((runner) => mayBeScaledAbove(trial, runner, replicasOf(runner).wanted)) ||
    trial.sources.capturesUnseen(metadata.namespace, spec.selector ?? {})
  );
}

function overlapsAnother(trial: Trial, budget: PodDisruptionBudget, sources: readonly PodSource[]): Report | undefined {
  for (const { object, labels } of sources) {
    const [first] = selecting(trial.store, 'PodDisruptionBudget', { namespace: budget.metadata.namespace, labels });
    if (!first || first === budget || object.kind === 'DaemonSet') continue;
    return {
      at: trial.at(budget, 'spec', 'selector'),
      effect: 'harms',
      message: `A node drain fails: ${named(first)} also covers the pods of ${named(object)}, and a pod with two budgets cannot be evicted at all.`,
      related: [trial.party(first, 'spec', 'selector')],
    };
  }
  return undefined;
}
