import { type FieldPath, own, setOwn } from '../../base';
import {
  type core,
  type Labels,
  type LabelSelector,
  matches,
  NAMESPACE_NAME_LABEL,
  type Pod,
  PREFERRED,
  REQUIRED,
  termsOf,
} from '../../kube';
import type { Objects } from '../store/store';

/** One pod affinity or anti-affinity term, as it holds for the pod that carries it. */
export interface AffinityTerm {
  readonly selector: LabelSelector;
  readonly namespaces: readonly string[];
  readonly namespaceSelector: LabelSelector | undefined;
  readonly topologyKey: string;
  readonly required: boolean;
  /** Positive for affinity, negative for anti-affinity. */
  readonly weight: number;
  readonly path: FieldPath;
}

const NO_PODS: LabelSelector = { matchExpressions: [{ key: '', operator: 'In', values: [] }] };

export function affinityTermsOf({ metadata, spec: { affinity } }: Pod): AffinityTerm[] {
  if (!affinity) return [];
  return (['podAffinity', 'podAntiAffinity'] as const).flatMap((side) => {
    const termOf = (term: core.IPodAffinityTerm, weight: number, list: string, i: number): AffinityTerm => ({
      selector: selectorOf(term),
      namespaces: term.namespaces?.length ? term.namespaces : term.namespaceSelector ? [] : [metadata.namespace ?? ''],
      namespaceSelector: term.namespaceSelector,
      topologyKey: term.topologyKey,
      required: list === REQUIRED,
      weight: side === 'podAffinity' ? weight : -weight,
      path: ['spec', 'affinity', side, list, i],
    });
    return [
      ...(affinity[side]?.[REQUIRED] ?? []).map((term, i) => termOf(term, 1, REQUIRED, i)),
      ...(affinity[side]?.[PREFERRED] ?? []).map((each, i) => termOf(each.podAffinityTerm, each.weight, PREFERRED, i)),
    ];
  });
}

export function selectorOf({ labelSelector }: { labelSelector?: LabelSelector }): LabelSelector {
  return allOf([labelSelector ?? NO_PODS]);
}

/** The conjunction of selectors, with as much as possible in `matchLabels`, where an index can use it. */
export function allOf(selectors: readonly LabelSelector[]): LabelSelector {
  const matchLabels: Labels = {};
  const matchExpressions = selectors.flatMap(termsOf).filter(({ key, operator, values = [] }) => {
    const value = operator === 'In' && values.length === 1 ? values[0] : undefined;
    if (value === undefined || (own(matchLabels, key) ?? value) !== value) return true;
    setOwn(matchLabels, key, value);
    return false;
  });
  return { matchLabels, matchExpressions };
}

export function coversNamespace(
  { namespaces, namespaceSelector }: AffinityTerm,
  name: string,
  store: Objects,
): boolean {
  if (namespaces.includes(name)) return true;
  const labels = store.get('Namespace', undefined, name)?.metadata.labels ?? { [NAMESPACE_NAME_LABEL]: name };
  return matches(namespaceSelector, labels);
}

export function termMatches(term: AffinityTerm, { metadata }: Pod, store: Objects): boolean {
  return matches(term.selector, metadata.labels) && coversNamespace(term, metadata.namespace ?? '', store);
}
