// Nothing in the cluster reads a Service's Endpoints, so they are derived from its EndpointSlices when a client asks,
// and stored only once one writes to them.

import { groupsOf, named, unlessEmpty } from '../../base';
import {
  compareText,
  type Endpoints,
  type EndpointSlice,
  type KubeObject,
  type ObjectRef,
  podSelectorOf,
  type Service,
  type Unsaved,
} from '../../kube';
import type { State } from '../state';
import { controlledBy } from '../store/indexes';
import type { Objects } from '../store/store';
import { identify } from './identity';
import { insert } from './registry';

export function readEndpoints(state: State, ref: ObjectRef): KubeObject | undefined {
  return ref.kind === 'Endpoints' ? derived(state, unstoredFor(state.store, ref)) : undefined;
}

/** The derived Endpoints: those of the Services that have none in the store. */
export function listEndpoints(state: State, namespace: string | undefined): KubeObject[] {
  const { store } = state;
  const services = store.list('Service', namespace).map(({ metadata }) => unstoredFor(store, metadata));
  return services.flatMap((service) => derived(state, service) ?? []);
}

/** Called before a client writes under this name. */
export function storeEndpoints(state: State, ref: ObjectRef): void {
  const service = ref.kind === 'Endpoints' ? unstoredFor(state.store, ref) : undefined;
  if (!service) return;
  const why = { reason: 'backends', text: `${named(service)} has a selector, and so Endpoints.` };
  insert(state, endpointsOf(state.store, service), { agent: { actor: ENDPOINT_CONTROLLER }, why });
}

/** The Service of this name, if it has Endpoints that are not stored. */
function unstoredFor(store: Objects, { namespace, name }: Omit<ObjectRef, 'kind'>): Service | undefined {
  const service = store.get('Service', namespace, name);
  return hasManagedEndpoints(service) && !store.get('Endpoints', namespace, name) ? service : undefined;
}

/** With the uid that they will have once stored. */
function derived(state: State, service: Service | undefined): KubeObject | undefined {
  if (!service) return undefined;
  const { object } = identify(state, endpointsOf(state.store, service));
  object.metadata.creationTimestamp = service.metadata.creationTimestamp;
  return object;
}

type Subset = NonNullable<Endpoints['subsets']>[number];

export const ENDPOINT_CONTROLLER = 'endpoint-controller';

export function hasManagedEndpoints(service: Service | undefined): service is Service {
  return service !== undefined && podSelectorOf(service) !== undefined && service.spec.type !== 'ExternalName';
}

/** Models syncService() in pkg/controller/endpoint/endpoints_controller.go. */
export function endpointsOf(store: Objects, service: Service): Unsaved<Endpoints> {
  const { name, namespace } = service.metadata;
  const labels = { ...service.metadata.labels, 'endpoints.kubernetes.io/managed-by': ENDPOINT_CONTROLLER };
  return {
    apiVersion: 'v1',
    kind: 'Endpoints',
    metadata: { name, namespace, labels },
    subsets: subsetsOf(store, service),
  };
}

function subsetsOf(store: Objects, service: Service): Endpoints['subsets'] {
  const all = controlledBy(store, 'EndpointSlice', service);
  const subsets = groupsOf(all, ({ ports }) => JSON.stringify(ports))
    .map((slices) => ({
      addresses: addressesIn(slices, true),
      notReadyAddresses: addressesIn(slices, false),
      ports: slices[0].ports?.map(({ port = 0, ...rest }) => ({
        ...rest,
        port,
        name: rest.name === '' ? undefined : rest.name,
      })),
    }))
    .filter(({ addresses, notReadyAddresses }) => addresses ?? notReadyAddresses);
  return unlessEmpty(subsets);
}

function addressesIn(slices: readonly EndpointSlice[], areReady: boolean): Subset['addresses'] {
  const addresses = slices
    .flatMap(({ endpoints = [] }) => endpoints)
    .filter(({ conditions }) => (conditions?.ready === false ? !areReady && !conditions.terminating : areReady))
    .map(({ addresses: [ip = ''], hostname, nodeName, targetRef }) => ({ ip, hostname, nodeName, targetRef }))
    .sort((a, b) => compareText(a.ip, b.ip));
  return unlessEmpty(addresses);
}
