import { A, B, BOOL, INT, listOf, mapOf, optionalOf } from '../checker/types';
import type { Budget } from '../values/budget';
import {
  ArrayList,
  Duration,
  Failure,
  ListValue,
  MapValue,
  noOverload,
  Optional,
  type Result,
  RuntimeError,
  Uint,
  type Value,
} from '../values/values';
import { func, method, type Overload, since } from './overload';

/** Models optionalLib in cel-go's cel/library.go. */
export function optionals(): Overload[] {
  const [optional, list, map] = [optionalOf(A), listOf(A), mapOf(B, A)];
  return [
    func('optional.of', [A], optional, (value) => new Optional(value)),
    func('optional.ofNonZeroValue', [A], optional, (value) => new Optional(isZero(value) ? undefined : value)),
    func('optional.none', [], optional, () => new Optional()),
    method('hasValue', [optional], BOOL, ({ value }) => value !== undefined),
    method('value', [optional], A, ({ value }) =>
      value === undefined ? new RuntimeError('an optional has no value') : value,
    ),
    method('or', [optional, optional], optional),
    method('orValue', [optional, A], A),
    func('[?]', [list, INT], optional),
    func('[?]', [map, B], optional),
    ...['[]', '[?]'].flatMap((name) => [
      func(name, [optionalOf(list), INT], optional),
      func(name, [optionalOf(map), B], optional),
    ]),
    // These came with a newer cel-go, and so without the usual wait of one release.
    ...since(33, [
      method('first', [list], optional, (items) => optionalItem(items, 0)),
      method('last', [list], optional, (items) => optionalItem(items, items.size - 1)),
      func('optional.unwrap', [listOf(optional)], list, unwrap),
      method('unwrapOpt', [listOf(optional)], list, unwrap),
    ]),
  ];
}

function isZero(value: Value): boolean {
  if (value instanceof ListValue) return value.size === 0;
  if (value instanceof MapValue) return value.keys().length === 0;
  if (value instanceof Uint8Array) return value.length === 0;
  return value instanceof Uint || value instanceof Duration ? value.key === 0n : !value;
}

function optionalItem(list: ListValue, index: number): Result {
  const item = list.size > 0 ? list.at(index) : undefined;
  return item instanceof Failure ? item : new Optional(item);
}

function unwrap(list: ListValue, budget: Budget): Result {
  budget.spend(list.size);
  const items = list.items();
  if (items instanceof Failure) return items;
  if (!items.every((item) => item instanceof Optional)) return noOverload('optional.unwrap');
  return new ArrayList(items.map(({ value }) => value).filter((value) => value !== undefined));
}
