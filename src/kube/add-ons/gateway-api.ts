// After apis/ of kubernetes-sigs/gateway-api. The pods and the Service behind a Gateway are up to its implementation.
import type { AddOn, AddOnKind } from './add-on';
import { annotatedIssuersOf, issuedSecretsOf } from './cert-manager';
import { type NameField, naming } from './fields';

const GATEWAY = 'Gateway.gateway.networking.k8s.io';

const backend = (at: string): NameField => ({ use: 'backend', kind: 'Service', at });

const ROUTE: AddOnKind = {
  references: naming(
    { use: 'parent', kind: GATEWAY, at: 'spec.parentRefs.*.name' },
    backend('spec.rules.*.backendRefs.*.name'),
    // A route works without its mirror.
    { use: 'subject', kind: 'Service', at: 'spec.rules.*.filters.*.requestMirror.backendRef.name' },
    { use: 'provider', at: 'spec.rules.*.filters.*.extensionRef.name' },
  ),
};

const CERTIFICATES: NameField = {
  use: 'certificate',
  kind: 'Secret',
  at: 'spec.listeners.*.tls.certificateRefs.*.name',
};

const namedByGateway = naming(
  { use: 'provider', kind: 'GatewayClass.gateway.networking.k8s.io', at: 'spec.gatewayClassName' },
  { use: 'provider', at: 'spec.infrastructure.parametersRef.name' },
  CERTIFICATES,
);

const LISTENS: AddOnKind = { makes: (holder) => issuedSecretsOf(holder, naming(CERTIFICATES)(holder)) };

export const gatewayApi: AddOn = {
  name: 'the Gateway API',
  kinds: {
    'GatewayClass.gateway.networking.k8s.io': {
      isClusterScoped: true,
      shortNames: ['gc'],
      references: naming({ use: 'provider', at: 'spec.parametersRef.name' }),
    },
    [GATEWAY]: {
      ...LISTENS,
      shortNames: ['gtw'],
      references: (gateway) => [...namedByGateway(gateway), ...annotatedIssuersOf(gateway)],
    },
    'ListenerSet.gateway.networking.k8s.io': {
      ...LISTENS,
      shortNames: ['lset'],
      references: naming({ use: 'parent', kind: GATEWAY, at: 'spec.parentRef.name' }, CERTIFICATES),
    },
    'HTTPRoute.gateway.networking.k8s.io': ROUTE,
    'GRPCRoute.gateway.networking.k8s.io': ROUTE,
    'TLSRoute.gateway.networking.k8s.io': ROUTE,
    'TCPRoute.gateway.networking.k8s.io': { ...ROUTE, laterVersions: ['v1'] },
    'UDPRoute.gateway.networking.k8s.io': { ...ROUTE, laterVersions: ['v1'] },
    'ReferenceGrant.gateway.networking.k8s.io': {
      shortNames: ['refgrant'],
      references: naming({ use: 'subject', at: 'spec.to.*.name' }),
    },
    'BackendTLSPolicy.gateway.networking.k8s.io': {
      shortNames: ['btlspolicy'],
      references: naming(
        { use: 'subject', at: 'spec.targetRefs.*.name' },
        { use: 'credentials', at: 'spec.validation.caCertificateRefs.*.name' },
      ),
    },
    'XMesh.gateway.networking.x-k8s.io': { isClusterScoped: true, plural: 'xmeshes', shortNames: ['mesh'] },
  },
};
