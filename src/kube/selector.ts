import { own } from '../base';
import { compareText } from './object';
import type { Labels, LabelSelector } from './types';

type Requirement = NonNullable<LabelSelector['matchExpressions']>[number];

/** An empty selector matches everything. A missing one matches nothing, as in the API. */
export function matches(selector: LabelSelector | undefined, labels: Labels | undefined): boolean {
  if (!selector) return false;
  return (
    hasLabels(selector.matchLabels, labels) && (selector.matchExpressions?.every((term) => meets(term, labels)) ?? true)
  );
}

/** Its `matchLabels` and `matchExpressions` alike. */
export function termsOf({ matchLabels = {}, matchExpressions = [] }: LabelSelector): Requirement[] {
  const equalities = Object.entries(matchLabels).map(([key, value]) => ({ key, operator: 'In', values: [value] }));
  return [...equalities, ...matchExpressions];
}

/** Undefined if the answer rests on a label that is not known. */
export function matchesKnown(
  selector: LabelSelector,
  labels: Labels,
  isKnown: (key: string) => boolean,
): boolean | undefined {
  const terms = termsOf(selector);
  if (terms.some((term) => isKnown(term.key) && !meets(term, labels))) return false;
  return terms.every(({ key }) => isKnown(key)) || undefined;
}

export function hasLabels(wanted: Labels | undefined, labels: Labels | undefined): boolean {
  for (const key in wanted) if (own(labels, key) !== wanted[key]) return false;
  return true;
}

// Models Requirement.Matches() in k8s.io/apimachinery/pkg/labels/selector.go.
/** `Gt` and `Lt` are for node selectors only. */
export function meets({ key, operator, values = [] }: Requirement, labels: Labels | undefined): boolean {
  const value = own(labels, key);
  switch (operator) {
    case 'In':
      return value !== undefined && values.includes(value);
    case 'NotIn':
      return value === undefined || !values.includes(value);
    case 'Exists':
      return value !== undefined;
    case 'DoesNotExist':
      return value === undefined;
    case 'Gt':
      return integer(value) > integer(values[0]);
    case 'Lt':
      return integer(value) < integer(values[0]);
    default:
      return false;
  }
}

function integer(text: string | undefined): number {
  return text !== undefined && /^[+-]?\d+$/.test(text) ? Number(text) : NaN;
}

export function isEmptySelector({ matchLabels = {}, matchExpressions = [] }: LabelSelector): boolean {
  return Object.keys(matchLabels).length === 0 && matchExpressions.length === 0;
}

/** As `kubectl get -l` takes it: `app=web,tier in (a,b)`. */
export function formatSelector({ matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  return [
    ...Object.entries(matchLabels).map(([key, value]) => ({ key, text: `${key}=${value}` })),
    ...matchExpressions.map((term) => ({ key: term.key, text: formatRequirement(term) })),
  ]
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ text }) => text)
    .join(',');
}

function formatRequirement({ key, operator, values = [] }: Requirement): string {
  if (operator === 'Exists') return key;
  if (operator === 'DoesNotExist') return `!${key}`;
  return `${key} ${operator.toLowerCase()} (${values.toSorted(compareText).join(',')})`;
}
