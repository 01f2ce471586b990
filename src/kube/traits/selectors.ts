import { type FieldPath, isJsonObject, memoize, valueAt } from '../../base';
import { kindOf } from '../object';
import { PREFERRED, REQUIRED } from '../placement';
import type { core, KubeObject, Labels, LabelSelector } from '../types';
import { type PodShape, podShapeOf, podTraitsOf, traitsOf } from './lookup';
import type { SelectorField, SelectorRole } from './traits';

const SELECTOR_PATH = ['spec', 'selector'];

/** The `spec.selector` of a kind that selects pods. An empty map of labels selects nothing, and so counts as none. */
export function podSelectorOf(object: KubeObject): LabelSelector | undefined {
  const trait = podTraitsOf(object).selector;
  const value: unknown = trait && valueAt(object, SELECTOR_PATH);
  if (!isSelector(value)) return undefined;
  if (!trait?.isLabelMap) return value;
  return Object.keys(value).length > 0 ? { matchLabels: value } : undefined;
}

/** The API server has checked that it has the form that its kind uses. */
function isSelector(value: unknown): value is LabelSelector & Labels {
  return isJsonObject(value);
}

export interface PodSelector extends SelectorField {
  readonly holder: KubeObject;
  /** The field that holds the map of labels: the selector itself in a Service, else its `matchLabels`. */
  readonly labelsPath: FieldPath;
}

/** Every field of an object that selects pods, in its pod template too. */
export const podSelectorsOf: (holder: KubeObject) => readonly PodSelector[] = memoize((holder) => {
  const traits = traitsOf(kindOf(holder));
  const [selector, shape] = [podSelectorOf(holder), podShapeOf(holder)];
  const own = selector && traits.selector && { role: traits.selector.role, path: SELECTOR_PATH, selector };
  const fields: SelectorField[] = [
    ...(own ? [own] : []),
    ...(traits.otherSelectors?.(holder) ?? []),
    ...(shape ? placementSelectorsOf(shape) : []),
  ];
  return fields.map((field) => {
    const isLabelMap = field === own && traits.selector?.isLabelMap;
    return {
      ...field,
      holder,
      labelsPath: field.labelsPath ?? (isLabelMap ? field.path : [...field.path, 'matchLabels']),
    };
  });
});

const AFFINITIES = [
  ['podAffinity', 'affinity'],
  ['podAntiAffinity', 'anti-affinity'],
] as const;

function placementSelectorsOf({ path: template, spec }: PodShape): SelectorField[] {
  const fields: SelectorField[] = [];
  const add = (role: SelectorRole, term: Partial<core.IPodAffinityTerm>, ...at: FieldPath): void => {
    const { labelSelector: selector, namespaces, namespaceSelector } = term;
    const path = [...template, 'spec', ...at, 'labelSelector'];
    if (selector) fields.push({ role, path, selector, namespaces, namespaceSelector });
  };
  for (const [field, role] of AFFINITIES) {
    const { [REQUIRED]: required = [], [PREFERRED]: preferred = [] } = spec.affinity?.[field] ?? {};
    for (const [i, term] of required.entries()) add(role, term, 'affinity', field, REQUIRED, i);
    for (const [i, { podAffinityTerm }] of preferred.entries())
      add(role, podAffinityTerm, 'affinity', field, PREFERRED, i, 'podAffinityTerm');
  }
  for (const [i, { labelSelector }] of (spec.topologySpreadConstraints ?? []).entries())
    add('spread', { labelSelector }, 'topologySpreadConstraints', i);
  return fields;
}
