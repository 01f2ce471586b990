import { ensure } from '../../base';
import {
  addTo,
  builtInKind,
  groupOf,
  isFinished,
  isKind,
  type KubeObject,
  limitsOf,
  millisOf,
  type PersistentVolumeClaim,
  type Pod,
  requestsOf,
  type ResourceQuota,
  type Service,
  textAt,
} from '../../kube';
import { classNameOf } from '../api/admission/storage';
import { likelyPlural } from '../api/custom/guesses';
import { Overlay } from '../store/overlay';
import type { Objects } from '../store/store';
import { ANY_KIND, view } from '../store/view';
import { inScope, quotaScopesOf, type ScopeLabels } from './scopes';

/** By a quota's resource name, in thousandths. */
export type Usage = Map<string, number>;

const ONE = 1000;
const COUNT = 'count/';
const COUNTED_BY_PLURAL = new Set([
  'ConfigMap',
  'Secret',
  'Service',
  'ReplicationController',
  'ResourceQuota',
  'PersistentVolumeClaim',
]);
const BARE_NAMES = /^(cpu|memory|ephemeral-storage|hugepages-.*)$/;

/** What one object takes of a quota. */
export function usageOf(object: KubeObject): Usage {
  const group = groupOf(object.apiVersion);
  const plural = builtInKind(object.apiVersion, object.kind)?.plural ?? likelyPlural(object.kind);
  const usage: Usage = new Map([[`${COUNT}${plural}${group && `.${group}`}`, ONE]]);
  if (group === '' && COUNTED_BY_PLURAL.has(object.kind)) usage.set(plural, ONE);
  if (isKind(object, 'Pod')) addPod(usage, object);
  if (isKind(object, 'Service')) addService(usage, object);
  if (isKind(object, 'PersistentVolumeClaim')) addClaim(usage, object);
  return usage;
}

/** A terminating pod counts until it has stopped. Models PodUsageFunc() in pkg/quota/v1/evaluator/core/pods.go. */
function addPod(usage: Usage, pod: Pod): void {
  if (isFinished(pod)) return;
  usage.set('pods', ONE);
  for (const [name, amount] of requestsOf(pod.spec)) {
    usage.set(`requests.${name}`, amount);
    if (BARE_NAMES.test(name)) usage.set(name, amount);
  }
  for (const [name, amount] of limitsOf(pod.spec)) if (BARE_NAMES.test(name)) usage.set(`limits.${name}`, amount);
}

/** Models Usage() in pkg/quota/v1/evaluator/core/services.go. */
function addService(usage: Usage, { spec: { type, ports = [], allocateLoadBalancerNodePorts } }: Service): void {
  if (type === 'LoadBalancer') usage.set('services.loadbalancers', ONE);
  if (type !== 'LoadBalancer' && type !== 'NodePort') return;
  usage.set(
    'services.nodeports',
    ONE * ports.filter(({ nodePort }) => nodePort ?? allocateLoadBalancerNodePorts !== false).length,
  );
}

/** Models Usage() in pkg/quota/v1/evaluator/core/persistent_volume_claims.go. */
function addClaim(usage: Usage, claim: PersistentVolumeClaim): void {
  const size = millisOf(claim.spec.resources?.requests?.storage);
  const className = classNameOf(claim);
  usage.set('requests.storage', size);
  if (!className) return;
  usage.set(`${className}.storageclass.storage.k8s.io/persistentvolumeclaims`, ONE);
  usage.set(`${className}.storageclass.storage.k8s.io/requests.storage`, size);
}

type Totals = Map<string, { readonly scopeLabels: ScopeLabels; readonly usage: Usage }>;

function copyOfTotals(shared?: Totals): Totals {
  return new Map([...(shared ?? [])].map(([key, group]) => [key, { ...group, usage: new Map(group.usage) }]));
}

/** By namespace: running totals for each group of objects with the same scope labels. */
const totals = view(
  ANY_KIND,
  () => new Overlay<string, Totals>(copyOfTotals),
  (namespaces, before, after) => {
    for (const [object, sign] of [
      [before, -1],
      [after, 1],
    ] as const) {
      if (!object?.metadata.namespace) continue;
      const scopeLabels = quotaScopesOf(object);
      const groups = namespaces.edit(object.metadata.namespace);
      const { usage } = ensure(groups, JSON.stringify(scopeLabels), () => ({ scopeLabels, usage: new Map() }));
      addTo(usage, usageOf(object), sign);
    }
  },
  (shared) => shared.fork(),
);

/** The key in a `Usage` for a quota's resource name. `usageOf` has no definition at hand, and guesses a custom plural. */
export function usageKeyOf(store: Objects, name: string): string {
  const counted = name.startsWith(COUNT)
    ? store.get('CustomResourceDefinition', undefined, name.slice(COUNT.length))
    : undefined;
  if (!counted) return name;
  return `${COUNT}${likelyPlural(textAt(counted, 'spec', 'names', 'kind'))}.${textAt(counted, 'spec', 'group')}`;
}

export function usedOf(store: Objects, quota: ResourceQuota, name: string): number {
  const key = usageKeyOf(store, name);
  let used = 0;
  for (const { scopeLabels, usage } of totals(store)
    .read(quota.metadata.namespace ?? '')
    ?.values() ?? []) {
    if (inScope(quota, scopeLabels)) used += usage.get(key) ?? 0;
  }
  return used;
}
