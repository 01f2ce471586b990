import { code, type FieldPath, list, named, own } from '../../../base';
import {
  byName,
  containersOf,
  formatResource,
  isKind,
  type KubeObject,
  millisOf,
  type Pod,
  refOf,
  type Refusal,
  type ResourceQuota,
} from '../../../kube';
import { inScope, quotaScopesOf } from '../../quota/scopes';
import { usageKeyOf, usageOf, usedOf } from '../../quota/usage';
import type { Objects } from '../../store/store';
import { refuse } from '../refusals';
import type { Plugin } from './plugin';

// Models ResourceQuota admission, in k8s.io/apiserver/pkg/admission/plugin/resourcequota.

/** A quota on one of these requires every container to set that request or limit. */
const REQUIRED_RESOURCES = /^(?:(requests|limits)\.)?(cpu|memory)$/;

export const checkQuota: Plugin = ({ object, old, store }) => {
  if (store.count('ResourceQuota') === 0) return undefined;
  const scopes = quotaScopesOf(object);
  const quotas = store
    .list('ResourceQuota', object.metadata.namespace ?? '')
    .filter((quota) => inScope(quota, scopes))
    // An edit of a pod is charged only where it brings the pod into a scope.
    .filter((quota) => !old || !isKind(old, 'Pod') || !inScope(quota, quotaScopesOf(old)))
    .sort(byName);
  const refusals = [
    ...quotas.map((quota) => (isKind(object, 'Pod') ? checkResourcesSet(quota, object) : undefined)),
    ...quotas.map((quota) => checkHardLimits(store, quota, object, old)),
  ];
  return refusals.find((refusal) => refusal !== undefined);
};

function checkResourcesSet(quota: ResourceQuota, { spec }: Pod): Refusal | undefined {
  if (spec.resources?.requests ?? spec.resources?.limits) return undefined;
  for (const { container, path } of containersOf(spec)) {
    const missing = Object.keys(quota.spec.hard ?? {}).flatMap((name) => {
      const [, prefix, resource] = REQUIRED_RESOURCES.exec(name) ?? [];
      const field = prefix === 'limits' ? 'limits' : 'requests';
      return resource && own(container.resources?.[field], resource) === undefined
        ? [code(`${field}.${resource}`)]
        : [];
    });
    if (missing.length === 0) continue;
    const message = `${named(quota)} makes every container state ${list(missing)}, and ${code(container.name)} does not.`;
    return refuse('quota', message, ['spec', ...path, 'resources'], refOf(quota));
  }
  return undefined;
}

function checkHardLimits(
  store: Objects,
  quota: ResourceQuota,
  object: KubeObject,
  old: KubeObject | undefined,
): Refusal | undefined {
  const held = old && inScope(quota, quotaScopesOf(old)) ? usageOf(old) : undefined;
  const names = new Map(Object.keys(quota.spec.hard ?? {}).map((name) => [usageKeyOf(store, name), name]));
  const excesses = [...usageOf(object)].flatMap(([key, amount]) => {
    const name = names.get(key) ?? key;
    const hard = own(quota.spec.hard, name);
    const wanted = amount - (held?.get(key) ?? 0);
    if (hard === undefined || wanted <= 0) return [];
    const used = usedOf(store, quota, name);
    if (used + wanted <= millisOf(hard)) return [];
    return [
      {
        name,
        text: `${code(name)} needs ${formatResource(name, wanted)} more, with ${formatResource(name, used)} of ${hard} in use`,
      },
    ];
  });
  if (!excesses[0]) return undefined;
  const message = `${named(quota)} would be exceeded: ${excesses.map(({ text }) => text).join('; ')}.`;
  return refuse('quota', message, fieldChargedFor(object, excesses[0].name), refOf(quota));
}

function fieldChargedFor(object: KubeObject, name: string): FieldPath {
  if (name.endsWith('requests.storage')) return ['spec', 'resources', 'requests', 'storage'];
  if (name.startsWith('services.')) return ['spec', 'type'];
  const [, prefix, resource = ''] = /^(?:(requests|limits)\.)?(.*)$/.exec(name) ?? [];
  const field = prefix === 'limits' ? 'limits' : 'requests';
  const charged =
    isKind(object, 'Pod') &&
    containersOf(object.spec).findLast(({ container }) => own(container.resources?.[field], resource));
  return charged ? ['spec', ...charged.path, 'resources', field, resource] : ['metadata', 'name'];
}
