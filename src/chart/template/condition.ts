// What an `if`, a `with` or a `range` tests, as a formula over the values.
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../base';
import { isExact, type ValuePath } from '../value-path';

export type Scalar = string | number | boolean | null;

export type Condition =
  | { readonly type: 'constant'; readonly holds: boolean }
  /** The value is not empty. */
  | { readonly type: 'set'; readonly path: ValuePath }
  | { readonly type: 'equals'; readonly path: ValuePath; readonly value: Scalar }
  /** `.Capabilities.APIVersions.Has`. */
  | { readonly type: 'api'; readonly name: string }
  | { readonly type: 'not'; readonly operand: Condition }
  | { readonly type: 'and' | 'or'; readonly operands: readonly Condition[]; readonly size: number }
  | { readonly type: 'unknown' };

export const UNDECIDED: Condition = { type: 'unknown' };

/** A formula with more parts counts as unknown. Variables share parts, so a short template can write a vast one. */
const SIZE_MAX = 200;

export function not(operand: Condition): Condition {
  if (operand.type === 'constant') return { type: 'constant', holds: !operand.holds };
  return operand.type === 'not' ? operand.operand : { type: 'not', operand };
}

export function joined(type: 'and' | 'or', all: readonly Condition[]): Condition {
  const neutral = type === 'and';
  const operands = all.filter((each) => each.type !== 'constant' || each.holds !== neutral);
  const decisive = operands.find((each) => each.type === 'constant');
  if (decisive || operands.length < 2) return decisive ?? operands[0] ?? { type: 'constant', holds: neutral };
  const size = operands.reduce((total, each) => total + sizeOf(each), 1);
  return size > SIZE_MAX ? UNDECIDED : { type, operands, size };
}

function sizeOf(condition: Condition): number {
  if (condition.type === 'not') return sizeOf(condition.operand);
  return 'size' in condition ? condition.size : 1;
}

/** Models IsTrue() in Go's text/template. */
export function isTruthy(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return isJsonObject(value) ? Object.keys(value).length > 0 : Boolean(value);
}

/** Undefined if the values, which are the coalesced ones, do not decide it. */
export function holds(condition: Condition, values: JsonObject): boolean | undefined {
  switch (condition.type) {
    case 'constant':
      return condition.holds;
    case 'set':
      return isExact(condition.path) ? isTruthy(valueAt(values, condition.path)) : undefined;
    case 'equals':
      return isExact(condition.path) ? (valueAt(values, condition.path) ?? null) === condition.value : undefined;
    case 'not': {
      const inner = holds(condition.operand, values);
      return inner === undefined ? undefined : !inner;
    }
    case 'and':
    case 'or': {
      const decisive = condition.type === 'or';
      const results = condition.operands.map((each) => holds(each, values));
      if (results.includes(decisive)) return decisive;
      return results.includes(undefined) ? undefined : !decisive;
    }
    case 'api':
    case 'unknown':
      return undefined;
  }
}

/** The values that it is known to test. */
export function pathsIn(condition: Condition): ValuePath[] {
  if (condition.type === 'not') return pathsIn(condition.operand);
  if ('operands' in condition) return condition.operands.flatMap(pathsIn);
  return 'path' in condition ? [condition.path] : [];
}
