import { memoize, own, sum } from '../base';
import { isKind, type ObjectRef } from './object';
import { isSidecar } from './pod';
import type { Container, core, EndpointSlice, KubeObject, PodSpec } from './types';

/** On an EndpointSlice: the Service that it belongs to. */
export const SERVICE_NAME_LABEL = 'kubernetes.io/service-name';
export const NODE_PORTS = { first: 30000, last: 32767 };

/** The ports that a Service can name: those of the main containers and of native sidecars. */
export function declaredPortsOf({ containers, initContainers }: PodSpec): readonly core.IContainerPort[] {
  const main = portsIn(containers);
  return initContainers ? [...main, ...portsIn(initContainers.filter(isSidecar))] : main;
}

/** Memoized, since the pods of one template share their list of containers. */
const portsIn = memoize((containers: readonly Container[]) => containers.flatMap(({ ports = [] }) => ports));

// Models FindPort() in pkg/api/v1/pod/util.go.
/** The container port that a Service's port leads to in this pod. A number needs no declaration; a name does. */
export function targetPortIn(
  spec: PodSpec,
  { port, targetPort = port, protocol }: core.IServicePort,
): number | undefined {
  if (typeof targetPort === 'number') return targetPort;
  return declaredPortsOf(spec).find(
    (declared) => declared.name === targetPort && (declared.protocol ?? 'TCP') === protocol,
  )?.containerPort;
}

/** For an EndpointSlice: the Service that it belongs to. */
export function servedBy(object: KubeObject): ObjectRef | undefined {
  if (!isKind(object, 'EndpointSlice')) return undefined;
  const { namespace, labels } = object.metadata;
  return { kind: 'Service', namespace, name: own(labels, SERVICE_NAME_LABEL) ?? '' };
}

/** How many of a slice's endpoints take traffic. One with no `ready` condition counts as ready, as it does for kube-proxy. */
export function readyIn({ endpoints = [] }: Partial<EndpointSlice>): number {
  return sum(endpoints, ({ conditions }) => (conditions?.ready === false ? 0 : 1));
}
