import { memoize } from '../../../kube/collections';
import { deepEqual } from '../../../kube/json';
import { isDeleting, isKind } from '../../../kube/object';
import { isReady } from '../../../kube/pod';
import { SERVICE_NAME_LABEL } from '../../../kube/service';
import type { discovery, EndpointSlice, Pod, Service } from '../../../kube/types';
import { code, list } from '../../../kube/wording';
import { podSelectorOf } from '../../../kube/workload';
import type { Api } from '../../api/controller-api';
import { controller, watch, type Transition } from '../../controller';
import type { Why } from '../../journal/journal';
import { selected, selecting } from '../../store/indexes';
import type { Objects } from '../../store/store';
import { view } from '../../store/view';
import { backendOf, isListable, type Backend } from './backend';
import { MANAGED_BY, newSlice, sliceLabels, slicesOf } from './slices';

const MANAGER = 'endpointslice-controller.k8s.io';
const ENDPOINTS_PER_SLICE = 100;

/**
 * By version of a Service: the pods that changed since its slices were right. Only a short cut, which
 * keeps a rollout linear: without an entry, as in a fork or after an edit, every pod is looked at.
 */
const backlogsOf = view(
  'Service',
  () => new Map<Service, string[]>(),
  (backlogs, before) => before && backlogs.delete(before),
);

export const endpointSlices = controller(
  'endpointslice-controller',
  { kind: 'Service', wakesOn: [watch('Pod', servicesAffectedBy), watch('EndpointSlice', ownerOfLostSlice)] },
  (service, api) => {
    const selector = podSelectorOf(service);
    if (!selector || service.spec.type === 'ExternalName' || isDeleting(service)) return undefined;
    const pages = slicesOf(api.store, service)
      .filter(({ metadata }) => metadata.labels?.[MANAGED_BY] === MANAGER)
      .map(pageOf);
    const uids = backlogsOf(api.store).get(service) ?? [
      ...pages.flatMap(({ endpoints }) => endpoints.map(({ targetRef }) => targetRef?.uid ?? '')),
      ...selected(api.store, 'Pod', service.metadata.namespace, selector).map(({ metadata }) => metadata.uid),
    ];
    const news: string[] = [];
    for (const uid of [...new Set(uids)].sort()) {
      const pod = api.store.byUid(uid);
      const told = place(pages, uid, backendOf(isKind(pod, 'Pod') ? pod : undefined, service, api.store));
      if (told) news.push(told);
    }
    const text = news.length > 0 ? `Pod ${list(news, 'and', 3)}.` : 'It lists the pods that the Service captures.';
    write(pages, service, api, { reason: 'backends', text, field: ['spec', 'selector'] });
    backlogsOf(api.store).set(service, []);
    return undefined;
  },
);

function servicesAffectedBy({ object, before, after }: Transition<Pod>, store: Objects): Service[] | undefined {
  const was = isListable(before) ? before : undefined;
  const is = isListable(after) ? after : undefined;
  const isRelabelled = was?.metadata.labels !== is?.metadata.labels;
  if (was === is || (was && is && !isRelabelled && isReady(was) === isReady(is) && isDeleting(was) === isDeleting(is)))
    return undefined;
  const services = is ? selecting(store, 'Service', is.metadata) : [];
  if (was && isRelabelled) services.push(...selecting(store, 'Service', was.metadata));
  for (const service of services) backlogsOf(store).get(service)?.push(object.metadata.uid);
  return services;
}

function ownerOfLostSlice(
  { object: { metadata }, after }: Transition<EndpointSlice>,
  store: Objects,
): Service[] | undefined {
  const service = after
    ? undefined
    : store.get('Service', metadata.namespace, metadata.labels?.[SERVICE_NAME_LABEL] ?? '');
  if (service) backlogsOf(store).delete(service);
  return service && [service];
}

/** A slice while it is being edited. */
interface Page {
  readonly slice: EndpointSlice | undefined;
  ports: discovery.IEndpointPort[];
  endpoints: discovery.IEndpoint[];
}

function pageOf(slice: EndpointSlice): Page {
  const { ports = [], endpoints = [] }: Partial<EndpointSlice> = slice;
  return { slice, ports, endpoints };
}

const uidsIn = memoize((endpoints: discovery.IEndpoint[]) => endpoints.map(({ targetRef }) => targetRef?.uid));

/** A large Service has many long slices that do not change, and a list of uids is quicker to search. */
function positionIn({ slice, endpoints }: Page, uid: string, isOneOfMany: boolean): number {
  return isOneOfMany && endpoints === slice?.endpoints
    ? uidsIn(endpoints).indexOf(uid)
    : endpoints.findIndex(({ targetRef }) => targetRef?.uid === uid);
}

/** Puts a pod where it belongs, or nowhere. Returns the news, if it is any. */
function place(pages: Page[], uid: string, backend: Backend | undefined): string | undefined {
  for (const page of pages) {
    const i = positionIn(page, uid, pages.length > 1);
    const listed = i < 0 ? undefined : page.endpoints[i];
    if (!listed) continue;
    if (backend && deepEqual(backend.ports, page.ports)) {
      if (deepEqual(listed.conditions, backend.endpoint.conditions)) return undefined;
      page.endpoints = page.endpoints.with(i, backend.endpoint);
      return stateOf(backend.endpoint);
    }
    page.endpoints = page.endpoints.toSpliced(i, 1);
    if (!backend) return `${code(listed.targetRef?.name ?? '')} has left`;
  }
  if (!backend) return undefined;
  const page =
    pages.find(({ ports, endpoints }) => endpoints.length < ENDPOINTS_PER_SLICE && deepEqual(ports, backend.ports)) ??
    pages.find(({ endpoints }) => endpoints.length === 0);
  if (page) [page.ports, page.endpoints] = [backend.ports, [...page.endpoints, backend.endpoint]];
  else pages.push({ slice: undefined, ports: backend.ports, endpoints: [backend.endpoint] });
  return stateOf(backend.endpoint);
}

function stateOf({ targetRef, conditions }: discovery.IEndpoint): string {
  return `${code(targetRef?.name ?? '')} is ${conditions?.terminating ? 'terminating' : conditions?.ready ? 'ready' : 'not ready'}`;
}

/** A Service with no backend keeps one empty slice. */
function write(pages: readonly Page[], service: Service, api: Api, why: Why): void {
  const labels = sliceLabels(service, MANAGER);
  if (service.spec.clusterIP === 'None') labels['service.kubernetes.io/headless'] = '';
  const filled = pages.filter(({ endpoints }) => endpoints.length > 0);
  const kept = filled.length > 0 ? filled : [{ slice: pages[0]?.slice, ports: [], endpoints: [] }];
  for (const page of kept) {
    const { slice, ports, endpoints } = page;
    if (!slice) api.create(newSlice(service, labels, ports, endpoints), why, []);
    else if (!deepEqual(labels, slice.metadata.labels))
      api.update({ ...slice, metadata: { ...slice.metadata, labels }, ports, endpoints }, why);
    else if (!deepEqual(pageOf(slice), page)) api.update({ ...slice, ports, endpoints }, why);
  }
  for (const { slice } of pages) if (slice && !kept.some((page) => page.slice === slice)) api.delete(slice, why);
}
