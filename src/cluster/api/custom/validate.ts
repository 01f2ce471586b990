import {
  code,
  count,
  deepEqual,
  type FieldPath,
  formatPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  list,
  nearest,
  own,
  sum,
} from '../../../base';
import {
  compilePattern,
  EMBEDS_RESOURCE,
  type FieldError,
  type FieldErrorType,
  INT_OR_STRING,
  listAt,
  type Remedy,
} from '../../../kube';
import { Decoder } from '../decode/decoder';
import { describe, remedyFor, fieldNameOf } from '../decode/wrong-type';
import { Field } from '../validation/field';
import { validateAnnotations, validateLabels } from '../validation/labels';
import type { Metadata } from '../validation/metadata';
import { pathSegment } from '../validation/names';
import { stepTo } from '../merge/field-set';
import { earlierItems, isUnchanged } from './correlation';
import { breaksFormat } from './formats';
import { ENVELOPE, memberOf, schemaOf, schemasOf, shapeOf, type Schema } from './schema';

// Models the validation of a custom resource, in k8s.io/apiextensions-apiserver/pkg/apiserver/validation.

export interface SchemaError extends FieldError {
  /** The value is not of its type or format. Kubernetes prints that as any other invalid value. */
  readonly isMistyped?: true;
}

type Errors = Generator<SchemaError>;

const isWhole = (value: Json): boolean => Number.isInteger(value) && Math.abs(Number(value)) <= 2 ** 63;

const TYPES = new Map([
  ['string', { noun: 'a string', shape: 'string', fits: (value: Json) => typeof value === 'string' }],
  ['boolean', { noun: '`true` or `false`', shape: 'boolean', fits: (value: Json) => typeof value === 'boolean' }],
  ['integer', { noun: 'a whole number', shape: 'int64', fits: isWhole }],
  ['number', { noun: 'a number', shape: 'double', fits: (value: Json) => typeof value === 'number' }],
  ['array', { noun: 'a list', shape: 'list', fits: isJsonArray }],
  ['object', { noun: 'a mapping', shape: 'map', fits: isJsonObject }],
] as const);

const CHOICES_SHOWN_MAX = 8;

function error(type: FieldErrorType, path: FieldPath, demand: string, remedy?: Remedy): FieldError {
  return { type, field: formatPath(path) || '<nil>', path, explanation: `${fieldNameOf(path)} ${demand}.`, remedy };
}

function mistyped(path: FieldPath, demand: string, remedy?: Remedy): SchemaError {
  return { ...error('Invalid value', path, demand, remedy), isMistyped: true };
}

/** Checks a pruned value against its schema. Validation ratchets: a value that an update leaves unchanged passes. */
export function* validateValue(value: Json, schema: Schema, path: FieldPath, old?: Json): Errors {
  if (isUnchanged(value, old, schema) || (value === null && schema.nullable && !schema.enum)) return;
  yield* checkType(value, schema, path);
  yield* checkChoice(value, schema, path);
  if (value === null) return;
  if (typeof value === 'string') yield* checkText(value, schema, path);
  else if (typeof value === 'number') yield* checkNumber(value, schema, path);
  else if (isJsonArray(value)) yield* checkList(value, schema, path, listAt(old));
  else if (isJsonObject(value)) yield* checkMap(value, schema, path, schemaOf(old));
  yield* checkAlternatives(value, schema, path);
}

function* checkType(value: Json, schema: Schema, path: FieldPath): Errors {
  if (value === null && schema.nullable) return;
  if (schema[INT_OR_STRING] && typeof value !== 'string' && !isWhole(value))
    yield mistyped(path, `must be a whole number or a string, not ${describe(value)}`);
  for (const [name, { noun, shape, fits }] of TYPES) {
    if (schema.type === name && !fits(value))
      yield mistyped(path, `must be ${noun}, not ${describe(value)}`, remedyFor(value, { type: shape }));
  }
}

