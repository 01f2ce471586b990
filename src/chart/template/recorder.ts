import { ensure, memoize } from '../../base';
import { ANY, type ValuePath } from '../value-path';
import type { Context, Site, Use } from './read';
import type { Key } from './syntax';
import {
  constant,
  isReference,
  leavesOf,
  onlyTerm,
  type OpenRead,
  type Reference,
  type Term,
  union,
  UNKNOWN,
  type Value,
  valueOf,
} from './value';

const USES: readonly Use[] = ['passed', 'tested', 'whole', 'printed'];
/** A path stops growing here, and counts as read whole. */
const PATH_LENGTH_MAX = 24;

/** Each path is made once, so that paths compare by identity. */
const childrenOf = memoize<ValuePath, Map<ValuePath[number], ValuePath>>(() => new Map());

/** Notes what one run of an action does with the values. */
export class Recorder {
  readonly context: Context;
  readonly action: Site;
  readonly #found: { readonly reads: OpenRead[]; readonly written: ValuePath[] };

  constructor(found: { reads: OpenRead[]; written: ValuePath[] }, context: Context, action: Site) {
    this.#found = found;
    this.context = context;
    this.action = action;
  }

  /** Notes that the action names this value, in a field chain or with a function such as `index`. */
  name(value: Value, at = this.action, keys: readonly Key[] = []): Value {
    if (!value.terms.some(({ type }) => type === 'values')) return value;
    const terms = value.terms.map((term) => {
      if (term.type !== 'values') return term;
      const differs = keys.findLastIndex(({ name }, i) => name !== term.path.at(i - keys.length));
      const read = this.#add(term.path, at, keys.slice(differs + 1));
      return { type: term.type, path: term.path, action: this.action, read, isCopy: term.isCopy };
    });
    return { terms, condition: value.condition };
  }

  test(value: Value): void {
    for (const term of value.terms) if (term.type === 'values') this.#use(term, 'tested');
  }

  /** The result of a function that may look at all of its arguments. */
  derive(values: readonly Value[], use: Use = 'whole'): Value {
    const terms = [...UNKNOWN.terms];
    for (const value of values)
      for (const term of leavesOf(value)) {
        if (term.type === 'files' || term.type === 'file') terms.push(term);
        if (isReference(term))
          terms.push({ type: 'derived', path: term.path, action: this.action, read: this.#use(term, use) });
      }
    return terms.length > 2 ? union([{ terms }]) : { terms };
  }

  /** It goes where the analysis cannot follow. A chart's root is left out, as `.Values` is followed wherever it shows. */
  escape(value: Value): void {
    this.derive([{ terms: leavesOf(value, false) }]);
  }

  write(path: ValuePath): void {
    this.#found.written.push(path);
  }

  /** What the value holds under a key. */
  child(value: Value, key: ValuePath[number], seen?: Set<Term>): Value {
    const only = onlyTerm(value);
    if (only) return this.#childOf(only, key, seen);
    const visited = seen ?? new Set();
    return union(value.terms.map((term) => this.#childOf(term, key, visited)));
  }

  #childOf(term: Term, key: ValuePath[number], seen: Set<Term> | undefined): Value {
    switch (term.type) {
      case 'values':
        if (term.path.length >= PATH_LENGTH_MAX) return this.derive([valueOf(term)]);
        return valueOf({
          type: 'values',
          path: ensure(childrenOf(term.path), key, () => [...term.path, key]),
          isCopy: term.isCopy,
        });
      case 'list':
        return (term.isExact && typeof key === 'number' ? term.items[key] : undefined) ?? union(term.items);
      case 'dict': {
        if (seen?.has(term)) return valueOf();
        const isPlain = key !== ANY && term.merged.terms.length + term.others.terms.length === 0;
        const entry = isPlain ? term.entries.get(String(key)) : undefined;
        if (entry?.terms.length) return entry;
        const merged =
          term.merged.terms.length > 0
            ? this.child(term.merged, key, (seen ?? new Set<Term>()).add(term))
            : term.merged;
        const own = key === ANY ? [...term.entries.values()] : [term.entries.get(String(key)) ?? valueOf()];
        const [first, ...rest] = [...own, term.others, merged].filter(({ terms }) => terms.length > 0);
        if (!first) return term.isRoot ? UNKNOWN : constant(null);
        return rest.length === 0 ? first : union([first, ...rest]);
      }
      case 'constant':
        return constant(null);
      case 'derived':
      case 'files':
      case 'file':
      case 'unknown':
        return valueOf(term);
    }
  }

  #use({ type, path, read, action }: Reference, use: Use): OpenRead | undefined {
    const isOwn = action === this.action;
    if (!isOwn && type === 'derived' && use !== 'printed') return undefined;
    const open = (isOwn ? read : undefined) ?? this.#add(path, this.action, []);
    if (USES.indexOf(use) > USES.indexOf(open.use)) open.use = use;
    return open;
  }

  #add(path: ValuePath, at: Site, keys: readonly Key[]): OpenRead {
    const { entry, includes, guards } = this.context;
    const read: OpenRead = { path, use: 'passed', action: this.action, at, keys, entry, includes, guards };
    this.#found.reads.push(read);
    return read;
  }
}
