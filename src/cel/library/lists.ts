import { A, BOOL, type CelType, DOUBLE, DURATION, DYN, INT, listOf, UINT } from '../checker/types';
import type { Budget } from '../values/budget';
import { compare, contains, equals, quantify } from '../values/compare';
import { duration } from '../values/time';
import {
  ArrayList,
  Duration,
  Failure,
  int,
  ListValue,
  noOverload,
  type Result,
  RuntimeError,
  Uint,
  uint,
  type Value,
} from '../values/values';
import { ORDERED } from './operators';
import { func, method, type Overload, since } from './overload';

function withItems(list: ListValue, budget: Budget, use: (items: Value[]) => Result): Result {
  budget.spend(list.size);
  const items = list.items();
  return items instanceof Failure ? items : use(items);
}

const areOrdered = (items: readonly Value[]): boolean =>
  items.every((item) => compare(items[0] ?? null, item) !== undefined);

/** A method of each list whose items have an order. */
function ofOrdered(name: string, resultOf: (item: CelType) => CelType, use: (items: Value[]) => Result): Overload[] {
  return ORDERED.map((type) =>
    method(name, [listOf(type)], resultOf(type), (list, budget) =>
      withItems(list, budget, (items) => (areOrdered(items) ? use(items) : noOverload(name))),
    ),
  );
}

/** Models k8s.io/apiserver/pkg/cel/library/lists.go. */
export function lists(): Overload[] {
  const extreme = (name: string, sign: number): Overload[] =>
    ofOrdered(
      name,
      (type) => type,
      (items) => {
        if (items.length === 0) return new RuntimeError(`\`${name}\` was given an empty list`);
        return items.reduce((best, item) => (compare(item, best) === sign ? item : best));
      },
    );
  const zeros: [CelType, Value][] = [
    [INT, 0n],
    [UINT, new Uint(0n)],
    [DOUBLE, 0],
    [DURATION, new Duration(0n)],
  ];
  return [
    ...ofOrdered(
      'isSorted',
      () => BOOL,
      (items) => items.every((item, i) => compare(items[i - 1] ?? item, item) !== 1),
    ),
    ...extreme('min', -1),
    ...extreme('max', 1),
    ...zeros.map(([type, zero]) =>
      method('sum', [listOf(type)], type, (list, budget) =>
        withItems(list, budget, ([first = zero, ...others]) => others.reduce<Result>(add, first)),
      ),
    ),
    method('indexOf', [listOf(A), A], INT, (list, item, budget) => indexOf(list, item, 1, budget)),
    method('lastIndexOf', [listOf(A), A], INT, (list, item, budget) => indexOf(list, item, -1, budget)),
    ...since(38, [
      method('includes', [DYN, DYN], BOOL, (holder, item, budget) =>
        holder instanceof ListValue ? contains(holder, item, budget) : equals(holder, item, budget),
      ),
    ]),
  ];
}

function add(a: Result, b: Value): Result {
  if (typeof a === 'bigint' && typeof b === 'bigint') return int(a + b);
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  if (a instanceof Uint && b instanceof Uint) return uint(a.key + b.key);
  if (a instanceof Duration && b instanceof Duration) return duration(a.key + b.key);
  return a instanceof Failure ? a : noOverload('sum');
}

function indexOf(list: ListValue, item: Value, step: 1 | -1, budget: Budget): Result {
  for (let index = step > 0 ? 0 : list.size - 1; index >= 0 && index < list.size; index += step) {
    const isEqual = equals(list.at(index), item, budget);
    if (isEqual !== false) return isEqual === true ? BigInt(index) : isEqual;
  }
  return -1n;
}

/** Models cel-go's ext/sets.go. */
export function sets(): Overload[] {
  const list = listOf(A);
  const holdsAll = (a: ListValue, b: ListValue, budget: Budget): boolean | Failure =>
    quantify(false, b.size, (i) => contains(a, b.at(i), budget));
  return [
    func('sets.contains', [list, list], BOOL, holdsAll),
    func('sets.equivalent', [list, list], BOOL, (a, b, budget) =>
      quantify(false, 2, (turn) => (turn === 0 ? holdsAll(a, b, budget) : holdsAll(b, a, budget))),
    ),
    func('sets.intersects', [list, list], BOOL, (a, b, budget) =>
      quantify(true, a.size, (i) => contains(b, a.at(i), budget)),
    ),
  ];
}

/** Models version 3 of cel-go's ext/lists.go. Its `sortBy` is a macro. */
export function listExtensions(): Overload[] {
  const list = listOf(A);
  return [
    method('slice', [list, INT, INT], list, (whole, start, end, budget) => {
      if (start < 0n || start > end || end > whole.size) return new RuntimeError('a slice is not within its list');
      return withItems(whole, budget, (items) => new ArrayList(items.slice(Number(start), Number(end))));
    }),
    method('flatten', [listOf(list)], list, (nested, budget) => flatten(nested, 1n, budget)),
    method('flatten', [listOf(DYN), INT], listOf(DYN), flatten),
    method('reverse', [list], list, (whole, budget) => withItems(whole, budget, (all) => new ArrayList(all.reverse()))),
    method('distinct', [list], list, distinct),
    ...ofOrdered('sort', listOf, (items) => new ArrayList(items.sort((a, b) => compare(a, b) ?? 0))),
    func('lists.range', [INT], listOf(INT), (end, budget) => {
      const length = Math.max(0, Number(end));
      budget.spend(length);
      return new ArrayList(Array.from({ length }, (_, i) => BigInt(i)));
    }),
  ];
}

function flatten(list: ListValue, depth: bigint, budget: Budget): Result {
  if (depth < 0n) return new RuntimeError('`flatten` was given a negative depth');
  const flat: Value[] = [];
  const append = (nested: ListValue, levels: bigint): Failure | undefined => {
    budget.spend(nested.size);
    for (let index = 0; index < nested.size; index++) {
      const item = nested.at(index);
      if (item instanceof Failure) return item;
      const failure = item instanceof ListValue && levels > 0n ? append(item, levels - 1n) : void flat.push(item);
      if (failure) return failure;
    }
    return undefined;
  };
  return append(list, depth) ?? new ArrayList(flat);
}

function distinct(list: ListValue, budget: Budget): Result {
  return withItems(list, budget, (items) => {
    const kept: Value[] = [];
    for (const item of items) {
      const isRepeat = contains(new ArrayList(kept), item, budget);
      if (isRepeat instanceof Failure) return isRepeat;
      if (!isRepeat) kept.push(item);
    }
    return new ArrayList(kept);
  });
}

export function sortedBy(list: ListValue, keys: readonly Value[], budget: Budget): Result {
  if (!areOrdered(keys)) return noOverload('sortBy');
  return withItems(list, budget, (items) => {
    const pairs = items.map((item, i) => ({ item, key: keys[i] ?? null }));
    return new ArrayList(pairs.sort((a, b) => compare(a.key, b.key) ?? 0).map(({ item }) => item));
  });
}
