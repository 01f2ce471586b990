import { setOwn, withoutKeys } from './json';
import type { Labels } from './types';

/** As `{ ...base, ...more }`, which V8 makes several times slower when `more` adds keys. For hot paths and fixed keys. */
export function extended<T extends object>(base: T | undefined, more: Partial<T>): T;
export function extended(base: object | undefined, more: object): object {
  return Object.assign({}, base, more);
}

/** As `{ ...labels, [key]: value }`, which is slow in V8 too. */
export function withEntry(labels: Labels | undefined, key: string, value: string): Labels {
  const copy = withoutKeys(labels);
  setOwn(copy, key, value);
  return copy;
}
