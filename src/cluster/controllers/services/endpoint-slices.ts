import { deepEqual, list } from '../../../base';
import {
  type EndpointSlice,
  isDeleting,
  isKind,
  isReady,
  type LabelSelector,
  type Pod,
  podSelectorOf,
  type Service,
  SERVICE_NAME_LABEL,
} from '../../../kube';
import type { Api } from '../../api/controller-api';
import { controller, type Transition, watch } from '../../controller';
import type { Why } from '../../journal/journal';
import { selected, selecting } from '../../store/selection';
import type { Objects } from '../../store/store';
import { view } from '../../store/view';
import { backendOf, shouldBeInEndpoints } from './backend';
import { draftOf, type SliceDraft, syncEndpoint } from './slice-drafts';
import { MANAGED_BY, newSlice, sliceLabels, slicesOf } from './slices';

const MANAGER = 'endpointslice-controller.k8s.io';

/**
 * By version of a Service: the pods that changed since its last sync. This keeps a rollout linear. Without an entry, as
 * in a fork or after an edit of the Service, every pod is looked at.
 */
const changedPodsOf = view(
  'Service',
  () => new Map<Service, string[]>(),
  (changedPods, before) => before && changedPods.delete(before),
  () => new Map(),
);

/** Models syncService() in pkg/controller/endpointslice/endpointslice_controller.go. */
export const endpointSlices = controller(
  'endpointslice-controller',
  { kind: 'Service', wakesOn: [watch('Pod', servicesAffectedBy), watch('EndpointSlice', ownerOfDeletedSlice)] },
  (service, api) => {
    const selector = podSelectorOf(service);
    if (!selector || service.spec.type === 'ExternalName' || isDeleting(service)) return undefined;
    const drafts = slicesOf(api.store, service)
      .filter(({ metadata }) => metadata.labels?.[MANAGED_BY] === MANAGER)
      .map(draftOf);
    const uids = changedPodsOf(api.store).get(service) ?? [
      ...drafts.flatMap(({ endpoints }) => endpoints.map(({ targetRef }) => targetRef?.uid ?? '')),
      ...candidatesOf(service, selector, api.store).map(({ metadata }) => metadata.uid),
    ];
    const changes: string[] = [];
    for (const uid of [...new Set(uids)].sort()) {
      const pod = api.store.byUid(uid);
      const change = syncEndpoint(drafts, uid, backendOf(isKind(pod, 'Pod') ? pod : undefined, service, api.store));
      if (change) changes.push(change);
    }
    const text =
      changes.length > 0 ? `Pod ${list(changes, 'and', 3)}.` : 'It lists the pods that the Service captures.';
    write(drafts, service, api, { reason: 'backends', text, field: ['spec', 'selector'] });
    changedPodsOf(api.store).set(service, []);
    return undefined;
  },
);

const endpointPods = view(
  'Pod',
  () => ({ count: 0 }),
  (total, before, after) => (total.count += Number(shouldBeInEndpoints(after)) - Number(shouldBeInEndpoints(before))),
  (shared) => ({ ...shared }),
);

/** In a first install no pod has an address yet, and the index of labels need not be built. */
function candidatesOf({ metadata }: Service, selector: LabelSelector, store: Objects): Pod[] {
  return endpointPods(store).count > 0 ? selected(store, 'Pod', metadata.namespace, selector) : [];
}

/** Models GetServicesToUpdateOnPodChange() in staging/src/k8s.io/endpointslice/util/controller_utils.go. */
function servicesAffectedBy({ object, before, after }: Transition<Pod>, store: Objects): Service[] | undefined {
  const was = shouldBeInEndpoints(before) ? before : undefined;
  const is = shouldBeInEndpoints(after) ? after : undefined;
  const isRelabelled = was?.metadata.labels !== is?.metadata.labels;
  if (was === is || (was && is && !isRelabelled && isReady(was) === isReady(is) && isDeleting(was) === isDeleting(is)))
    return undefined;
  const services = is ? selecting(store, 'Service', is.metadata) : [];
  if (was && isRelabelled) services.push(...selecting(store, 'Service', was.metadata));
  for (const service of services) changedPodsOf(store).get(service)?.push(object.metadata.uid);
  return services;
}

function ownerOfDeletedSlice(
  { object: { metadata }, after }: Transition<EndpointSlice>,
  store: Objects,
): Service[] | undefined {
  const service = after
    ? undefined
    : store.get('Service', metadata.namespace, metadata.labels?.[SERVICE_NAME_LABEL] ?? '');
  if (service) changedPodsOf(store).delete(service);
  return service && [service];
}

/**
 * A Service with no backend keeps one empty slice.
 * Models finalize() in staging/src/k8s.io/endpointslice/reconciler.go.
 */
function write(drafts: readonly SliceDraft[], service: Service, api: Api, why: Why): void {
  const labels = sliceLabels(service, MANAGER);
  if (service.spec.clusterIP === 'None') labels['service.kubernetes.io/headless'] = '';
  const filled = drafts.filter(({ endpoints }) => endpoints.length > 0);
  const kept = filled.length > 0 ? filled : [{ slice: drafts[0]?.slice, ports: [], endpoints: [] }];
  for (const draft of kept) {
    const { slice, ports, endpoints } = draft;
    if (!slice) api.create(newSlice(service, labels, ports, endpoints), why, []);
    else if (!deepEqual(labels, slice.metadata.labels))
      api.update({ ...slice, metadata: { ...slice.metadata, labels }, ports, endpoints }, why);
    else if (!deepEqual(draftOf(slice), draft)) api.update({ ...slice, ports, endpoints }, why);
  }
  for (const { slice } of drafts) if (slice && !kept.some((draft) => draft.slice === slice)) api.delete(slice, why);
}
