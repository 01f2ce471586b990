import type { Budget } from './budget';
import {
  Duration,
  Failure,
  ListValue,
  MapValue,
  Optional,
  type Result,
  Scalar,
  Timestamp,
  Uint,
  Unknown,
  type Value,
} from './values';

function numberIn(value: Value): bigint | number | undefined {
  if (typeof value === 'bigint' || typeof value === 'number') return value;
  return value instanceof Uint ? value.key : undefined;
}

export const signOf = <T extends bigint | number | string>(a: T, b: T): number => (a < b ? -1 : a > b ? 1 : 0);

function compareSequences(a: ArrayLike<number>, b: ArrayLike<number>): number {
  for (let i = 0; i < a.length && i < b.length; i++) if (a[i] !== b[i]) return signOf(a[i] ?? 0, b[i] ?? 0);
  return signOf(a.length, b.length);
}

const codePointsOf = (text: string): number[] => Array.from(text, (character) => character.codePointAt(0) ?? 0);

/** -1, 0 or 1; or `undefined` for values that have no order. */
export function compare(a: Value, b: Value): number | undefined {
  const [x, y] = [numberIn(a), numberIn(b)];
  if (x !== undefined && y !== undefined) return Number.isNaN(x) || Number.isNaN(y) ? undefined : signOf(x, y);
  if (typeof a === 'string' && typeof b === 'string') return compareSequences(codePointsOf(a), codePointsOf(b));
  if (typeof a === 'boolean' && typeof b === 'boolean') return Number(a) - Number(b);
  if (a instanceof Uint8Array && b instanceof Uint8Array) return compareSequences(a, b);
  if (a instanceof Duration && b instanceof Duration) return signOf(a.key, b.key);
  if (a instanceof Timestamp && b instanceof Timestamp) return signOf(a.key, b.key);
  return undefined;
}

/**
 * Whether any (`decisive` is true) or all (false) of the tests hold. A decisive answer absorbs the failures of the
 * others, and an unknown outranks an error, since it may turn out to be decisive.
 */
export function quantify(decisive: boolean, count: number, test: (i: number) => boolean | Failure): boolean | Failure {
  let failure: Failure | undefined;
  for (let i = 0; i < count; i++) {
    const answer = test(i);
    if (answer === decisive) return decisive;
    if (answer instanceof Failure && (!failure || (answer instanceof Unknown && !(failure instanceof Unknown))))
      failure = answer;
  }
  return failure ?? !decisive;
}

export function equals(a: Result, b: Result, budget: Budget): boolean | Failure {
  if (a instanceof Failure) return a;
  if (b instanceof Failure) return b;
  budget.spend(typeof a === 'string' && typeof b === 'string' ? 0.1 + Math.min(a.length, b.length) / 100 : 0.1);
  if (typeof a === 'string' || typeof a === 'boolean' || a === null) return a === b;
  if (a instanceof ListValue) return b instanceof ListValue && listsEqual(a, b, budget);
  if (a instanceof MapValue) return b instanceof MapValue && mapsEqual(a, b, budget);
  if (a instanceof Optional) {
    if (!(b instanceof Optional)) return false;
    return a.value === undefined || b.value === undefined ? a.value === b.value : equals(a.value, b.value, budget);
  }
  if (a instanceof Scalar && b instanceof Scalar) return a.typeName === b.typeName && a.key === b.key;
  return compare(a, b) === 0;
}

/** As in Kubernetes, only the left list decides whether order counts. */
function listsEqual(a: ListValue, b: ListValue, budget: Budget): boolean | Failure {
  if (a.size !== b.size) return false;
  const { identify } = a;
  if (!identify) return quantify(false, a.size, (i) => equals(a.at(i), b.at(i), budget));
  const items = a.items();
  if (items instanceof Failure) return items;
  budget.spend(a.size);
  const byIdentity = new Map(items.map((item) => [identify(item), item]));
  return quantify(false, b.size, (i) => {
    const item = b.at(i);
    if (item instanceof Failure) return item;
    const match = byIdentity.get(identify(item));
    return match !== undefined && equals(match, item, budget);
  });
}

function mapsEqual(a: MapValue, b: MapValue, budget: Budget): boolean | Failure {
  const keys = a.keys();
  if (keys.length !== b.keys().length) return false;
  return quantify(false, keys.length, (i) => {
    const key = keys[i] ?? null;
    const [x, y] = [a.compared(key), b.compared(key)];
    // Kubernetes compares a field that has no schema only if both sides have it.
    if (y === undefined) return a.get(key) === undefined;
    return x !== undefined && equals(x, y, budget);
  });
}

export function contains(list: ListValue, item: Result, budget: Budget): boolean | Failure {
  return quantify(true, list.size, (i) => equals(list.at(i), item, budget));
}
