import { slicesOf } from '../../cluster/controllers/services/slices';
import { selecting } from '../../cluster/store/indexes';
import { refOf } from '../../kube/object';
import { declaredPortsOf } from '../../kube/service';
import type { Service } from '../../kube/types';
import { named } from '../../kube/wording';
import { podSelectorOf } from '../../kube/workload';
import { identifying } from '../facts/near-selector';
import type { PodSource } from '../facts/pod-sources';
import type { Trial } from '../facts/trial';
import { rule } from './rule';

export const serviceWithoutSelector = rule('service-without-selector', 'install', function* (trial) {
  for (const service of trial.all('Service')) {
    if (podSelectorOf(service) || service.spec.type === 'ExternalName' || !service.spec.ports) continue;
    const endpoints = { ...refOf(service), kind: 'Endpoints', uid: undefined };
    if (slicesOf(trial.store, service).length > 0 || trial.wasRefused(endpoints) || trial.find(endpoints)) continue;
    // Someone else may write its endpoints, unless there are pods that it was plainly meant for.
    const meant = likelyBackend(trial, service);
    if (!meant && !trial.cluster.knowledge.knowsAll('EndpointSlice', service.metadata.namespace)) continue;
    const at = trial.at(service, 'spec', 'selector');
    const value = meant && identifying(meant);
    yield {
      at,
      impact: 'harms',
      message: `Gets no traffic: it has no selector, and nothing writes its endpoints.${meant ? ` It does not capture the pods of ${named(meant.object)}.` : ''}`,
      related: meant && [
        { at: trial.at(meant.object, ...meant.path, 'metadata', 'labels'), message: named(meant.object) },
      ],
      proposals: meant &&
        at &&
        value && [
          {
            title: `Select the pods of ${meant.object.kind} ${meant.object.metadata.name}`,
            edits: [{ action: 'set', at, value }],
          },
        ],
    };
  }
});

function likelyBackend(
  { sources, store }: Trial,
  { metadata: { name, namespace }, spec }: Service,
): PodSource | undefined {
  const unserved = sources.all.filter(
    ({ object, labels }) =>
      object.metadata.namespace === namespace && selecting(store, 'Service', { namespace, labels }).length === 0,
  );
  const listens = (source: PodSource): boolean =>
    declaredPortsOf(source.spec).some((port) =>
      spec.ports?.some(({ targetPort }) => targetPort === port.containerPort || targetPort === port.name),
    );
  return (
    unserved.find(({ object }) => name === object.metadata.name || name.startsWith(`${object.metadata.name}-s`)) ??
    unserved.find(listens)
  );
}
