// What an expression may come to, without knowing the chart's values.
import type { Chart, ChartFile } from '../chart';
import type { ValuePath } from '../value-path';
import { type Condition, type Scalar, UNDECIDED } from './condition';
import type { Output } from './output';
import type { Read, Site, Use } from './read';

export type OpenRead = Omit<Read, 'use'> & { use: Use };

/** A part of the values, or something `derived` from all of it, such as its text. */
export interface Reference {
  readonly type: 'values' | 'derived';
  readonly path: ValuePath;
  /** The read that produced it. It is brought up to date if `action` goes on to use it. */
  readonly read?: OpenRead;
  readonly action?: Site;
  /** Changing it leaves the chart's values as they are. */
  readonly isCopy?: boolean;
}

/** A map that a template made, or the one that Helm hands to it. `set` and `merge` change it in place. */
export interface Dict {
  readonly type: 'dict';
  readonly entries: Map<string, Value>;
  /** What it holds under keys that are not known. */
  others: Value;
  /** The maps that were merged into it. */
  merged: Value;
  readonly isRoot?: boolean;
}

export type Term =
  | Reference
  | Dict
  | { readonly type: 'constant'; readonly value: Scalar }
  /** Unless it `isExact`, it holds any of the items, any number of times. */
  | { readonly type: 'list'; readonly items: readonly Value[]; readonly isExact: boolean }
  /** `.Files`, or the text of any of them. */
  | { readonly type: 'files'; readonly chart: Chart }
  | { readonly type: 'file'; readonly file: ChartFile }
  | { readonly type: 'unknown' };

/** It is any one of its terms. */
export interface Value {
  readonly terms: readonly Term[];
  /** When it is not empty, if its terms do not tell. */
  readonly condition?: Condition;
  /** How it prints, if its terms do not tell. */
  readonly output?: Output;
}

const UNKNOWN_TERM: Term = { type: 'unknown' };
const UNKNOWN_OUTPUT: Output = { type: 'unknown' };
export const UNKNOWN = valueOf(UNKNOWN_TERM);
export const NOTHING = valueOf();

export function valueOf(...terms: Term[]): Value {
  return { terms };
}

export function constant(value: Scalar): Value {
  return valueOf({ type: 'constant', value });
}

export function dict(entries: Iterable<[string, Value]> = []): Dict {
  return { type: 'dict', entries: new Map(entries), others: NOTHING, merged: NOTHING };
}

export function listOf(items: readonly Value[], isExact: boolean): Value {
  return valueOf({ type: 'list', items: isExact ? items : [union(items)], isExact });
}

export function boolean(condition: Condition): Value {
  return { terms: UNKNOWN.terms, condition };
}

/** Of two terms that are alike, the later stays, since it has the later read. */
export function union(values: readonly Value[]): Value {
  const terms: Term[] = [];
  for (const value of values)
    for (const term of value.terms) {
      const alike = terms.findIndex((other) => isAlike(term, other));
      terms[alike < 0 ? terms.length : alike] = term;
    }
  return { terms };
}

function isAlike(a: Term, b: Term): boolean {
  if (a.type === 'constant') return b.type === 'constant' && a.value === b.value;
  return a === b || (isReference(a) && isReference(b) && a.type === b.type && a.path === b.path);
}

export function isReference(term: Term): term is Reference {
  return term.type === 'values' || term.type === 'derived';
}

/** All that it may be, if each is a constant. */
export function constantsOf({ terms }: Value): Scalar[] | undefined {
  const isKnown = terms.length > 0 && terms.every((term) => term.type === 'constant');
  return isKnown ? terms.map(({ value }) => value) : undefined;
}

export function onlyTerm({ terms }: Value): Term | undefined {
  return terms.length === 1 ? terms[0] : undefined;
}

export function conditionOf(value: Value): Condition {
  if (value.condition) return value.condition;
  const term = onlyTerm(value);
  if (term?.type === 'values') return { type: 'set', path: term.path };
  return term?.type === 'constant' ? { type: 'constant', holds: Boolean(term.value) } : UNDECIDED;
}

export function outputOf(value: Value): Output {
  if (value.output) return value.output;
  const term = onlyTerm(value);
  if (term?.type === 'values') return { type: 'value', path: term.path };
  return term?.type === 'constant' && term.value !== null ? { type: 'text', text: String(term.value) } : UNKNOWN_OUTPUT;
}

/** The terms that it is or holds, at any depth, apart from maps and lists. */
export function leavesOf(value: Value, entersRoot = true): readonly Term[] {
  if (value.terms.every(({ type }) => type !== 'dict' && type !== 'list')) return value.terms;
  const leaves: Term[] = [];
  const terms = new Set(value.terms);
  for (const term of terms) {
    if (term.type !== 'dict' && term.type !== 'list') leaves.push(term);
    else if (term.type === 'list' || entersRoot || !term.isRoot) {
      const parts = term.type === 'list' ? term.items : [...term.entries.values(), term.others, term.merged];
      for (const part of parts) for (const inner of part.terms) terms.add(inner);
    }
  }
  return leaves;
}
