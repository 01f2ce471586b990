import { type JsonObject, valueAt } from '../base';

/** Those of the keys that are set. Nothing, if none is. */
export function subsetOf(value: unknown, keys: readonly string[]): JsonObject | undefined {
  const entries = keys.flatMap((key) => {
    const field = valueAt(value, [key]) ?? undefined;
    return field === undefined ? [] : [[key, field] as const];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
