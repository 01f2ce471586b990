// The objects of other sets on the ways in to a set's pods, and on those that its own routes and monitors describe.
import { groupBy, memoize } from '../../base';
import { kindOf, type KubeObject, labelsAt, type LabelSelector, objectKey, type ObjectRef } from '../../kube';
import {
  DESTINATION_RULE,
  monitorSelectorOf,
  namespacesScrapedBy,
  needsGrant,
  PARENT_KINDS,
  POD_MONITOR,
  REFERENCE_GRANT,
  SERVICE_ENTRY,
  SERVICE_MONITOR,
  WAY_TYPES,
} from '../../network';
import { respellingsOf } from '../near-miss/labels';
import { LabelIndex } from '../relations/label-index';
import { referencesOf } from '../relations/references';
import { type Catalog, decodedFormOf, type Entry, MATCHES_MAX, referencedBy, referringFormOf, TOPICS } from './catalog';
import { guardedBy, policiesOn, selectedBy } from './connections';

/** Bounds the work for a Gateway that a whole cluster shares. */
const ROUTES_MAX = 100;

const isOfKind =
  (...kinds: readonly string[]) =>
  ({ ref }: Entry): boolean =>
    kinds.includes(ref.kind);

export function partiesToWays(catalog: Catalog, own: readonly Entry[]): Entry[] {
  const routes = own.filter(isOfKind(...PARENT_KINDS)).flatMap((parent) => waysNaming(catalog, parent, ROUTES_MAX));
  const guarded = own.filter(isOfKind('NetworkPolicy')).flatMap((policy) => guardedBy(catalog, policy));
  const workloads = [...own.filter(({ labels }) => labels), ...guarded];
  const services = workloads.flatMap(({ ref }) => catalog.watchersOf(ref).filter(isOfKind('Service')));
  const arriving = services.flatMap((service) => waysNaming(catalog, service, MATCHES_MAX));
  const scraping = guarded.length > 0 ? [...guarded, ...services].flatMap((each) => monitorsOf(catalog, each)) : [];
  return [...routes, ...arriving, ...scraping, ...own.flatMap((entry) => partiesTo(catalog, entry))];
}

function partiesTo(catalog: Catalog, entry: Entry): Entry[] {
  const { kind } = entry.ref;
  const holder = kind !== 'Service' && (WAY_TYPES.has(kind) || PARENT_KINDS.includes(kind)) && referringFormOf(entry);
  if (!holder) return [];
  const parties = [
    ...scrapedBy(catalog, holder),
    ...referencesOf(holder).flatMap((reference) => {
      const { ref, use } = reference;
      const beside = (...kinds: string[]): Entry[] =>
        [ref.namespace, entry.ref.namespace].flatMap((namespace) =>
          kinds.flatMap((each) => ofKindIn(catalog, each, namespace)),
        );
      return [
        ...(ref.kind === 'Service' || use === 'parent' ? meantBy(catalog, ref) : []),
        ...(needsGrant(holder, reference) ? beside(REFERENCE_GRANT) : []),
        ...(use === 'host' ? beside(DESTINATION_RULE, SERVICE_ENTRY) : []),
      ];
    }),
  ];
  if (catalog.under(TOPICS.ofKind('NetworkPolicy')).length === 0) return parties;
  const workloads = parties.flatMap((each) =>
    each.ref.kind === 'Service' ? selectedBy(catalog, each) : each.labels ? each : [],
  );
  return [...parties, ...workloads.flatMap((each) => policiesOn(catalog, each))];
}

const indexesOf = memoize((entries: readonly Entry[]) => ({
  byNamespace: groupBy(entries, ({ ref }) => ref.namespace),
  byName: groupBy(entries, ({ ref }) => ref.name),
}));

function ofKindIn(catalog: Catalog, kind: string, namespace = ''): readonly Entry[] {
  return (
    indexesOf(catalog.under(TOPICS.ofKind(kind)))
      .byNamespace.get(namespace)
      ?.slice(0, ROUTES_MAX) ?? []
  );
}