function* checkChoice(value: Json, schema: Schema, path: FieldPath): Errors {
  const choices = listAt(schema.enum);
  if (choices.length === 0 || choices.some((choice) => deepEqual(choice, value))) return;
  const texts = choices.map((choice) => (typeof choice === 'string' ? choice : JSON.stringify(choice)));
  const meant =
    typeof value === 'string'
      ? nearest(
          value,
          choices.filter((choice) => typeof choice === 'string'),
        )
      : undefined;
  const remedy = meant === undefined ? undefined : ({ action: 'replace', with: meant } as const);
  yield error('Unsupported value', path, `must be ${list(texts.map(code), 'or', CHOICES_SHOWN_MAX)}`, remedy);
}

function* checkText(text: string, { maxLength, minLength, pattern, format }: Schema, path: FieldPath): Errors {
  const { length } = Array.from(text);
  if (typeof maxLength === 'number' && length > maxLength)
    yield error('Too long', path, `may have at most ${count(maxLength, 'character')}`);
  else if (typeof minLength === 'number' && length < minLength)
    yield error('Invalid value', path, `must have at least ${count(minLength, 'character')}`);
  else if (typeof pattern === 'string' && compilePattern(pattern)?.matcher(text).find() === false)
    yield error('Invalid value', path, `must match the pattern ${code(pattern)}`);
  if (typeof format === 'string' && breaksFormat(text, format))
    yield mistyped(path, `must have the format ${code(format)}`);
}

function* checkNumber(number: number, schema: Schema, path: FieldPath): Errors {
  const { exclusiveMinimum, exclusiveMaximum } = schema;
  // Kubernetes compares a whole number with the whole part of each bound.
  const [minimum, maximum, multipleOf] = [schema.minimum, schema.maximum, schema.multipleOf].map((bound) =>
    typeof bound === 'number' && Number.isInteger(number) ? Math.trunc(bound) : bound,
  );
  if (typeof minimum === 'number' && (exclusiveMinimum ? number <= minimum : number < minimum))
    yield error('Invalid value', path, `must be ${exclusiveMinimum ? 'more than' : 'at least'} ${minimum}`);
  if (typeof maximum === 'number' && (exclusiveMaximum ? number >= maximum : number > maximum))
    yield error('Invalid value', path, `must be ${exclusiveMaximum ? 'less than' : 'at most'} ${maximum}`);
  if (multipleOf === 0)
    yield error('Invalid value', path, 'cannot be a whole number while `multipleOf` is less than 1');
  else if (typeof multipleOf === 'number' && Math.abs(number / multipleOf - Math.round(number / multipleOf)) > 1e-9)
    yield error('Invalid value', path, `must be a multiple of ${multipleOf}`);
}

function* checkSize(size: number, min: Json | undefined, max: Json | undefined, noun: string, path: FieldPath): Errors {
  if (typeof min === 'number' && size < min)
    yield error('Invalid value', path, `must have at least ${count(min, noun)}`);
  if (typeof max === 'number' && size > max) yield error('Too many', path, `may have at most ${count(max, noun)}`);
}

function* checkList(items: Json[], schema: Schema, path: FieldPath, old: Json[]): Errors {
  yield* checkSize(items.length, schema.minItems, schema.maxItems, 'item', path);
  const shape = shapeOf(schema);
  const earlier = earlierItems(schema, old);
  const itemSchema = schemaOf(schema.items) ?? {};
  const seen = new Set<string>();
  for (const [i, item] of items.entries()) {
    const step = shape.keys && stepTo(item, shape);
    yield* validateValue(item, itemSchema, [...path, i], earlier(item));
    if (!shape.keys || step === undefined) continue;
    const identity = shape.keys.length > 0 ? list(shape.keys.map(code)) : 'value';
    if (seen.has(step)) yield error('Duplicate value', [...path, i], `must have its own ${identity}`);
    seen.add(step);
  }
}

