import { timelineOf } from '../../src/analysis/timeline';
import { answer, type Questions, type Topic } from '../../src/timeline';
import { play } from '../support/play';

export const OPEN = { filter: { text: '', onlyChanged: false }, folds: { all: false, except: [] } };
export const WHOLE = { from: 0, to: 1, columns: 300 };

export function deployment(name: string, { replicas = 2, image = `${name}:1`, spec = '', container = '' } = {}) {
  return `apiVersion: apps/v1
kind: Deployment
metadata: { name: ${name} }
spec:
  replicas: ${replicas}
  selector: { matchLabels: { app: ${name} } }
  ${spec}
  template:
    metadata: { labels: { app: ${name} } }
    spec:
      containers:
        - name: main
          image: ${image}
          ${container}
`;
}

export function service(name: string, selector = `app: ${name}`) {
  return `apiVersion: v1
kind: Service
metadata: { name: ${name} }
spec: { selector: { ${selector} }, ports: [{ port: 80 }] }
`;
}

/** A Deployment that dials a Service. */
export const caller = (name: string, host: string) =>
  deployment(name, { container: `env: [{ name: API_URL, value: 'http://${host}' }]` });

/** Lets anyone in to an app's pods, on one port. */
export const policy = (name: string, app: string, port: number) => `apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: ${name} }
spec: { podSelector: { matchLabels: { app: ${app} } }, ingress: [{ ports: [{ port: ${port} }] }] }
`;

export const INGRESS = `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: shop }
spec: { defaultBackend: { service: { name: web, port: { number: 80 } } } }
`;

export const together = (...documents: string[]) => documents.join('---\n');

/** Plays a scenario and charts it. A place's label is its file and field. */
export function chart(text: string, files: Record<string, string> = {}, exact = true) {
  const charted = timelineOf(play(text, files, { exact }), {
    title: 'test',
    labelOf: ({ source, path }) => `${source} ${path.join('.')}`.trim(),
  });
  const { timeline, lookups } = charted;
  return {
    ...charted,
    summary: timeline.summary,
    ask: <T extends Topic>(topic: T, query: Questions[T]) => answer(timeline, lookups, { topic, query }).value,
    lane: (id: string) => timeline.lanes.find((lane) => lane.id === id)!,
    pods: timeline.lanes.filter(({ kind }) => kind === 'Pod'),
  };
}
