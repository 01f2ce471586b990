import {
  clone,
  type FieldPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  own,
  setOwn,
  withoutKeys,
} from '../../../base';
import { EMBEDS_RESOURCE, PRESERVES_UNKNOWN } from '../../../kube';
import { asResource, memberOf, METADATA, schemaOf, type Schema } from './schema';

// Models pruning/algorithm.go and defaulting/algorithm.go in k8s.io/apiextensions-apiserver/pkg/apiserver/schema.

const ENVELOPE_KEYS = new Set(['apiVersion', 'kind', 'metadata']);

export interface Pruned {
  readonly value: JsonObject;
  readonly unknown: readonly FieldPath[];
}

/** A copy of an object with only the fields that its schema knows, and with the schema's defaults. */
export function pruneObject(object: JsonObject, schema: Schema): Pruned {
  const unknown: FieldPath[] = [];
  return { value: pruneMap(object, asResource(schema), [], unknown), unknown };
}

export function unknownFieldsIn(value: Json, schema: Schema): readonly FieldPath[] {
  const unknown: FieldPath[] = [];
  prune(value, schema, [], unknown);
  return unknown;
}

function prune(value: Json, schema: Schema, path: FieldPath, unknown: FieldPath[]): Json {
  if (isJsonObject(value)) return pruneMap(value, schema, path, unknown);
  if (!isJsonArray(value)) return value;
  const items = schemaOf(schema.items) ?? {};
  const inherited = schema[PRESERVES_UNKNOWN] ? { ...items, [PRESERVES_UNKNOWN]: true } : items;
  return value.map((item, i) => prune(orDefault(item, items) ?? null, inherited, [...path, i], unknown));
}

function pruneMap(map: JsonObject, schema: Schema, path: FieldPath, unknown: FieldPath[]): JsonObject {
  const copy: JsonObject = {};
  const keep = (key: string, value: Json | undefined, member: Schema): void => {
    if (value !== undefined) setOwn(copy, key, prune(value, member, [...path, key], unknown));
  };
  for (const [key, value] of Object.entries(map)) {
    if (value === undefined) continue;
    const member = memberOf(schema, key);
    if (schema[EMBEDS_RESOURCE] && ENVELOPE_KEYS.has(key)) {
      const strays = isJsonObject(value) ? Object.keys(value).filter((name) => !METADATA.fields?.().has(name)) : [];
      for (const name of strays) unknown.push([...path, key, name]);
      setOwn(copy, key, clone(isJsonObject(value) ? withoutKeys(value, ...strays) : value));
    } else if (member) keep(key, orDefault(value, member), member);
    else if (schema[PRESERVES_UNKNOWN]) setOwn(copy, key, clone(value));
    else if (schema.additionalProperties !== undefined) keep(key, value, {});
    else unknown.push([...path, key]);
  }
  for (const [key, member] of Object.entries(schemaOf(schema.properties) ?? {}))
    if (isJsonObject(member) && own(copy, key) === undefined) keep(key, member.default ?? undefined, member);
  return copy;
}

/** Null counts as absent, unless the schema allows it. */
function orDefault(value: Json, schema: Schema): Json | undefined {
  return value === null && !schema.nullable ? (schema.default ?? undefined) : value;
}
