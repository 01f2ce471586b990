// Models generateServiceMonitorConfig() and generatePodMonitorConfig() in pkg/prometheus/promcfg.go of
// prometheus-operator/prometheus-operator. Prometheus dials the pods themselves.

import { type FieldPath, memoize, valueAt } from '../../base';
import {
  declaredPortsOf,
  EACH,
  kindOf,
  type KubeObject,
  matches,
  pathsLike,
  podSelectorsOf,
  type Reference,
  refOf,
  selectorAt,
  type SelectorField,
  type Service,
  traitsOf,
} from '../../kube';
import { backendsOf, endingIn, type Leg } from '../connection';
import { selectsNamespace } from '../selectors';
import type { Pods, World } from '../world';
import { legsThrough, legTo } from './backends';
import { PROMETHEUS_KINDS, SERVICE_MONITOR } from './kinds';
import type { Backend, InboundWorld } from './way';

/** Bounds the work for a monitor that selects everything. */
const TARGETS_MAX = 20;

export function monitorSelectorOf(monitor: KubeObject): SelectorField | undefined {
  return traitsOf(kindOf(monitor)).serviceSelector?.(monitor) ?? podSelectorsOf(monitor)[0];
}

/** Undefined if the monitor scrapes every namespace. */
export function namespacesScrapedBy(monitor: KubeObject): readonly string[] | undefined {
  const { namespaceSelector, namespaces = [monitor.metadata.namespace ?? ''] } = monitorSelectorOf(monitor) ?? {};
  return namespaceSelector ? undefined : namespaces;
}

export function endpointsOf(monitor: KubeObject): FieldPath[] {
  return pathsLike(monitor, ['spec', kindOf(monitor) === SERVICE_MONITOR ? 'endpoints' : 'podMetricsEndpoints', EACH]);
}

/** The first of these fields that an endpoint has. With none, it is for every port. */
function portOf(monitor: KubeObject, endpoint: FieldPath): Reference['port'] {
  for (const field of ['port', 'portNumber', 'targetPort']) {
    const path = [...endpoint, field];
    const value = valueAt(monitor, path);
    if (typeof value === 'number' || (typeof value === 'string' && value !== '')) return { value, path };
  }
  return undefined;
}

/** One for each endpoint, and each Service or workload that it selects. */
export function targetsOf(world: InboundWorld, monitor: KubeObject, from: Pods | undefined): Backend[] {
  const field = monitorSelectorOf(monitor);
  if (!field) return [];
  const { selector, path } = field;
  const namespaces = namespacesScrapedBy(monitor) ?? world.list('Namespace').map(({ metadata }) => metadata.name);
  const ports = endpointsOf(monitor).map((endpoint) => portOf(monitor, endpoint));
  const selected = <T>(within: (namespace: string) => readonly T[]): T[] =>
    namespaces.flatMap(within).slice(0, TARGETS_MAX);
  if (kindOf(monitor) === SERVICE_MONITOR)
    return selected((namespace) => world.servicesMatching(namespace, selector)).flatMap((service) =>
      ports.map((port) => ({
        path,
        ref: refOf(service),
        port,
        service,
        ...throughService(world, from, service, port),
      })),
    );
  return selected((namespace) => world.podsMatching(namespace, selector)).flatMap((to) =>
    ports.map((port): Backend => {
      const legs = legsToContainers(world, from, to, port);
      const target = { path, ref: refOf(to.object), port };
      return legs.length > 0 || !port ? { ...target, ...endingIn(legs) } : { ...target, ...WITHOUT_PORT };
    }),
  );
}

const WITHOUT_PORT = { lack: 'port', legs: [], answer: 'no' } as const;

function legsToContainers(world: World, from: Pods | undefined, to: Pods, port: Reference['port']): Leg[] {
  return declaredPortsOf(to.spec)
    .filter(({ name, containerPort }) => !port || port.value === name || port.value === containerPort)
    .map(({ containerPort: number }) => legTo(world, from, to, { number, protocol: 'TCP' }));
}

function throughService(
  world: World,
  from: Pods | undefined,
  service: Service,
  port: Reference['port'],
): Omit<Backend, 'path' | 'ref'> {
  if (port?.path.at(-1) !== 'port')
    return endingIn(backendsOf(world, service).flatMap((to) => legsToContainers(world, from, to, port)));
  const servicePort = service.spec.ports?.find(({ name }) => name === port.value);
  return servicePort ? { servicePort, ...endingIn(legsThrough(world, from, service, servicePort)) } : WITHOUT_PORT;
}

/** The pods of the one Prometheus that takes the monitor. */
export function scraperOf(world: World, monitor: KubeObject): Pods | undefined {
  const { namespace = '', labels } = monitor.metadata;
  const field = kindOf(monitor) === SERVICE_MONITOR ? 'serviceMonitor' : 'podMonitor';
  const [server, other] = PROMETHEUS_KINDS.flatMap((kind) => world.list(kind)).filter((each) => {
    const scope = selectorAt(each, 'spec', `${field}NamespaceSelector`);
    const isInScope = scope
      ? selectsNamespace(world, scope, namespace) === 'yes'
      : each.metadata.namespace === namespace;
    return isInScope && matches(selectorAt(each, 'spec', `${field}Selector`), labels);
  });
  return server && !other ? podsOf(server)[0] : undefined;
}

const podsOf = memoize((object: KubeObject): Pods[] => {
  const spec = { containers: [], hostNetwork: valueAt(object, ['spec', 'hostNetwork']) === true };
  const all = traitsOf(kindOf(object)).podLabels?.(object) ?? [];
  return all.map((labels) => ({ object, path: ['spec'], labels, spec }));
});
