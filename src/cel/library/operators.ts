import {
  A,
  B,
  BOOL,
  BYTES,
  type CelType,
  DOUBLE,
  DURATION,
  INT,
  listOf,
  mapOf,
  STRING,
  TIMESTAMP,
  UINT,
} from '../checker/types';
import type { Budget } from '../values/budget';
import { compare, contains, equals } from '../values/compare';
import {
  ArrayList,
  Failure,
  fitsInt,
  int,
  type ListValue,
  noOverload,
  type Result,
  RuntimeError,
  uint,
} from '../values/values';
import { func, method, type Overload } from './overload';

// Models cel-go's common/stdlib/standard.go.

export const ORDERED: readonly CelType[] = [INT, UINT, DOUBLE, BOOL, DURATION, TIMESTAMP, STRING, BYTES];

export function operators(): Overload[] {
  const [list, map] = [listOf(A), mapOf(A, B)];
  return [
    func('&&', [BOOL, BOOL], BOOL),
    func('||', [BOOL, BOOL], BOOL),
    func('?:', [BOOL, A, A], A),
    func('[]', [list, INT], A),
    func('[]', [map, A], B),
    func('!', [BOOL], BOOL, (a) => !a),
    func('==', [A, A], BOOL, equals),
    func('!=', [A, A], BOOL, (a, b, budget) => {
      const isEqual = equals(a, b, budget);
      return isEqual instanceof Failure ? isEqual : !isEqual;
    }),
    func('in', [A, list], BOOL, (item, items, budget) => contains(items, item, budget)),
    func('in', [A, map], BOOL, (key, entries) => entries.has(key)),
    ...comparison('<', (sign) => sign < 0),
    ...comparison('<=', (sign) => sign <= 0),
    ...comparison('>', (sign) => sign > 0),
    ...comparison('>=', (sign) => sign >= 0),
    ...arithmetic(),
    func('+', [STRING, STRING], STRING, (a, b, budget) => {
      budget.spend((a.length + b.length) / 10);
      return a + b;
    }),
    func('+', [BYTES, BYTES], BYTES, (a, b, budget) => {
      budget.spend((a.length + b.length) / 10);
      return Uint8Array.from([...a, ...b]);
    }),
    func('+', [list, list], list, concatenate),
    ...[func, method].flatMap((declare) => [
      declare('size', [STRING], INT, (text) => BigInt(Array.from(text).length)),
      declare('size', [BYTES], INT, (bytes) => BigInt(bytes.length)),
      declare('size', [list], INT, (items) => BigInt(items.size)),
      declare('size', [map], INT, (entries) => BigInt(entries.keys().length)),
    ]),
  ];
}

function comparison(name: string, holds: (sign: number) => boolean): Overload[] {
  const numbers: CelType[] = [INT, UINT, DOUBLE];
  return ORDERED.flatMap((left) =>
    (numbers.includes(left) ? numbers : [left]).map((right) =>
      func(name, [left, right], BOOL, (a, b) => {
        const sign = compare(a, b);
        return sign === undefined ? noOverload(name) : holds(sign);
      }),
    ),
  );
}

function arithmetic(): Overload[] {
  const whole = (name: string, compute: (a: bigint, b: bigint) => bigint): Overload[] => {
    const checked = (a: bigint, b: bigint, box: (result: bigint) => Result): Result =>
      b === 0n && (name === '/' || name === '%') ? new RuntimeError('it divides by zero') : box(compute(a, b));
    return [
      func(name, [INT, INT], INT, (a, b) => checked(a, b, int)),
      func(name, [UINT, UINT], UINT, (a, b) => checked(a.key, b.key, uint)),
    ];
  };
  return [
    ...whole('+', (a, b) => a + b),
    ...whole('-', (a, b) => a - b),
    ...whole('*', (a, b) => a * b),
    ...whole('/', (a, b) => a / b),
    // Go's remainder overflows where its division does.
    ...whole('%', (a, b) => (b === -1n && !fitsInt(-a) ? -a : a % b)),
    func('+', [DOUBLE, DOUBLE], DOUBLE, (a, b) => a + b),
    func('-', [DOUBLE, DOUBLE], DOUBLE, (a, b) => a - b),
    func('*', [DOUBLE, DOUBLE], DOUBLE, (a, b) => a * b),
    func('/', [DOUBLE, DOUBLE], DOUBLE, (a, b) => a / b),
    func('-', [INT], INT, (a) => int(-a)),
    func('-', [DOUBLE], DOUBLE, (a) => -a),
  ];
}

/** If the left list is a set or is keyed, an item on the right takes the place of its match. */
function concatenate(left: ListValue, right: ListValue, budget: Budget): Result {
  budget.spend((left.size + right.size) / 10);
  const [a, b] = [left.items(), right.items()];
  if (a instanceof Failure) return a;
  if (b instanceof Failure) return b;
  const { identify } = left;
  const items = [...a, ...b];
  if (!identify) return new ArrayList(items);
  return new ArrayList([...new Map(items.map((item) => [identify(item), item])).values()], identify);
}
