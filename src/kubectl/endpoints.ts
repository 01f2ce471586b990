import { selected } from '../cluster/store/indexes';
import type { Objects } from '../cluster/store/store';
import { groupBy } from '../kube/collections';
import { uuidOf } from '../kube/hash';
import { compareText } from '../kube/object';
import { SERVICE_NAME_LABEL } from '../kube/service';
import type { EndpointSlice, Endpoints, Service } from '../kube/types';
import { podSelectorOf } from '../kube/workload';

type Subset = NonNullable<Endpoints['subsets']>[number];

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
  const subsets = [...groupBy(slicesOf(store, service), ({ ports }) => JSON.stringify(ports)).values()]
    .map((slices) => ({
      addresses: addressesIn(slices, true),
      notReadyAddresses: addressesIn(slices, false),
      ports: slices[0]?.ports?.map(({ port = 0, ...rest }) => ({
        ...rest,
        port,
        name: rest.name === '' ? undefined : rest.name,
      })),
    }))
    .filter(({ addresses, notReadyAddresses }) => addresses ?? notReadyAddresses);
  const metadata = { name, namespace, labels, creationTimestamp, uid: uuidOf(`endpoints ${uid}`) };
  return { apiVersion: 'v1', kind: 'Endpoints', metadata, subsets: subsets.length > 0 ? subsets : undefined };
}

function addressesIn(slices: readonly EndpointSlice[], areReady: boolean): Subset['addresses'] {
  const addresses = slices
    .flatMap(({ endpoints = [] }) => endpoints)
    .filter(({ conditions }) => (conditions?.ready === false ? !areReady && !conditions.terminating : areReady))
    .map(({ addresses: [ip = ''], hostname, nodeName, targetRef }) => ({ ip, hostname, nodeName, targetRef }))
    .sort((a, b) => compareText(a.ip, b.ip));
  return addresses.length > 0 ? addresses : undefined;
}
