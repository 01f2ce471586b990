interface Table<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The value under `key`, which is made and stored on first use. Works on a `Map` or a `WeakMap`. */
export function ensure<K, V>(table: Table<K, V>, key: K, make: (key: K) => NoInfer<V>): V {
  let value = table.get(key);
  if (value === undefined) table.set(key, (value = make(key)));
  return value;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) ensure(groups, keyOf(item), () => []).push(item);
  return groups;
}

export function sum<T>(items: Iterable<T>, amountOf: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += amountOf(item);
  return total;
}

/** Remembers a pure function's result for as long as its immutable argument lives. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  // This does not call `ensure`, which sees every kind of table and so is slower in V8.
  return (key) => {
    let value = results.get(key);
    if (value === undefined) results.set(key, (value = compute(key)));
    return value;
  };
}

const RECENT_MAX = 10_000;

/** Remembers a pure function's results for texts or numbers, and starts afresh once it holds too many. */
export function memoizeRecent<K extends string | number, V>(compute: (key: K) => V): (key: K) => V {
  const results = new Map<K, V>();
  return (key) => {
    let value = results.get(key);
    if (value !== undefined) return value;
    if (results.size >= RECENT_MAX) results.clear();
    results.set(key, (value = compute(key)));
    return value;
  };
}

/** Maps the items and drops each `undefined`. `flatMap` does the same at several times the cost. */
export function mapDefined<T, V>(items: readonly T[], pick: (item: T, i: number) => V | undefined): V[] {
  const found: V[] = [];
  items.forEach((item, i) => {
    const value = pick(item, i);
    if (value !== undefined) found.push(value);
  });
  return found;
}

/** A copy of the list, or undefined if it is empty, as the API server leaves out empty lists. */
export function unlessEmpty<T>(items: readonly T[] | undefined): T[] | undefined {
  return items?.length ? [...items] : undefined;
}

/** The item of a list that has exactly one. */
export function onlyOf<T>(items: readonly T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

/** Like `groupBy`, but as arrays whose type says that they are not empty, in the order of their first members. */
export function groupsOf<T>(items: Iterable<T>, keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups = new Map<unknown, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

export function firstOfEach<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  return groupsOf(items, keyOf).map(([first]) => first);
}

/** Binary search: how many leading items pass a test that, once it fails, fails for all that follow. */
export function countWhile<T>(items: readonly T[], passes: (item: T, index: number) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const item = items[middle];
    if (item !== undefined && passes(item, middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The items of an immutable list, for one that is searched many times. */
export const asSet = memoize((items: readonly string[]): ReadonlySet<string> => new Set(items));
