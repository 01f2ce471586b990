import { VIRTUAL_SERVICE } from '../../kube';

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';
export const GATEWAY = `Gateway.${GATEWAY_GROUP}`;
export const LISTENER_SET = `ListenerSet.${GATEWAY_GROUP}`;
export const REFERENCE_GRANT = `ReferenceGrant.${GATEWAY_GROUP}`;
export const ISTIO_GATEWAY = 'Gateway.networking.istio.io';
export const DESTINATION_RULE = 'DestinationRule.networking.istio.io';
export const SERVICE_ENTRY = 'ServiceEntry.networking.istio.io';
export const SERVICE_MONITOR = 'ServiceMonitor.monitoring.coreos.com';
export const POD_MONITOR = 'PodMonitor.monitoring.coreos.com';
export const PROMETHEUS_KINDS = ['Prometheus', 'PrometheusAgent'].map((kind) => `${kind}.monitoring.coreos.com`);

/** What routes attach to. */
export const PARENT_KINDS: readonly string[] = [GATEWAY, LISTENER_SET, ISTIO_GATEWAY];

/** The kinds that decide whether a way leads anywhere, though it may not name them. */
export const DECIDING_KINDS: readonly string[] = [...PARENT_KINDS, REFERENCE_GRANT, DESTINATION_RULE, SERVICE_ENTRY];

/** `route` is one of the Gateway API, `mesh` one of Istio, and `api` what the API server calls. */
export type WayType = 'load-balancer' | 'ingress' | 'route' | 'mesh' | 'api' | 'monitor';

/** By kind id. A Service is a way in only if it has a load balancer or a node port. */
export const WAY_TYPES: ReadonlyMap<string, WayType> = new Map([
  ['Service', 'load-balancer'],
  ['Ingress', 'ingress'],
  ...['HTTP', 'GRPC', 'TLS', 'TCP', 'UDP'].map((protocol) => [`${protocol}Route.${GATEWAY_GROUP}`, 'route'] as const),
  [LISTENER_SET, 'route'],
  [VIRTUAL_SERVICE, 'mesh'],
  ['MutatingWebhookConfiguration', 'api'],
  ['ValidatingWebhookConfiguration', 'api'],
  ['APIService', 'api'],
  ['CustomResourceDefinition', 'api'],
  [SERVICE_MONITOR, 'monitor'],
  [POD_MONITOR, 'monitor'],
]);
