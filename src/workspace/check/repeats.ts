// What several sets find is reported for one of them. Which one can be told without playing them all.
import { ensure, memoize } from '../../base';
import type { ApplySet } from '../discovery/apply-set';

export type BySet<T> = (set: ApplySet) => readonly T[];

/**
 * Leaves an item only to the first set that has one with the same key. `rivalsOf` gives the sets in the order in which
 * they are asked, which must be the same for all items of one key. An item with no key is left to every set.
 */
export function oncePerKey<T>(
  itemsOf: BySet<T>,
  keyOf: (item: T, set: ApplySet) => string | undefined,
  rivalsOf: (item: T) => readonly (readonly ApplySet[])[],
): BySet<T> {
  const keysOf = memoize((set: ApplySet) => new Set(itemsOf(set).map((item) => keyOf(item, set))));
  const firstSets = new Map<string, ApplySet | undefined>();
  const firstWith = (key: string, item: T): ApplySet | undefined => {
    for (const rivals of rivalsOf(item)) for (const rival of rivals) if (keysOf(rival).has(key)) return rival;
    return undefined;
  };
  return memoize((set: ApplySet) =>
    itemsOf(set).filter((item) => {
      const key = keyOf(item, set);
      return key === undefined || ensure(firstSets, key, () => firstWith(key, item)) === set;
    }),
  );
}
