// Tells which field an expression fails on. CEL stops as soon as it knows its result, so the last read is the best hint.

import { type FieldPath, isJsonArray, isJsonObject, type Json, type JsonObject, startsWith, valueAt } from '../base';

/** The fields of `object` that an evaluation read, in order, or undefined if the expression holds for it. */
export type Probe = (object: JsonObject) => readonly FieldPath[] | undefined;

/** Expressions read these to choose what to check, or whom to exempt. */
const IDENTITY_FIELD = /^(?:kind|apiVersion|metadata\.namespace|metadata\.name)$/;
const ITEMS_TRIED_MAX = 50;

export function blame(object: JsonObject, probe: Probe): FieldPath | undefined {
  const path = lastOf(probe(object) ?? []);
  return path && narrowed(object, path, 0, probe);
}

function lastOf(reads: readonly FieldPath[]): FieldPath | undefined {
  const leaves = reads.filter((path, i) => !startsWith(reads[i + 1] ?? [], path));
  return (
    leaves.findLast((path) => !IDENTITY_FIELD.test(path.join('.'))) ??
    leaves.findLast(([first]) => first === 'metadata')
  );
}

/**
 * `filter` and `map` read to the end of a list, wherever the fault is. So each item is tried alone. If the expression
 * fails with none, the list lacks something.
 */
function narrowed(object: JsonObject, path: FieldPath, from: number, probe: Probe): FieldPath {
  const depth = path.findIndex((step, i) => i >= from && typeof step === 'number');
  const listPath = path.slice(0, Math.max(depth, 0));
  const items = valueAt(object, listPath);
  if (depth < 0 || !isJsonArray(items)) return path;
  if (items.length === 1) return narrowed(object, path, depth + 1, probe);
  if (probe(replaced(object, listPath, []))) return listPath;
  for (const [index, item] of items.slice(0, ITEMS_TRIED_MAX).entries()) {
    const alone = replaced(object, listPath, [item]);
    const reads = probe(alone);
    if (!reads) continue;
    const last = lastOf(reads.filter((read) => startsWith(read, [...listPath, 0])));
    return last ? narrowed(alone, last, depth + 1, probe).with(depth, index) : [...listPath, index];
  }
  // Items that pass alone may fail together, as two with one name do. The later one is then at fault.
  const index = items
    .slice(0, ITEMS_TRIED_MAX)
    .findIndex((_, i) => i > 0 && probe(replaced(object, listPath, items.slice(0, i + 1))));
  return index < 0 ? path : path.with(depth, index);
}

function replaced(object: JsonObject, path: FieldPath, value: Json): JsonObject {
  const within = (holder: Json | undefined, [step, ...rest]: FieldPath): Json => {
    if (step === undefined) return value;
    if (isJsonArray(holder)) return holder.with(Number(step), within(holder[Number(step)], rest));
    return isJsonObject(holder) ? { ...holder, [step]: within(holder[step], rest) } : null;
  };
  const result = within(object, path);
  return isJsonObject(result) ? result : object;
}
