// Fields that a tool is told to leave as they run. A pattern is a path in which `EACH` stands for every index.
import {
  clone,
  type FieldPath,
  isJsonArray,
  isJsonObject,
  type JsonObject,
  parsePointer,
  setOwn,
  valueAt,
} from '../base';
import { pathsLike } from '../kube';
import type { Client, Item } from '../kubectl';

/** A JSON Pointer, with each number as an index. */
export function pointerPath(pointer: string): FieldPath {
  return parsePointer(pointer).map((step) => (/^\d+$/.test(step) ? Number(step) : step));
}

/** The item with these fields as they are in the object that runs, if one does. */
export function withLiveFields(item: Item, patterns: readonly FieldPath[], { api }: Client): Item {
  const stored = patterns.length > 0 ? api.get(item.ref) : undefined;
  if (!stored) return item;
  const live = api.serve(stored, item.resource);
  const body = clone(item.body);
  for (const pattern of patterns.filter(([first]) => first !== undefined && first !== 'status')) {
    for (const path of [...pathsLike(body, pattern), ...pathsLike(live, pattern)]) copyField(live, body, path);
  }
  return { ...item, body };
}

function copyField(from: JsonObject, to: JsonObject, path: FieldPath): void {
  const [parent, step, value] = [valueAt(to, path.slice(0, -1)), path.at(-1), valueAt(from, path)];
  if (isJsonObject(parent)) setOwn(parent, String(step), clone(value));
  else if (isJsonArray(parent) && value !== undefined && Number(step) < parent.length)
    parent[Number(step)] = clone(value);
}
