interface Table<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The value under `key`, made and kept on first use. Serves a `Map` or a `WeakMap`. */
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
  return (key) => ensure(results, key, compute);
}
