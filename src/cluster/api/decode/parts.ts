import { isJsonArray, isJsonObject, valueAt, type FieldPath, type Json, type JsonObject } from '../../../kube/json';

/** The mapping at `path`, or an empty one. */
export function objectAt(root: unknown, ...path: FieldPath): JsonObject {
  const value = valueAt(root, path);
  return isJsonObject(value) ? value : {};
}

/** The list at `path`, or an empty one. */
export function listAt(root: unknown, ...path: FieldPath): Json[] {
  const value = valueAt(root, path);
  return isJsonArray(value) ? value : [];
}

/** The string at `path`, or an empty one. */
export function textAt(root: unknown, ...path: FieldPath): string {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : '';
}

/** The JSON that an annotation holds, if it is any. */
export function parseAnnotation(object: JsonObject, name: string): unknown {
  try {
    return JSON.parse(textAt(object, 'metadata', 'annotations', name));
  } catch {
    return undefined;
  }
}

/** A copy with these annotations set or, where they are `undefined`, removed. */
export function annotated(object: JsonObject, changes: JsonObject): JsonObject {
  const entries = Object.entries({ ...objectAt(object, 'metadata', 'annotations'), ...changes });
  const kept = entries.filter(([, value]) => value !== undefined);
  const annotations = kept.length > 0 ? Object.fromEntries(kept) : undefined;
  return { ...object, metadata: { ...objectAt(object, 'metadata'), annotations } };
}
