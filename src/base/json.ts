export type Json = null | boolean | number | string | Json[] | JsonObject;

/** A key whose value is `undefined` counts as absent, as it does in `JSON.stringify`. */
export interface JsonObject {
  [key: string]: Json | undefined;
}

/** Map keys and list indexes from the root of an object to one of its fields. */
export type FieldPath = readonly (string | number)[];

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isJsonArray(value: unknown): value is Json[] {
  return Array.isArray(value);
}

/** `undefined` if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Reads a key that a user chose: `constructor` is an ordinary label, not something inherited. */
export function own<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map !== undefined && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Writes a key that a user chose: assigning to `__proto__` would change the prototype instead. */
export function setOwn<T>(map: Record<string, T>, key: string, value: T): void {
  if (key !== '__proto__') map[key] = value;
  else Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
}

export function withoutKeys<T>(map: Readonly<Record<string, T>> | undefined, ...keys: string[]): Record<string, T> {
  const rest: Record<string, T> = {};
  for (const key in map) {
    const value = map[key];
    if (value !== undefined && !keys.includes(key)) setOwn(rest, key, value);
  }
  return rest;
}

export function valueAt(root: unknown, path: FieldPath): Json | undefined {
  let value: Json | undefined = isJsonObject(root) || isJsonArray(root) ? root : undefined;
  for (const step of path) {
    if (typeof value !== 'object' || value === null) return undefined;
    if (Array.isArray(value)) value = typeof step === 'number' ? value[step] : undefined;
    else value = typeof step === 'string' && Object.hasOwn(value, step) ? value[step] : undefined;
  }
  return value;
}

/** Structural equality of JSON values, quick where they share structure. */
export function deepEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (isJsonArray(a)) return isJsonArray(b) && a.length === b.length && a.every((item, i) => deepEqual(item, b[i]));
  if (!isJsonObject(a) || !isJsonObject(b)) return false;
  let surplus = 0;
  for (const key in a) {
    const value = a[key];
    if (value === undefined) continue;
    if (value !== b[key] && (typeof value !== 'object' || !deepEqual(value, own(b, key)))) return false;
    surplus--;
  }
  for (const key in b) if (b[key] !== undefined) surplus++;
  return surplus === 0;
}

/** As Kubernetes prints it: `spec.containers[0].name`. */
export function formatPath(path: FieldPath): string {
  return path.map((step, i) => (typeof step === 'number' ? `[${step}]` : i === 0 ? step : `.${step}`)).join('');
}

export function startsWith(path: FieldPath, prefix: FieldPath): boolean {
  return prefix.length <= path.length && prefix.every((step, i) => step === path[i]);
}

/** A deep copy that the caller may mutate. */
export function clone<T>(value: T): T;
export function clone(value: unknown): unknown {
  if (isJsonArray(value)) return value.map(clone);
  if (!isJsonObject(value)) return value;
  const copy = { ...value };
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = clone(copy[key]);
  return copy;
}

/** `next`, made of the parts of `previous` wherever they are equal, so that identity tells what changed. */
export function shareStructure<T>(next: T, previous: unknown): T;
export function shareStructure(next: unknown, previous: unknown): unknown {
  if (deepEqual(next, previous)) return previous;
  if (isJsonArray(next) && isJsonArray(previous)) return next.map((item, i) => shareStructure(item, previous[i]));
  if (!isJsonObject(next) || !isJsonObject(previous)) return next;
  const shared = { ...next };
  for (const key in shared) shared[key] = shareStructure(shared[key], own(previous, key));
  return shared;
}

/** The values that are no map or list, each with its path. */
export function leavesOf(value: Json | undefined, path: FieldPath = []): [FieldPath, Json | undefined][] {
  if (isJsonArray(value)) return value.flatMap((item, i) => leavesOf(item, [...path, i]));
  if (!isJsonObject(value)) return [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}
