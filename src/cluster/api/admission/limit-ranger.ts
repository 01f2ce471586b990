import { code, type FieldPath, named, own } from '../../../base';
import {
  type Container,
  containersOf,
  type core,
  type Draft,
  formatResource,
  isKind,
  type KubeObject,
  type LimitRange,
  limitsOf,
  millisOf,
  refOf,
  requestsOf,
} from '../../../kube';
import { refuse } from '../refusals';
import { newPodOf, type Plugin } from './plugin';

// Models LimitRanger, in plugin/pkg/admission/limitranger.

export const LIMIT_RANGER = 'kubernetes.io/limit-ranger';

export const applyLimitRangeDefaults: Plugin = (review) => {
  const spec = newPodOf(review)?.spec;
  if (!spec) return undefined;
  const { metadata } = review.object;
  for (const range of review.store.list('LimitRange', metadata.namespace)) {
    const items = itemsOf(range.spec, 'Container').reverse();
    const notes = [
      ...(spec.containers ?? []).flatMap((container) => defaultResources(container, items, 'container')),
      ...(spec.initContainers ?? []).flatMap((container) => defaultResources(container, items, 'init container')),
    ];
    if (notes.length > 0)
      metadata.annotations = { ...metadata.annotations, [LIMIT_RANGER]: `LimitRanger plugin set: ${notes.join('; ')}` };
  }
  return undefined;
};

/** The API server accepts a LimitRange with no limits. */
function itemsOf({ limits }: Partial<LimitRange['spec']>, type: string): core.ILimitRangeItem[] {
  return limits?.filter((item) => item.type === type) ?? [];
}

/** Sets the missing requests and limits. Returns what it set, worded for the `limit-ranger` annotation. */
function defaultResources(container: Draft<Container>, items: readonly core.ILimitRangeItem[], role: string): string[] {
  const resources = (container.resources ??= {});
  return (
    [
      ['requests', 'defaultRequest', 'request'],
      ['limits', 'default', 'limit'],
    ] as const
  ).flatMap(([field, source, word]) => {
    const added: string[] = [];
    for (const [name, amount] of items.flatMap((item) => Object.entries(item[source] ?? {}))) {
      if (own(resources[field], name) !== undefined) continue;
      resources[field] = { ...resources[field], [name]: amount };
      added.push(name);
    }
    return added.length > 0 ? [`${added.sort().join(', ')} ${word} for ${role} ${container.name ?? ''}`] : [];
  });
}

/** Something that a LimitRange bounds, with its amounts in thousandths. */
interface Bounded {
  readonly type: string;
  readonly who: string;
  readonly path: FieldPath;
  readonly request: (name: string) => number | undefined;
  readonly limit: (name: string) => number | undefined;
}

interface LimitViolation {
  readonly text: string;
  readonly path: FieldPath;
}

export const checkLimitRanges: Plugin = ({ object, old, store }) => {
  if (store.count('LimitRange') === 0 || (old && isKind(object, 'Pod'))) return undefined;
  for (const range of store.list('LimitRange', object.metadata.namespace ?? '')) {
    const violations = boundedIn(object).flatMap((bounded) =>
      itemsOf(range.spec, bounded.type).flatMap((item) => [...violationsOf(bounded, item)]),
    );
    if (!violations[0]) continue;
    return refuse(
      'limit-range',
      `${named(range)} forbids it: ${violations.map(({ text }) => text).join('; ')}.`,
      violations[0].path,
      refOf(range),
    );
  }
  return undefined;
};

function boundedIn(object: KubeObject): Bounded[] {
  const amountIn = (amounts: Record<string, string | number> | undefined) => (name: string) =>
    own(amounts, name) === undefined ? undefined : millisOf(own(amounts, name));
  if (isKind(object, 'PersistentVolumeClaim')) {
    const size = amountIn(object.spec.resources?.requests);
    return [{ type: object.kind, who: 'the claim', path: ['spec', 'resources'], request: size, limit: size }];
  }
  if (!isKind(object, 'Pod')) return [];
  const { spec } = object;
  return [
    ...containersOf(spec).map(({ container: { name, resources }, path }) => ({
      type: 'Container',
      who: `container ${code(name)}`,
      path: ['spec', ...path, 'resources'],
      request: amountIn(resources?.requests),
      limit: amountIn(resources?.limits),
    })),
    {
      type: 'Pod',
      who: 'the pod',
      path: ['spec', 'containers'],
      request: (name) => requestsOf(spec).get(name),
      limit: (name) => limitsOf(spec).get(name),
    },
  ];
}

function* violationsOf(
  { type, who, path, request, limit }: Bounded,
  item: core.ILimitRangeItem,
): Generator<LimitViolation> {
  const violation = (field: 'requests' | 'limits', name: string, rule: string): LimitViolation => {
    const amount = (field === 'requests' ? request : limit)(name);
    const noun = `${name} ${field.slice(0, -1)}`;
    const has = amount === undefined ? `no ${noun}` : `a ${noun} of ${formatResource(name, amount)}`;
    return { text: `${who} has ${has}, but ${rule}`, path: type === 'Pod' ? path : [...path, field, name] };
  };
  for (const [name, min] of Object.entries(item.min ?? {})) {
    if ((request(name) ?? -1) < millisOf(min)) yield violation('requests', name, `the least allowed is ${min}`);
    else if ((limit(name) ?? Infinity) < millisOf(min)) yield violation('limits', name, `the least allowed is ${min}`);
  }
  for (const [name, max] of Object.entries(item.max ?? {})) {
    if (type !== 'PersistentVolumeClaim' && (limit(name) ?? Infinity) > millisOf(max))
      yield violation('limits', name, `the most allowed is ${max}`);
    else if ((request(name) ?? 0) > millisOf(max)) yield violation('requests', name, `the most allowed is ${max}`);
  }
  for (const [name, ratio] of Object.entries(
    type === 'PersistentVolumeClaim' ? {} : (item.maxLimitRequestRatio ?? {}),
  )) {
    const [requested, limited] = [request(name), limit(name)];
    const rule = `the limit may be at most ${millisOf(ratio) / 1000} times the request`;
    if (!requested) yield violation('requests', name, rule);
    else if (!limited || (1000 * limited) / requested > millisOf(ratio)) yield violation('limits', name, rule);
  }
}
