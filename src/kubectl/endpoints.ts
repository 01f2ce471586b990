import { subsetsOf } from '../cluster/controllers/housekeeping/legacy-endpoints';
import { selected } from '../cluster/store/indexes';
import type { Objects } from '../cluster/store/store';
import { uuidOf } from '../kube/hash';
import { SERVICE_NAME_LABEL } from '../kube/service';
import type { EndpointSlice, Endpoints, Service } from '../kube/types';
import { podSelectorOf } from '../kube/workload';

export function slicesOf(store: Objects, { metadata }: Service): EndpointSlice[] {
  return selected(store, 'EndpointSlice', metadata.namespace, { matchLabels: { [SERVICE_NAME_LABEL]: metadata.name } });
}

/** The cluster keeps only EndpointSlices, since nothing in it reads the older form. People still ask for it. */
export function listEndpoints(store: Objects, namespace: string | undefined): Endpoints[] {
  const derived = store
    .list('Service', namespace)
    .filter((service) => podSelectorOf(service) && service.spec.type !== 'ExternalName')
    .filter(({ metadata }) => !store.get('Endpoints', metadata.namespace, metadata.name))
    .map((service) => endpointsOf(store, service));
  return [...store.list('Endpoints', namespace), ...derived];
}

function endpointsOf(store: Objects, service: Service): Endpoints {
  const { name, namespace, labels, creationTimestamp, uid } = service.metadata;
  const metadata = { name, namespace, labels, creationTimestamp, uid: uuidOf(`endpoints ${uid}`) };
  return { apiVersion: 'v1', kind: 'Endpoints', metadata, subsets: subsetsOf(store, service) };
}
