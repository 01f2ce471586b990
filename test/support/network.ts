import { env, object, service, workload } from './manifests';

export const networkPolicy = (name: string, app: string | undefined, spec: string, metadata?: string) =>
  object(
    'networking.k8s.io/v1',
    'NetworkPolicy',
    name,
    `spec:\n  podSelector: ${app ? `{ matchLabels: { app: ${app} } }` : '{}'}\n  ${spec.replaceAll('\n', '\n  ')}`,
    metadata,
  );

export const pods = (app: string) => `{ podSelector: { matchLabels: { app: ${app} } } }`;

/** A workload that listens on 8080, behind a Service on port 80. */
export const served = (name: string, metadata?: string) =>
  workload(name, { metadata, container: 'ports: [{ name: http, containerPort: 8080 }]' }) +
  service(name, `app: ${name}`, { metadata, ports: '{ name: web, port: 80, targetPort: http }' });

export const dialling = (name: string, url = 'http://stock', options = {}) =>
  workload(name, { container: env(`STOCK_URL="${url}"`), ...options });

/** Lets only this peer into `stock`. */
export const letIn = (peer = pods('till'), port = 'port: 8080', metadata?: string) =>
  networkPolicy('stock', 'stock', `ingress: [{ from: [${peer}], ports: [{ ${port} }] }]`, metadata);

export const DNS = '{ ports: [{ port: 53, protocol: UDP }] }';

export const letOut = (...rules: string[]) =>
  networkPolicy('till', 'till', `policyTypes: [Egress]\negress: [${rules.join(', ')}]`);

export const DENY_ALL = networkPolicy('deny', undefined, 'policyTypes: [Ingress]');
