import { type JsonObject, parseJson } from '../../../base';
import { objectAt, textAt } from '../../../kube';

/** An annotation's value parsed as JSON, or `undefined` if it is missing or malformed. */
export function parseAnnotation(object: JsonObject, name: string): unknown {
  return parseJson(textAt(object, 'metadata', 'annotations', name));
}

/** A copy with these annotations set or, where they are `undefined`, removed. */
export function annotated(object: JsonObject, changes: JsonObject): JsonObject {
  const entries = Object.entries({ ...objectAt(object, 'metadata', 'annotations'), ...changes });
  const kept = entries.filter(([, value]) => value !== undefined);
  const annotations = kept.length > 0 ? Object.fromEntries(kept) : undefined;
  return { ...object, metadata: { ...objectAt(object, 'metadata'), annotations } };
}
