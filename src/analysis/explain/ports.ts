import { code, named } from '../../base';
import { containersOf, type core, isKind, type KubeObject, type Service, targetPortIn } from '../../kube';
import type { PodSource } from '../relations/pod-sources';
import { servicesOver, sourcesBehind } from '../relations/services';
import type { Trial } from '../trial';
import { bullets, hoversAt, paragraphs, type FieldHover } from './text';

export function portHovers(trial: Trial, object: KubeObject): Iterable<FieldHover> {
  const source = trial.sources.of(object);
  if (source) return containerPortHovers(trial, source);
  return isKind(object, 'Service') ? servicePortHovers(trial, object) : [];
}

function* servicePortHovers(trial: Trial, service: Service): Iterable<FieldHover> {
  const sources = sourcesBehind(trial, service);
  for (const [i, port] of (service.spec.ports ?? []).entries()) {
    const exits = sources.length > 0 ? sources.map((source) => exitOf(source, port)) : ['no pod'];
    const routes = bullets(exits, (exit) => `${entryOf(trial, service, port, i)} → ${exit}`);
    yield* hoversAt(['spec', 'ports', i], ['name', 'nodePort', 'port', 'targetPort'], paragraphs('**Route**', routes));
  }
}

function* containerPortHovers(trial: Trial, source: PodSource): Iterable<FieldHover> {
  const entries = servicesOver(trial, source).flatMap((service) =>
    (service.spec.ports ?? []).map((port, index) => ({ service, port, index })),
  );
  for (const { container, path } of containersOf(source.spec)) {
    for (const [i, { containerPort, protocol = 'TCP' }] of (container.ports ?? []).entries()) {
      const routes = bullets(
        entries.filter(({ port }) => port.protocol === protocol && targetPortIn(source.spec, port) === containerPort),
        ({ service, port, index }) => `${entryOf(trial, service, port, index)} → ${exitOf(source, port)}`,
      );
      const markdown = routes ? paragraphs('**Route**', routes) : 'No Service of this apply leads to this port.';
      yield* hoversAt([...source.path, 'spec', ...path, 'ports', i], ['name', 'containerPort'], markdown);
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
    !trial.outcomeOf(service) || trial.written(service, 'spec', 'ports', index, 'nodePort') !== undefined;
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
