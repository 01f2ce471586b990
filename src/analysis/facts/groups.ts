/** Groups that are known not to be empty, in the order of their first members. */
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
