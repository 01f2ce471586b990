import { memoize } from '../../base';
import { selecting } from '../../cluster';
import {
  declaredPortsOf,
  isArgoRollout,
  podSelectorOf,
  ROLLOUT_HASH_LABEL,
  type Service,
  targetPortIn,
  withEntry,
} from '../../kube';
import type { Trial } from '../trial';
import { runnerOf } from '../workloads/lenders';
import type { PodSource } from './pod-sources';

export interface Route {
  readonly service: Service;
  readonly sources: readonly PodSource[];
}

/** Bounds the work where thousands of Services all select the same thousands of workloads. */
const SOURCES_MAX = 100;

/** Each Service of the set that captures something, with what it captures. */
export const routesOf: (trial: Trial) => readonly Route[] = memoize((trial) =>
  trial
    .all('Service')
    .map((service) => ({ service, sources: sourcesBehind(trial, service) }))
    .filter(({ sources }) => sources.length > 0),
);

export function sourcesBehind({ sources }: Trial, service: Service): PodSource[] {
  const selector = service.spec.type === 'ExternalName' ? undefined : podSelectorOf(service);
  return selector ? sources.capturedBy(service.metadata.namespace, selector, SOURCES_MAX) : [];
}

export function servicesOver({ store }: Trial, { object, labels }: PodSource): Service[] {
  const { namespace } = object.metadata;
  const runner = runnerOf(store, object);
  if (!isArgoRollout(runner)) return selecting(store, 'Service', { namespace, labels });
  // A Rollout's controller ties its Services to the stable revision, or to the newest.
  const { stableRS, currentPodHash } = runner.status ?? {};
  const hashes = [stableRS, currentPodHash].filter((hash) => hash !== undefined);
  const variants = [labels, ...hashes.map((hash) => withEntry(labels, ROLLOUT_HASH_LABEL, hash))];
  return [...new Set(variants.flatMap((each) => selecting(store, 'Service', { namespace, labels: each })))];
}

/** Whether the pods declare a port that the Service leads to. */
export function listensFor(service: Service, { spec }: PodSource): boolean {
  return declaredPortsOf(spec).some(({ containerPort }) =>
    service.spec.ports?.some((port) => targetPortIn(spec, port) === containerPort),
  );
}