/** The object or, if no set has it, those with a like name or in another namespace. */
function meantBy(catalog: Catalog, ref: ObjectRef): readonly Entry[] {
  const found = catalog.under(objectKey(ref));
  if (found.length > 0) return found;
  const namesakes = indexesOf(catalog.under(TOPICS.ofKind(ref.kind))).byName.get(ref.name) ?? [];
  return [...catalog.meantBy(ref), ...namesakes.slice(0, 2)];
}

const waysByTarget = memoize((catalog: Catalog) => {
  const holders = [...WAY_TYPES.keys()].flatMap((kind) =>
    kind === 'Service' ? [] : catalog.under(TOPICS.ofKind(kind)),
  );
  const mentions = holders.flatMap((entry) =>
    [...new Set(referencedBy(entry).map(objectKey))].map((key) => ({ entry, key })),
  );
  return groupBy(mentions, ({ key }) => key);
});

function waysNaming(catalog: Catalog, { key }: Entry, most: number): Entry[] {
  return (waysByTarget(catalog).get(key) ?? []).slice(0, most).map(({ entry }) => entry);
}

const servicesIn = memoize(
  (catalog: Catalog) =>
    new LabelIndex(
      catalog
        .under(TOPICS.ofKind('Service'))
        .map((entry) => ({ entry, labels: labelsAt(entry.manifest.body, 'metadata', 'labels') })),
    ),
);

function selectedByMonitor(catalog: Catalog, monitor: KubeObject, selector: LabelSelector): Entry[] {
  const namespaces = namespacesScrapedBy(monitor);
  if (kindOf(monitor) === POD_MONITOR)
    return (
      namespaces?.flatMap((each) => catalog.selectedBy(each, selector).slice(0, MATCHES_MAX)) ??
      catalog.selectedAnywhereBy(selector)
    );
  const services = servicesIn(catalog)
    .matching(selector)
    .map(({ entry }) => entry);
  return services.filter(({ ref }) => namespaces?.includes(ref.namespace) ?? true).slice(0, MATCHES_MAX);
}

/** What a monitor selects or, if that is nothing, what it may be meant for. */
function scrapedBy(catalog: Catalog, monitor: KubeObject): Entry[] {
  const selector = WAY_TYPES.get(kindOf(monitor)) === 'monitor' ? monitorSelectorOf(monitor)?.selector : undefined;
  if (!selector) return [];
  const selected = selectedByMonitor(catalog, monitor, selector);
  if (selected.length > 0) return selected;
  const services = servicesIn(catalog);
  const respelt = respellingsOf(selector.matchLabels ?? {}, services).map(({ corrected }) => ({
    matchLabels: corrected,
  }));
  const pods = [selector, ...respelt].flatMap((each) => catalog.selectedAnywhereBy(each));
  return [
    ...[selector, ...respelt].flatMap((each) => services.matching(each, MATCHES_MAX).map(({ entry }) => entry)),
    ...pods.flatMap((each) => [each, ...catalog.watchersOf(each.ref).filter(isOfKind('Service'))]),
  ];
}

const monitorsByTarget = memoize((catalog: Catalog) => {
  const monitors = [SERVICE_MONITOR, POD_MONITOR].flatMap((kind) => catalog.under(TOPICS.ofKind(kind)));
  const pairs = monitors.flatMap((entry) => {
    const monitor = decodedFormOf(entry);
    const selector = monitor && monitorSelectorOf(monitor)?.selector;
    return selector ? selectedByMonitor(catalog, monitor, selector).map(({ key }) => ({ entry, key })) : [];
  });
  return groupBy(pairs, ({ key }) => key);
});

function monitorsOf(catalog: Catalog, { key }: Entry): Entry[] {
  return (monitorsByTarget(catalog).get(key) ?? []).slice(0, MATCHES_MAX).map(({ entry }) => entry);
}
