import { memoize } from '../../kube/collections';
import type { core, Service } from '../../kube/types';
import { code } from '../../kube/wording';
import { podSelectorOf } from '../../kube/workload';
import type { PodSource } from './pod-sources';
import type { Trial } from './trial';

export interface Route {
  readonly service: Service;
  readonly sources: readonly PodSource[];
}

/** Each Service of the set that captures something, with what it captures. */
export const routesOf: (trial: Trial) => readonly Route[] = memoize((trial) =>
  trial.all('Service').flatMap((service) => {
    const selector = service.spec.type === 'ExternalName' ? undefined : podSelectorOf(service);
    const sources = selector ? trial.sources.capturedBy(service.metadata.namespace, selector) : [];
    return sources.length > 0 ? [{ service, sources }] : [];
  }),
);

export function describePort({ name, containerPort, protocol }: core.IContainerPort): string {
  const number = `${containerPort}${protocol === 'TCP' ? '' : `/${protocol ?? ''}`}`;
  return name ? `${code(name)} (${number})` : number;
}
