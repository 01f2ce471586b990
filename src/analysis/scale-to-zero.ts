// An autoscaler that goes down to no pods, by a metric that needs none, is written for a cluster with the HPAScaleToZero
// feature gate. A simulated cluster that lacks the gate is sent one that stops at a single pod.
import { memoize, valueAt } from '../base';
import { listAt, type Manifest, objectAt, textAt } from '../kube';
import type { SimulationInput } from './input';

export function withGateAssumed(input: SimulationInput): SimulationInput {
  if (input.exact || input.release.enables('HPAScaleToZero')) return input;
  const { manifests, earlier, upgrade, baseline } = input;
  return {
    ...input,
    manifests: allAsGated(manifests),
    earlier: allAsGated(earlier),
    ...(upgrade && { upgrade: { ...upgrade, manifests: allAsGated(upgrade.manifests) } }),
    baseline: baseline.type === 'manifests' ? { ...baseline, manifests: allAsGated(baseline.manifests) } : baseline,
  };
}

/** The same list gives the same answer, since caches are keyed by it. */
const allAsGated = memoize((all: readonly Manifest[]) => (all.some(needsGate) ? all.map(asGated) : all));

export function asGated(manifest: Manifest): Manifest {
  if (!needsGate(manifest)) return manifest;
  const { body } = manifest;
  return { ...manifest, body: { ...body, spec: { ...objectAt(body, 'spec'), minReplicas: 1 } }, scalesToZero: true };
}

function needsGate({ body }: Manifest): boolean {
  return (
    body.kind === 'HorizontalPodAutoscaler' &&
    valueAt(body, ['spec', 'minReplicas']) === 0 &&
    listAt(body, 'spec', 'metrics').some((metric) => ['Object', 'External'].includes(textAt(metric, 'type')))
  );
}
