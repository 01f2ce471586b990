import type { Run } from '../../src/kubectl';
import { apply } from '../support/play';

const API_VERSIONS: Record<string, string> = { Job: 'batch/v1', ReplicationController: 'v1' };

export function template(app: string, pod = {}, image = `${app}:1`) {
  return { metadata: { labels: { app } }, spec: { containers: [{ name: 'main', image }], ...pod } };
}

/** A workload whose pods have the label `app: NAME` and the image `NAME:1`. */
export function workload(kind: string, name: string, spec = {}, pod = {}) {
  const labels = { app: name };
  const shape =
    kind === 'Job'
      ? { template: template(name, { restartPolicy: 'Never', ...pod }) }
      : {
          template: template(name, pod),
          selector: kind === 'ReplicationController' ? labels : { matchLabels: labels },
        };
  return { apiVersion: API_VERSIONS[kind] ?? 'apps/v1', kind, metadata: { name }, spec: { ...shape, ...spec } };
}

export function cronJob(name: string, spec: object) {
  const jobTemplate = { spec: workload('Job', name).spec };
  return { apiVersion: 'batch/v1', kind: 'CronJob', metadata: { name }, spec: { jobTemplate, ...spec } };
}

export function autoscaler(name: string, target: string, minReplicas: number, maxReplicas: number) {
  const spec = {
    scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: target },
    minReplicas,
    maxReplicas,
  };
  return { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler', metadata: { name }, spec };
}

export const applying = (...objects: object[]) =>
  apply(objects.map((object) => JSON.stringify(object)).join('\n---\n'));

/** The creations of a kind, with their time in seconds. */
export function created({ steps, startMs }: Run, kind: string) {
  return steps
    .flatMap((step) => step.changes)
    .filter(({ type, object }) => type === 'ADDED' && object.kind === kind)
    .map(({ object, atMs, why }) => ({ object, name: object.metadata.name, at: (atMs - startMs) / 1000, why }));
}

export function waitsOf({ final }: Run, kind: string) {
  return final.store.list(kind).flatMap((object) => final.waitsOf(object));
}

export function incidentsOf({ steps }: Run, reason: string) {
  return steps
    .flatMap((step) => step.notes)
    .flatMap((note) => (note.type === 'incident' && note.incident.reason === reason ? note.incident : []));
}
