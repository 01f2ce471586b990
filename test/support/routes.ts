// The ways in to the workload `stock` of `served`. Each builder takes fields as YAML in flow style.
import { object } from './manifests';

export const GATEWAY_API = 'gateway.networking.k8s.io/v1';
export const WEB = 'name: web, port: 80, protocol: HTTP';
export const FROM_ALL = 'allowedRoutes: { namespaces: { from: All } }';

export const gateway = (listeners: string | string[] = WEB, metadata?: string, name = 'front-door') =>
  object(
    GATEWAY_API,
    'Gateway',
    name,
    `spec: { gatewayClassName: any, listeners: [${[listeners]
      .flat()
      .map((each) => `{ ${each} }`)
      .join(', ')}] }`,
    metadata,
  );

export function route(
  parent = 'name: front-door',
  { kind = 'HTTPRoute', name = 'stock', hostnames = '', backend = 'name: stock, port: 80', metadata = '' } = {},
) {
  const rules = `rules: [{ backendRefs: [{ ${backend} }] }]`;
  const spec = `spec: { parentRefs: [{ ${parent} }], ${hostnames && `hostnames: [${hostnames}], `}${rules} }`;
  return object(GATEWAY_API, kind, name, spec, metadata);
}

export const grant = (from: string, to: string, metadata: string) =>
  object(
    'gateway.networking.k8s.io/v1beta1',
    'ReferenceGrant',
    'routes',
    `spec: { from: [{ group: gateway.networking.k8s.io, ${from} }], to: [{ group: "", ${to} }] }`,
    metadata,
  );

export const INGRESS = object(
  'networking.k8s.io/v1',
  'Ingress',
  'stock',
  'spec: { defaultBackend: { service: { name: stock, port: { number: 80 } } } }',
);

export const istio = (kind: string, name: string, spec: string, metadata?: string) =>
  object('networking.istio.io/v1', kind, name, `spec: { ${spec} }`, metadata);

export const virtualService = (destination = 'host: stock', more = 'hosts: [stock]') =>
  istio('VirtualService', 'stock', `${more}, http: [{ route: [{ destination: { ${destination} } }] }]`);

export const webhook = (service = 'name: stock, port: 80', resource = 'configmaps', more = '') =>
  object(
    'admissionregistration.k8s.io/v1',
    'ValidatingWebhookConfiguration',
    'checks',
    `webhooks:
  - name: checks.example.test
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: { service: { namespace: default, ${service} } }
    rules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: ["${resource}"] }]
    ${more}`,
  );

export const monitor = (kind: 'Service' | 'Pod', labels: string, ports: string[], more = '', metadata?: string) =>
  object(
    'monitoring.coreos.com/v1',
    `${kind}Monitor`,
    'stock',
    `spec:
  selector: { matchLabels: { ${labels} } }
  ${kind === 'Pod' ? 'podMetricsEndpoints' : 'endpoints'}: [${ports.map((port) => `{ port: ${port} }`).join(', ')}]
  ${more}`,
    metadata,
  );

/** Gives the Service of `served` the label `metrics: stock`. */
export const labelled = (served: string) =>
  served.replace(/(kind: Service\nmetadata: \{ name: [\w-]+)/, '$1, labels: { metrics: stock }');

const version = (name: string) =>
  `{ name: ${name}, served: true, storage: ${name === 'v1'}, schema: { openAPIV3Schema: { type: object } } }`;

/** A definition with a conversion webhook. */
export const converted = (service: string, ...versions: string[]) =>
  object(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    'widgets.example.test',
    `spec:
  group: example.test
  scope: Namespaced
  names: { kind: Widget, plural: widgets }
  versions: [${versions.map(version).join(', ')}]
  conversion: { strategy: Webhook, webhook: { conversionReviewVersions: [v1], clientConfig: { service: { namespace: default, ${service} } } } }`,
  );
