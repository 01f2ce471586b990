import { memoize } from '../../kube/collections';
import { readyIn } from '../../kube/endpoints';
import { isKind } from '../../kube/object';
import { SERVICE_NAME_LABEL } from '../../kube/service';
import type { KubeObject, Service } from '../../kube/types';
import type { Trial } from './trial';

/** A stretch in which a Service that had ready backends has none. */
export interface Outage {
  readonly service: Service;
  readonly startMs: number;
  /** Missing if it lasts. */
  endMs?: number;
}

export const outagesOf: (trial: Trial) => readonly Outage[] = memoize(({ run, store }) => {
  const keyOf = ({ metadata }: KubeObject): string =>
    `${metadata.namespace ?? ''}/${metadata.labels?.[SERVICE_NAME_LABEL] ?? ''}`;
  const ready = new Map<string, number>();
  for (const object of run.start)
    if (isKind(object, 'EndpointSlice')) ready.set(keyOf(object), (ready.get(keyOf(object)) ?? 0) + readyIn(object));

  const outages: Outage[] = [];
  const open = new Map<string, Outage>();
  for (const { type, object, before, atMs } of run.steps.flatMap(({ changes }) => changes)) {
    if (!isKind(object, 'EndpointSlice')) continue;
    const key = keyOf(object);
    const had = ready.get(key) ?? 0;
    const has =
      had + (type === 'DELETED' ? 0 : readyIn(object)) - (isKind(before, 'EndpointSlice') ? readyIn(before) : 0);
    ready.set(key, has);
    const service = store.get('Service', object.metadata.namespace, object.metadata.labels?.[SERVICE_NAME_LABEL] ?? '');
    const current = open.get(key);
    if (has > 0 && current) {
      current.endMs = atMs;
      open.delete(key);
    } else if (had > 0 && has === 0 && service) {
      const outage = { service, startMs: atMs };
      outages.push(outage);
      open.set(key, outage);
    }
  }
  return outages.filter(({ startMs, endMs }) => endMs !== startMs);
});
