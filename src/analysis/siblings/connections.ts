// The objects of other sets that a set's connections pass: who it calls, who calls it, and the policies on the way.
import { groupBy, memoize } from '../../base';
import {
  isEmptySelector,
  isKind,
  type KubeObject,
  objectKey,
  type ObjectRef,
  podSelectorOf,
  podShapeOf,
} from '../../kube';
import { serviceNamesOf } from '../../network';
import { callsBy } from '../connections/calls';
import { type Catalog, decodedFormOf, type Entry, MATCHES_MAX, TOPICS, writtenFormOf } from './catalog';

const isPolicy = ({ ref }: Entry): boolean => ref.kind === 'NetworkPolicy';

export function partiesToConnections(catalog: Catalog, own: readonly Entry[]): Entry[] {
  const workloads = own.filter(({ labels }) => labels);
  const guarded = own.filter(isPolicy).flatMap((policy) => guardedBy(catalog, policy));
  const called = [...workloads, ...guarded].flatMap((entry) => servicesCalledBy(catalog, entry));
  if (catalog.under(TOPICS.ofKind('NetworkPolicy')).length === 0) return called;
  const served = guarded.flatMap(({ ref }) => catalog.watchersOf(ref).filter((each) => each.ref.kind === 'Service'));
  const callers = served
    .flatMap(({ key }) => callersIn(catalog).get(key)?.slice(0, MATCHES_MAX) ?? [])
    .map(({ entry }) => entry);
  const ends = [...workloads, ...guarded, ...callers, ...called.flatMap((service) => selectedBy(catalog, service))];
  return [...called, ...guarded, ...served, ...callers, ...ends.flatMap((entry) => policiesOn(catalog, entry))];
}

/** The Services that a workload's host names may stand for. */
export function dialledBy(catalog: Catalog, entry: Entry): ObjectRef[] {
  const object = entry.labels && decodedFormOf(entry);
  const shape = object && podShapeOf(object);
  if (!shape) return [];
  const findConfigMap = (namespace: string, name: string): KubeObject | undefined => {
    const found = catalog.under(objectKey({ kind: 'ConfigMap', namespace, name })).at(-1);
    return found && writtenFormOf(found);
  };
  return callsBy({ ...shape, object }, findConfigMap).flatMap(({ host }) => serviceNamesOf(host, entry.ref.namespace));
}

/** A name that leads nowhere may be meant for a Service with a like name, or for one in another namespace. */
function servicesCalledBy(catalog: Catalog, entry: Entry): Entry[] {
  return dialledBy(catalog, entry).flatMap((ref) => {
    const found = catalog.under(objectKey(ref));
    if (found.length > 0) return found;
    const makers = catalog.makersOf(ref);
    const namesakes = servicesByName(catalog).get(ref.name)?.slice(0, 2) ?? [];
    return makers.length > 0 ? makers : [...catalog.meantBy(ref), ...namesakes];
  });
}

const servicesByName = memoize((catalog: Catalog) =>
  groupBy(catalog.under(TOPICS.ofKind('Service')), ({ ref }) => ref.name),
);

/** By the key of a Service. */
const callersIn = memoize((catalog: Catalog) => {
  const calls = catalog.workloads.flatMap((entry) =>
    [...new Set(dialledBy(catalog, entry).map(objectKey))].map((key) => ({ entry, key })),
  );
  return groupBy(calls, ({ key }) => key);
});

export function guardedBy(catalog: Catalog, policy: Entry): Entry[] {
  const object = decodedFormOf(policy);
  const selector = isKind(object, 'NetworkPolicy') ? object.spec.podSelector : undefined;
  return selector ? catalog.selectedBy(policy.ref.namespace, selector).slice(0, MATCHES_MAX) : [];
}

export function selectedBy(catalog: Catalog, service: Entry): Entry[] {
  const object = decodedFormOf(service);
  const selector = object && podSelectorOf(object);
  return selector ? catalog.selectedBy(service.ref.namespace, selector).slice(0, MATCHES_MAX) : [];
}

const forAllPods = memoize((catalog: Catalog) => {
  const policies = catalog.under(TOPICS.ofKind('NetworkPolicy')).filter((entry) => {
    const object = decodedFormOf(entry);
    return isKind(object, 'NetworkPolicy') && isEmptySelector(object.spec.podSelector ?? {});
  });
  return groupBy(policies, ({ ref }) => ref.namespace);
});

export function policiesOn(catalog: Catalog, { ref }: Entry): Entry[] {
  return [...catalog.watchersOf(ref).filter(isPolicy), ...(forAllPods(catalog).get(ref.namespace) ?? [])];
}
