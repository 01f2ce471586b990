import { groupBy } from '../../../kube/collections';
import { compareText } from '../../../kube/object';
import type { EndpointSlice, Endpoints, Service } from '../../../kube/types';
import { named } from '../../../kube/wording';
import { podSelectorOf } from '../../../kube/workload';
import { controller } from '../../controller';
import { controlledBy } from '../../store/indexes';
import type { Objects } from '../../store/store';

type Subset = NonNullable<Endpoints['subsets']>[number];

/** A Service's pods in the older form, which the cluster does not store while the Service has a selector. */
export function subsetsOf(store: Objects, service: Service): Endpoints['subsets'] {
  const all = controlledBy(store, 'EndpointSlice', service);
  const subsets = [...groupBy(all, ({ ports }) => JSON.stringify(ports)).values()]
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
  return subsets.length > 0 ? subsets : undefined;
}

function addressesIn(slices: readonly EndpointSlice[], areReady: boolean): Subset['addresses'] {
  const addresses = slices
    .flatMap(({ endpoints = [] }) => endpoints)
    .filter(({ conditions }) => (conditions?.ready === false ? !areReady && !conditions.terminating : areReady))
    .map(({ addresses: [ip = ''], hostname, nodeName, targetRef }) => ({ ip, hostname, nodeName, targetRef }))
    .sort((a, b) => compareText(a.ip, b.ip));
  return addresses.length > 0 ? addresses : undefined;
}

/** A Service that loses its selector keeps its last Endpoints, which from then on count as written by hand. */
export const endpointsKeeper = controller(
  'endpoint-controller',
  {
    kind: 'Service',
    cares: (service, before) => before !== undefined && Boolean(podSelectorOf(before)) && !podSelectorOf(service),
  },
  (service, api) => {
    if (podSelectorOf(service)) return undefined;
    const { name, namespace, labels } = service.metadata;
    const subsets = subsetsOf(api.store, service);
    const stored = api.store.get('Endpoints', namespace, name);
    const text = `${named(service)} has lost its selector, and nothing updates these addresses any longer.`;
    const why = { reason: 'selector-removed', text, field: ['spec'] };
    if (stored) api.update({ ...stored, subsets }, why);
    else
      api.create<Endpoints>(
        { apiVersion: 'v1', kind: 'Endpoints', metadata: { name, namespace, labels }, subsets },
        why,
        [],
      );
    return undefined;
  },
);
