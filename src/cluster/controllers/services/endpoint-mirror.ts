import { deepEqual } from '../../../kube/json';
import type { core, discovery, EndpointSlice } from '../../../kube/types';
import { named } from '../../../kube/wording';
import { podSelectorOf } from '../../../kube/workload';
import { controller, watch } from '../../controller';
import { controlledBy } from '../../store/indexes';
import { newSlice, sliceLabels } from './slices';

const MANAGER = 'endpointslicemirroring-controller.k8s.io';

/** Turns the Endpoints that someone wrote for a Service without a selector into slices. */
export const endpointMirror = controller(
  'endpointslice-mirroring-controller',
  {
    kind: 'Endpoints',
    wakesOn: [
      watch('Service', ({ object: { metadata } }, store) => [
        store.get('Endpoints', metadata.namespace, metadata.name),
      ]),
    ],
  },
  (source, api) => {
    const { namespace, name, labels } = source.metadata;
    const service = api.store.get('Service', namespace, name);
    const isMirrored =
      service && !podSelectorOf(service) && labels?.['endpointslice.kubernetes.io/skip-mirror'] !== 'true';
    const wanted = (isMirrored ? (source.subsets ?? []) : []).map(({ ports, addresses = [], notReadyAddresses = [] }) =>
      newSlice(
        source,
        sliceLabels(source, MANAGER),
        ports?.map((port) => ({ name: '', ...port })),
        [
          ...addresses.map((address) => endpointAt(address, true)),
          ...notReadyAddresses.map((address) => endpointAt(address, false)),
        ],
      ),
    );
    const existing = controlledBy(api.store, 'EndpointSlice', source);
    const content = ({ ports, endpoints }: Partial<Pick<EndpointSlice, 'ports' | 'endpoints'>>): unknown[] => [
      ports,
      endpoints,
    ];
    if (deepEqual(existing.map(content), wanted.map(content))) return undefined;
    const why = { reason: 'mirrored', text: `It mirrors ${named(source)}.`, field: ['subsets'] };
    for (const slice of wanted) api.create(slice, why, []);
    for (const slice of existing) api.delete(slice, why);
    return undefined;
  },
);

function endpointAt({ ip, hostname, nodeName, targetRef }: core.IEndpointAddress, ready: boolean): discovery.IEndpoint {
  return { addresses: [ip], conditions: { ready }, hostname, nodeName, targetRef };
}
