import { isEmpty, isExposed, type DraftOf } from '../drafts';

const AFFINITY_SECONDS = 3 * 60 * 60;

export function defaultService(service: DraftOf<'Service'>): void {
  const spec = (service.spec ??= {});
  spec.type ??= 'ClusterIP';
  spec.sessionAffinity ??= 'None';
  if (spec.sessionAffinity === 'None') delete spec.sessionAffinityConfig;
  if (spec.sessionAffinity === 'ClientIP')
    ((spec.sessionAffinityConfig ??= {}).clientIP ??= {}).timeoutSeconds ??= AFFINITY_SECONDS;
  for (const port of spec.ports ?? []) {
    port.protocol ??= 'TCP';
    if (!port.targetPort) port.targetPort = port.port ?? 0;
  }
  if (isExposed(spec)) spec.externalTrafficPolicy ??= 'Cluster';
  if (spec.type !== 'ExternalName') spec.internalTrafficPolicy ??= 'Cluster';
  if (spec.type === 'LoadBalancer') spec.allocateLoadBalancerNodePorts ??= true;
}

export function defaultEndpoints({ subsets = [] }: DraftOf<'Endpoints'>): void {
  for (const { ports = [] } of subsets) for (const port of ports) port.protocol ??= 'TCP';
}

export function defaultEndpointSlice({ ports = [] }: DraftOf<'EndpointSlice'>): void {
  for (const port of ports) {
    port.name ??= '';
    port.protocol ??= 'TCP';
  }
}

export function defaultNetworkPolicy(policy: DraftOf<'NetworkPolicy'>): void {
  const spec = (policy.spec ??= {});
  const { ingress = [], egress = [] } = spec;
  spec.podSelector ??= {};
  if (isEmpty(spec.policyTypes)) spec.policyTypes = egress.length > 0 ? ['Ingress', 'Egress'] : ['Ingress'];
  for (const { ports = [] } of [...ingress, ...egress]) for (const port of ports) port.protocol ??= 'TCP';
}

export function defaultIngressClass({ spec }: DraftOf<'IngressClass'>): void {
  if (spec?.parameters) spec.parameters.scope ??= 'Cluster';
}
