// What counts as an outage, for rules, hovers and the preview alike: a Service that had ready backends, or a workload
// that had ready pods, has none for longer than an instant. One that has not come up yet has lost nothing.
import { duration, named, sum } from '../../base';
import { ARGO_ROLLOUT, objectKey, type ObjectRef, trialServicesOf } from '../../kube';
import type { Run } from '../../kubectl';
import { type BackendCount, backendsIn } from './backends';
import { type Instant, instantOf } from './steps';

interface Downtime {
  readonly start: Instant;
  /** Missing if it still lasts when the run ends. */
  readonly durationMs?: number;
}

export interface Outage extends Downtime {
  readonly service: ObjectRef;
}

/** A count of ready backends or of ready pods. Only a Service has a `state`. */
type ReadyCount = BackendCount;

/** The longest first. */
export function outagesIn(run: Run): Outage[] {
  const lengthOf = ({ durationMs = Number.MAX_VALUE }: Outage): number => durationMs;
  // A Rollout's preview Service is meant to be empty while the new pods start.
  const previews = new Set(run.final.store.list(ARGO_ROLLOUT).flatMap(trialServicesOf).map(objectKey));
  return backendsIn(run)
    .services.filter(({ service }) => !previews.has(objectKey(service)))
    .flatMap(({ service, series }) => downtimesIn(series).map((downtime) => ({ service, ...downtime })))
    .sort((a, b) => lengthOf(b) - lengthOf(a));
}

/** The total of the outages that a workload recovers from. If it never does, it is stuck or was scaled to zero. */
export function recoveredDowntimeMs(series: readonly ReadyCount[]): number {
  return sum(downtimesIn(series), ({ durationMs = 0 }) => durationMs);
}

function downtimesIn(series: readonly ReadyCount[]): Downtime[] {
  const downtimes: Downtime[] = [];
  let start: ReadyCount | undefined;
  const endAt = ({ atMs }: ReadyCount): void => {
    if (start && atMs > start.atMs) downtimes.push({ start: instantOf(start), durationMs: atMs - start.atMs });
    start = undefined;
  };
  series.forEach((sample, i) => {
    // Clients miss a Service that is deleted and created again. One that stays deleted is no longer meant to serve.
    const isDeletedForGood = sample.state === 'deleted' && i === series.length - 1;
    if (sample.ready > 0 || sample.state === 'external' || isDeletedForGood) endAt(sample);
    else if (series[i - 1]?.ready) start = sample;
  });
  return start ? [...downtimes, { start: instantOf(start) }] : downtimes;
}

/** A clause. */
export function describeOutage({ service, durationMs }: Outage): string {
  const loss = durationMs === undefined ? 'loses all its backends' : `has no backends for ${duration(durationMs)}`;
  return `${named(service)} ${loss}`;
}