function* checkMap(map: JsonObject, schema: Schema, path: FieldPath, old: JsonObject | undefined): Errors {
  yield* checkSize(Object.keys(map).length, schema.minProperties, schema.maxProperties, 'field', path);
  for (const key of [...listAt(schema.required), ...(schema[EMBEDS_RESOURCE] ? ['apiVersion', 'kind'] : [])])
    if (typeof key === 'string' && own(map, key) === undefined)
      yield error('Required value', [...path, key], 'is required');
  if (schema[EMBEDS_RESOURCE]) yield* checkEmbedded(map, path);
  for (const [key, value] of Object.entries(map)) {
    const member = memberOf(schema, key);
    if (value === undefined) continue;
    if (member) yield* validateValue(value, member, [...path, key], own(old, key));
    else if (schema.additionalProperties === false)
      yield { ...error('Invalid value', path, `may not have a field ${code(key)}`), path: [...path, key], inKey: true };
  }
}

function* checkEmbedded({ apiVersion = 'v1', kind = 'Kind', metadata }: JsonObject, path: FieldPath): Errors {
  if (typeof apiVersion !== 'string' || !/^([^/]*\/)?[^/]+$/.test(apiVersion))
    yield error('Invalid value', [...path, 'apiVersion'], 'must be a version, or a group and a version');
  if (typeof kind !== 'string' || !/^[a-z]([-a-z\d]*[a-z\d])?$/i.test(kind))
    yield error('Invalid value', [...path, 'kind'], 'must be one word, such as `Pod`');
  const decoder = new Decoder({ metadata }, ENVELOPE, undefined);
  const decoded: { metadata?: Metadata } = decoder.decode();
  for (const wrong of decoder.wrongTypes) {
    const field = formatPath([...path, 'metadata']);
    yield { ...wrong, type: 'Invalid value', isUndecodable: true, field, path: [...path, ...wrong.path] };
  }
  if (decoder.wrongTypes.length > 0) return;
  const at = Field.root(decoded).to('metadata');
  at.to('name').ifSet(pathSegment);
  validateLabels(at.to('labels'));
  validateAnnotations(at.to('annotations'));
  for (const each of at.errors)
    yield { ...each, field: formatPath([...path, each.field]), path: [...path, ...each.path] };
}

function* checkAlternatives(value: Json, schema: Schema, path: FieldPath): Errors {
  const attempts = (key: string): SchemaError[][] =>
    schemasOf(schema[key]).map((each) => [...validateValue(value, each, path)]);
  // Kubernetes names no field in these errors.
  const unmet = (demand: string): FieldError => ({ ...error('Invalid value', path, demand), field: '<nil>' });
  yield* attempts('allOf').flat();
  for (const key of ['anyOf', 'oneOf']) {
    const results = attempts(key);
    const passed = results.filter((errors) => errors.length === 0).length;
    if (passed > 1 && key === 'oneOf') yield unmet('may take only one of the forms that its definition allows');
    if (passed > 0 || results.length === 0) continue;
    yield unmet('must take one of the forms that its definition allows');
    const reaches = schemasOf(schema[key]).map((each) => reachOf(value, each));
    yield* results[reaches.indexOf(Math.max(...reaches))] ?? [];
  }
  const forbidden = schemaOf(schema.not);
  if (forbidden && validateValue(value, forbidden, path).next().done)
    yield unmet('takes a form that its definition forbids');
}

/** How many checks a schema makes of a value. Of alternatives that all fail, Kubernetes reports the one that makes most. */
function reachOf(value: Json | undefined, schema: Schema | undefined): number {
  if (!schema || value === undefined) return 0;
  const nested = (key: string): number[] => schemasOf(schema[key]).map((each) => reachOf(value, each));
  return (
    1 +
    sum(listAt(value), (item) => reachOf(item, schemaOf(schema.items))) +
    sum(Object.entries(schemaOf(value) ?? {}), ([key, inner]) => reachOf(inner, memberOf(schema, key))) +
    sum(nested('allOf'), (reach) => reach) +
    Math.max(0, ...nested('anyOf'), ...nested('oneOf'))
  );
}
