import { isJsonObject, type Json, type JsonObject, memoize, own } from '../../../base';
import {
  ANY,
  EMBEDS_RESOURCE,
  LIST_KEYS,
  LIST_TYPE,
  MAP_TYPE,
  objectsAt,
  PRESERVES_UNKNOWN,
  objectAt,
  type Shape,
  structNamed,
  textsAt,
} from '../../../kube';

/** One node of a definition's `openAPIV3Schema`. It is never converted, so a huge one costs only what is read. */
export type Schema = JsonObject;

export function schemaOf(value: Json | undefined): Schema | undefined {
  return isJsonObject(value) ? value : undefined;
}

export function schemasOf(values: Json | undefined): Schema[] {
  return objectsAt(values);
}

/** The schema of a mapping's field or entry. */
export function memberOf(schema: Schema, key: string): Schema | undefined {
  return schemaOf(own(schemaOf(schema.properties), key)) ?? schemaOf(schema.additionalProperties);
}

const SCALARS = new Map<Json | undefined, Shape['type']>([
  ['string', 'string'],
  ['boolean', 'boolean'],
  ['integer', 'double'],
  ['number', 'double'],
]);

export const METADATA = structNamed('meta.ObjectMeta');
const TEXT: Shape = { type: 'string' };
const ENVELOPE_FIELDS = new Map([
  ['apiVersion', TEXT],
  ['kind', TEXT],
  ['metadata', METADATA],
]);

/** An object with `apiVersion`, `kind` and `metadata`, and any other fields unchecked. */
export const ENVELOPE: Shape = { type: 'struct', fields: () => ENVELOPE_FIELDS, item: ANY };

/** The root of a schema describes a whole object, as an embedded resource does. */
export const asResource = memoize((schema: Schema): Schema => ({ ...schema, [EMBEDS_RESOURCE]: true }));

export function rootShapeOf(schema: Schema): Shape {
  return shapeOf(asResource(schema));
}

/** How server-side apply merges what the schema describes. */
export const shapeOf = memoize((schema: Schema): Shape => {
  const child = (value: Json | undefined): Shape => (isJsonObject(value) ? shapeOf(value) : ANY);
  if (schema.type === 'array') {
    const isKeyed = schema[LIST_TYPE] === 'map' || schema[LIST_TYPE] === 'set';
    const keys = textsAt(schema[LIST_KEYS]);
    return { type: 'list', item: child(schema.items), keys: isKeyed ? keys : undefined };
  }
  if (schema.type !== 'object') return { type: SCALARS.get(schema.type) ?? 'any', fallback: schema.default };
  let fields: Map<string, Shape> | undefined;
  return {
    type: 'struct',
    item: schema[PRESERVES_UNKNOWN] || schema.additionalProperties ? child(schema.additionalProperties) : undefined,
    atomic: schema[MAP_TYPE] === 'atomic',
    fields: () =>
      (fields ??= new Map([
        ...Object.entries(objectAt(schema.properties)).map(([key, value]) => [key, child(value)] as const),
        ...(schema[EMBEDS_RESOURCE] ? ENVELOPE_FIELDS : []),
      ])),
  };
});
