import { deepEqual, groupBy, isJsonArray, isJsonObject, type Json, own } from '../../../base';
import { LIST_TYPE, listAt } from '../../../kube';
import { stepTo } from '../merge/field-set';
import { memberOf, type Schema, schemaOf, shapeOf } from './schema';

// Pairs the parts of an updated object with those of the stored one. Models k8s.io/apiserver/pkg/cel/common/equality.go.

/** Finds an item's earlier version. Only the items of a keyed list have one. */
export function earlierItems(schema: Schema, old: Json | undefined): (item: Json) => Json | undefined {
  if (schema[LIST_TYPE] !== 'map' || old === undefined) return () => undefined;
  const shape = shapeOf(schema);
  const byKey = groupBy(listAt(old), (item) => stepTo(item, shape));
  return (item) => byKey.get(stepTo(item, shape))?.[0];
}

/**
 * Whether ratcheting spares a value. The order of a keyed list does not count. A mapping with a field that its schema
 * does not name counts as changed, and so a whole object always does, for its `metadata`.
 */
export function isUnchanged(value: Json | undefined, old: Json | undefined, schema: Schema | undefined): boolean {
  if (!schema || old === undefined) return false;
  if (isJsonObject(value) && isJsonObject(old)) {
    const keysOf = (map: typeof old): string[] => Object.keys(map).filter((key) => map[key] !== undefined);
    const keys = keysOf(value);
    return (
      keys.length === keysOf(old).length &&
      keys.every((key) => isUnchanged(value[key], own(old, key), memberOf(schema, key)))
    );
  }
  if (!isJsonArray(value) || !isJsonArray(old) || schema[LIST_TYPE] !== 'map') return deepEqual(value, old);
  const earlier = earlierItems(schema, old);
  return value.length === old.length && value.every((item) => isUnchanged(item, earlier(item), schemaOf(schema.items)));
}
