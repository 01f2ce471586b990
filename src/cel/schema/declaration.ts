import { ensure, isJsonObject, type JsonObject, memoize, own, sum } from '../../base';
import { EMBEDS_RESOURCE, INT_OR_STRING, listAt, objectAt, textAt, textsAt } from '../../kube';
import {
  BOOL,
  BYTES,
  CelType,
  DOUBLE,
  DURATION,
  DYN,
  type Fields,
  INT,
  listOf,
  mapOf,
  STRING,
  TIMESTAMP,
} from '../checker/types';
import { escaped, isKeyword, unescaped } from './names';

// Models SchemaDeclType() in k8s.io/apiserver/pkg/cel/common/schemas.go.

/** Without a limit in its schema, a value is taken to be as large as a request may be. */
export const REQUEST_BYTES_MAX = 3 * 1024 * 1024;
export const CONTENT_BYTES_MAX = REQUEST_BYTES_MAX - '""'.length;
const CHARACTER_BYTES_MAX = 4;

/** What expressions know of the values of one schema. */
export interface Declaration {
  readonly type: CelType;
  /** The most bytes, items or entries that a value may have. */
  readonly sizeMax: number;
  /** The first minor release to heed that limit. Earlier ones take the value to be as large as a request. */
  readonly limitedSince?: number;
  /** The length of the shortest value, in JSON. */
  readonly bytesMin: number;
  /** Of a list's items or a map's values. */
  readonly element?: Declaration;
  /** By the name that an expression writes. */
  readonly field?: (name: string) => Declaration | undefined;
}

const TEXT = { type: 'string' };
const NAME = { type: 'string', maxLength: 253 };
const ENVELOPE = {
  apiVersion: TEXT,
  kind: TEXT,
  metadata: { type: 'object', properties: { name: NAME, generateName: NAME } },
};

/** Every resource has these fields. A schema's own limits on them count only if it declares them all. */
export const propertiesOf = memoize((schema: JsonObject): JsonObject | undefined => {
  const { properties } = schema;
  if (!schema[EMBEDS_RESOURCE]) return isJsonObject(properties) ? properties : undefined;
  const names = ['name', 'generateName'].map((name) => ['metadata', 'properties', name]);
  const hasAll = [['apiVersion'], ['kind'], ...names].every((path) => textAt(properties, ...path, 'type') === 'string');
  return { ...objectAt(properties), ...(hasAll ? {} : ENVELOPE) };
});

const declared = memoize((schema: JsonObject) => ({ declaration: declare(schema) }));

/** `undefined` for a schema that has no type, whose values are hidden from expressions. */
export function declarationOf(schema: unknown): Declaration | undefined {
  return isJsonObject(schema) ? declared(schema).declaration : undefined;
}

const limit = (schema: JsonObject, keyword: string, factor = 1): number | undefined => {
  const value = schema[keyword];
  return typeof value === 'number' ? Math.max(0, value) * factor : undefined;
};

function declare(schema: JsonObject): Declaration | undefined {
  if (schema[INT_OR_STRING])
    return {
      type: DYN,
      sizeMax: limit(schema, 'maxLength', CHARACTER_BYTES_MAX) ?? CONTENT_BYTES_MAX,
      limitedSince: 34,
      bytesMin: 1,
    };
  switch (schema.type) {
    case 'array':
      return collection(schema.items, listOf, limit(schema, 'maxItems'), ','.length);
    case 'object': {
      if (!isJsonObject(schema.additionalProperties)) return object(schema);
      const typeOf = (value: CelType): CelType => mapOf(STRING, value);
      return collection(schema.additionalProperties, typeOf, limit(schema, 'maxProperties'), '"ab":,'.length);
    }
    case 'string':
      return { ...text(schema), limitedSince: schema === NAME ? 37 : undefined };
    case 'boolean':
      return { type: BOOL, sizeMax: 0, bytesMin: 'true'.length };
    case 'number':
    case 'integer':
      return { type: schema.type === 'number' ? DOUBLE : INT, sizeMax: 0, bytesMin: 1 };
    default:
      return undefined;
  }
}

function collection(
  schema: unknown,
  typeOf: (element: CelType) => CelType,
  sizeMax: number | undefined,
  bytesBetween: number,
): Declaration | undefined {
  const element = declarationOf(schema);
  if (!element) return undefined;
  sizeMax ??= Math.floor(CONTENT_BYTES_MAX / (element.bytesMin + bytesBetween));
  return { type: typeOf(element.type), sizeMax, bytesMin: '[]'.length, element };
}

function text(schema: JsonObject): Declaration {
  const choices = listAt(schema.enum).map((choice) => (typeof choice === 'string' ? choice.length : 0));
  const longest = choices.length > 0 ? choices.reduce((a, b) => Math.max(a, b)) : CONTENT_BYTES_MAX;
  switch (schema.format) {
    case 'byte':
      return { type: BYTES, sizeMax: limit(schema, 'maxLength') ?? CONTENT_BYTES_MAX, bytesMin: 2 };
    case 'duration':
      return { type: DURATION, sizeMax: 32, bytesMin: 3 };
    case 'date':
      return { type: TIMESTAMP, sizeMax: 12, bytesMin: 12 };
    case 'date-time':
      return { type: TIMESTAMP, sizeMax: 32, bytesMin: 21 };
    default:
      return { type: STRING, sizeMax: limit(schema, 'maxLength', CHARACTER_BYTES_MAX) ?? longest, bytesMin: 2 };
  }
}

function object(schema: JsonObject): Declaration {
  const properties = propertiesOf(schema) ?? {};
  const found = new Map<string, { declaration?: Declaration }>();
  const field = (name: string): Declaration | undefined =>
    ensure(found, name, () => {
      const key = unescaped(name);
      return escaped(key) === name ? { declaration: declarationOf(own(properties, key)) } : {};
    }).declaration;
  const fields: Fields = {
    names: () => Object.keys(properties).flatMap((key) => escaped(key) ?? []),
    typeOf: (name) => field(isKeyword(name) ? `__${name}__` : name)?.type,
    since: (name) => (isKeyword(name) ? 32 : 0),
  };
  const required = new Set(textsAt(schema.required));
  const bytesOf = (key: string): number => {
    const property = own(properties, key);
    const member = isJsonObject(property) && property.default === undefined ? declarationOf(property) : undefined;
    return member ? key.length + member.bytesMin + '"":,'.length : 0;
  };
  const bytesMin = '{}'.length + sum(required, bytesOf);
  return { type: new CelType('object', 'object', [], fields), sizeMax: 0, bytesMin, field };
}
