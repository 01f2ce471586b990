import type { ClusterOptions } from '../../src/cluster/cluster';
import { play } from '../support/play';

export const deployment = (name: string, replicas = 2, spec = '') => `apiVersion: apps/v1
kind: Deployment
metadata: { name: ${name} }
spec:
  replicas: ${replicas}
  ${spec}
  selector: { matchLabels: { app: ${name} } }
  template:
    metadata: { labels: { app: ${name} } }
    spec: { containers: [{ name: main, image: '${name}:1', ports: [{ containerPort: 80 }] }] }
`;

export const configMap = (name: string, metadata = '', data = '{}') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name}, ${metadata} }\ndata: ${data}\n`;

export const documents = (...texts: string[]) => texts.join('---\n');

/** The last step of a scenario that can read `web.yaml`, a Deployment of two. */
export function last(text: string, files: Record<string, string> = {}, options: ClusterOptions = {}) {
  return play(text, { 'web.yaml': deployment('web'), ...files }, options).steps.at(-1)!;
}

/** The same, once that Deployment is running. */
export const afterWeb = (text: string) => last(`kubectl apply -f web.yaml\n${text}`);
