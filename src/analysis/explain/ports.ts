import { selecting } from '../../cluster/store/indexes';
import { valueAt } from '../../kube/json';
import { isKind } from '../../kube/object';
import { containersOf } from '../../kube/pod';
import { targetPortIn } from '../../kube/service';
import type { core, KubeObject, Service } from '../../kube/types';
import { code, named } from '../../kube/wording';
import { podSelectorOf, podShapeOf } from '../../kube/workload';
import type { PodSource } from '../facts/pod-sources';
import type { Trial } from '../facts/trial';
import { bullets, paragraphs, type Note } from './text';

export function* portNotes(trial: Trial, object: KubeObject): Iterable<Note> {
  if (isKind(object, 'Service')) {
    const selector = podSelectorOf(object);
    const sources = selector ? trial.sources.capturedBy(object.metadata.namespace, selector) : [];
    for (const [i, port] of (object.spec.ports ?? []).entries()) {
      const entry = entryOf(trial, object, port, i);
      const routes =
        sources.length > 0 ? sources.map((source) => `${entry} → ${exitOf(source, port)}`) : [`${entry} → no pod`];
      const markdown = paragraphs('**Route**', bullets(routes, String));
      for (const field of ['name', 'nodePort', 'port', 'targetPort'])
        yield { path: ['spec', 'ports', i, field], markdown };
    }
  }
  const shape = podShapeOf(object);
  if (!shape) return;
  const services = selecting(trial.store, 'Service', { namespace: object.metadata.namespace, labels: shape.labels });
  for (const { container, path } of containersOf(shape.spec)) {
    for (const [i, { containerPort, protocol }] of (container.ports ?? []).entries()) {
      const routes = services.flatMap((service) =>
        (service.spec.ports ?? []).flatMap((port, j) =>
          port.protocol === protocol && targetPortIn(shape.spec, port) === containerPort
            ? [`${entryOf(trial, service, port, j)} → ${exitOf({ ...shape, object }, port)}`]
            : [],
        ),
      );
      const markdown =
        routes.length > 0
          ? paragraphs('**Route**', bullets(routes, String))
          : 'No Service of this apply leads to this port.';
      for (const field of ['name', 'containerPort'])
        yield { path: [...shape.path, 'spec', ...path, 'ports', i, field], markdown };
    }
  }
}

function entryOf(
  trial: Trial,
  service: Service,
  { port, nodePort, protocol }: core.IServicePort,
  index: number,
): string {
  const isChosen =
    !trial.outcomeOf(service) ||
    valueAt(trial.outcomeOf(service)?.written, ['spec', 'ports', index, 'nodePort']) !== undefined;
  return [
    service.spec.type === 'LoadBalancer' && `load balancer port ${port}`,
    nodePort !== undefined && (isChosen ? `node port ${nodePort}` : 'a node port that the cluster picks'),
    `${named(service)} port ${port}${protocol === 'TCP' ? '' : `/${protocol ?? ''}`}`,
  ]
    .filter(Boolean)
    .join(' → ');
}

function exitOf({ object, spec }: PodSource, port: core.IServicePort): string {
  const target = targetPortIn(spec, port);
  if (target === undefined) return `nowhere: ${named(object)} has no port named ${code(port.targetPort ?? '')}`;
  const listener = containersOf(spec).find(({ container }) =>
    container.ports?.some(({ containerPort }) => containerPort === target),
  );
  return listener
    ? `port ${target} of container ${code(listener.container.name)} in ${named(object)}`
    : `port ${target} of ${named(object)}, which no container declares`;
}
