import { code, deepEqual, isJsonArray, isJsonObject, type Json } from '../../../../base';
import {
  compilePattern,
  EMBEDS_RESOURCE,
  INT_OR_STRING,
  LIST_KEYS,
  LIST_TYPE,
  listAt,
  MAP_TYPE,
  objectAt,
  PRESERVES_UNKNOWN,
  RULES,
  textAt,
  textsAt,
} from '../../../../kube';
import { unknownFieldsIn } from '../../custom/prune';
import { asResource, memberOf, schemaOf, schemasOf, type Schema } from '../../custom/schema';
import { validateRules } from '../../custom/rules/validate';
import { validateValue } from '../../custom/validate';
import type { Field } from '../../validation/field';
import { oneOf } from '../../validation/text';
import { compileRules, type RuleSettings, validateRuleFields } from './rule-validation';

// Models k8s.io/apiextensions-apiserver/pkg/apiserver/schema/validation.go.

type SchemaField = Field<Schema>;

const JUNCTORS = ['allOf', 'anyOf', 'oneOf'];
/** The one case in which alternatives may name types. */
const INT_OR_STRING_FORMS = [{ type: 'integer' }, { type: 'string' }];
const UNSUPPORTED = ['id', '$ref', 'additionalItems', 'definitions', 'dependencies', 'patternProperties'];
/** Keywords that define a field's structure, and so may not appear inside `allOf`, `anyOf`, `oneOf` or `not`. */
const STRUCTURAL = [
  ...['type', 'title', 'description', 'default', 'nullable', 'additionalProperties'],
  ...[PRESERVES_UNKNOWN, EMBEDS_RESOURCE, INT_OR_STRING, LIST_TYPE, LIST_KEYS, MAP_TYPE, RULES],
];

const typeName = oneOf('array', 'boolean', 'integer', 'number', 'object', 'string');
const listType = oneOf('atomic', 'set', 'map');
const mapType = oneOf('atomic', 'granular');

/** Checks that a schema is structural: it gives every field a type, apart from any conditions on its value. */
export function validateStructure(root: SchemaField, settings: RuleSettings): void {
  const schema = root.value ?? {};
  const checkReadable: Check = (at, node) => checkSupported(at, node, root);
  const isReadable = root.passes(() => walk(root, checkReadable, checkReadable));
  const isStructural =
    isReadable &&
    root.passes(() => {
      checkRoot(root, schema);
      walk(root, checkField, checkCondition);
    });
  if (schema.nullable) root.to('nullable').forbidden('The root of a schema cannot be null.');
  const resource = root.holding(asResource(schema));
  const hasSoundDefaults =
    isStructural && root.passes(() => walk(resource, (at, node) => checkDefault(at, node, settings)));
  for (const { field } of envelopeOf(root, schema)) walk(field, forbidDefault);
  walk(root, checkKeywords, checkKeywords);
  if (hasSoundDefaults) compileRules(resource, settings);
}

type Check = (at: SchemaField, schema: Schema) => void;

function walk(at: SchemaField, onField: Check, onCondition?: Check): void {
  const schema = at.value ?? {};
  const descend = (child: Field<Json | undefined>, check: Check): void => {
    if (isJsonObject(child.value)) walk(child.holding(child.value), check, onCondition);
  };
  onField(at, schema);
  if (schema.properties)
    at.to('properties')
      .holding(objectAt(schema.properties))
      .eachEntry((child) => descend(child, onField));
  if (schema.items) descend(at.to('items'), onField);
  if (schema.additionalProperties) descend(at.to('additionalProperties'), onField);
  if (!onCondition) return;
  if (schema.not) descend(at.to('not'), onCondition);
  for (const key of JUNCTORS)
    if (schema[key] && !(key === 'anyOf' && deepEqual(schema[key], INT_OR_STRING_FORMS)))
      at.to(key)
        .holding(listAt(schema[key]))
        .each((child) => descend(child, onCondition));
}

function textField(at: SchemaField, key: string): Field<string> {
  return at.to(key).holding(textAt(at.value, key));
}

function checkSupported(at: SchemaField, schema: Schema, root: SchemaField): void {
  if (schema.$schema) at.to('$schema').printedAs(root).invalid('A definition may not use `$schema`.');
  for (const key of UNSUPPORTED)
    if (schema[key] !== undefined) at.to(key).forbidden(`A definition may not use ${code(key)}.`);
  if (isJsonArray(schema.items)) at.to('items').forbidden('`items` must be one schema, not a list of them.');
  if (schema[PRESERVES_UNKNOWN] === false)
    at.to(PRESERVES_UNKNOWN).invalid('Leave this out instead of making it `false`.');
}

function checkRoot(at: SchemaField, schema: Schema): void {
  if (schema.type && schema.type !== 'object') at.to('type').invalid('The root of a schema must be an `object`.');
  if (schema.additionalProperties !== undefined)
    at.to('additionalProperties').forbidden('The root of a schema cannot be a map.');
  checkEnvelope(at, schema);
  const properties = at.to('properties').holding(objectAt(schema.properties));
  for (const condition of [...JUNCTORS.flatMap((key) => listAt(schema[key])), schema.not]) {
    for (const key in objectAt(condition, 'properties'))
      if (!memberOf(schema, key))
        properties.entry(key).required(`A condition names ${code(key)}, so \`properties\` must have it too.`);
  }
  const { type, properties: fields, default: fallback, ...rest } = objectAt(schema, 'properties', 'metadata');
  const { name, generateName, ...others } = objectAt(fields);
  if (Object.keys({ ...rest, ...others }).length > 0)
    properties.entry('metadata').forbidden('Of `metadata`, a schema may describe only `name` and `generateName`.');
}

/** The fields that every object has, at the root or embedded. */
function envelopeOf(at: SchemaField, schema: Schema): { key: string; type: string; field: SchemaField }[] {
  const properties = at.to('properties').holding(objectAt(schema.properties));
  return Object.entries({ apiVersion: 'string', kind: 'string', metadata: 'object' })
    .map(([key, type]) => ({ key, type, field: properties.entry(key).holding(schemaOf(properties.value?.[key])) }))
    .filter(({ field }) => field.value);
}

function checkEnvelope(at: SchemaField, schema: Schema): void {
  for (const { key, type, field } of envelopeOf(at, schema))
    if (field.value?.type !== type) field.to('type').invalid(`${code(key)} must have the type ${code(type)}.`);
}

function forbidDefault(at: SchemaField): void {
  at.to('default').ifSet((field) =>
    field.forbidden("An object's own `apiVersion`, `kind` and `metadata` take no default."),
  );
}

function checkField(at: SchemaField, schema: Schema): void {
  if (schema.type === 'array' && !isJsonObject(schema.items))
    at.to('items').required('A list needs a schema for its `items`.');
  for (const key of schema[INT_OR_STRING] ? [PRESERVES_UNKNOWN, EMBEDS_RESOURCE] : [])
    if (schema[key]) at.to(key).invalid(`${code(key)} cannot go with ${code(INT_OR_STRING)}.`);
  if (schema[EMBEDS_RESOURCE]) {
    checkEnvelope(at, schema);
    if (schema.additionalProperties !== undefined)
      at.to('additionalProperties').forbidden('An embedded resource cannot be a map.');
    if (!schema.type) at.to('type').required();
    else if (schema.type !== 'object') at.to('type').invalid('An embedded resource must be an `object`.');
    if (!schema[PRESERVES_UNKNOWN] && !schema.properties)
      at.to('properties').required(`An embedded resource needs \`properties\` or ${code(PRESERVES_UNKNOWN)}.`);
  } else if (!schema.type && !schema[INT_OR_STRING] && !schema[PRESERVES_UNKNOWN]) {
    at.to('type').required('Every field of a schema needs a `type`.');
  }
  checkPattern(at, schema);
}

function checkPattern(at: SchemaField, schema: Schema): void {
  if (typeof schema.pattern === 'string' && !compilePattern(schema.pattern))
    at.to('pattern').invalid(
      "This is not a regular expression in Go's dialect, which has no look-around or back-reference.",
    );
}

function checkCondition(at: SchemaField, schema: Schema): void {
  checkPattern(at, schema);
  for (const key of STRUCTURAL)
    if (key === 'default' ? schema[key] !== undefined : schema[key])
      at.to(key).forbidden(`${code(key)} belongs outside \`allOf\`, \`anyOf\`, \`oneOf\` and \`not\`.`);
}

function checkDefault(at: SchemaField, schema: Schema, { release }: RuleSettings): void {
  if (schema.default === undefined || schema.default === null) return;
  const field = at.to('default');
  if (unknownFieldsIn(schema.default, schema).length > 0)
    field.invalid('The default has a field that its schema lacks.');
  // Kubernetes does not check a default for duplicates under `x-kubernetes-list-type`.
  const errors = [...validateValue(schema.default, schema, ['default'])].filter(
    ({ type }) => type !== 'Duplicate value',
  );
  for (const { field: name, type, explanation } of errors)
    field.printedAs(name === '<nil>' ? 'default' : name.replace(/^default\[/, 'default.[')).report(type, explanation);
  // Kubernetes does not look for defaults in the values of a map.
  if (errors.length > 0 || at.path.includes('additionalProperties')) return;
  for (const old of [schema.default, undefined]) {
    const [error] = validateRules(schema.default, old, schema, { release }, ['default']).errors;
    if (error) return field.printedAs(error.field).report(error.type, error.explanation);
  }
}

function checkKeywords(at: SchemaField, schema: Schema): void {
  if (schema.type) typeName(textField(at, 'type'));
  if (schema.type === 'null') at.to('type').forbidden('Use `nullable: true` instead.');
  if (schema.uniqueItems) at.to('uniqueItems').forbidden(`Use ${code(`${LIST_TYPE}: set`)} instead.`);
  if (schema.properties && schema.additionalProperties !== undefined && schema.additionalProperties !== true)
    at.to('additionalProperties').forbidden('A schema cannot have both `properties` and `additionalProperties`.');
  if (schema[MAP_TYPE] !== undefined) {
    requireType(at, 'object', MAP_TYPE);
    mapType(textField(at, MAP_TYPE));
  }
  if (schema[RULES])
    at.to(RULES)
      .holding(schemasOf(schema[RULES]))
      .each((field, rule) => validateRuleFields(field, rule, schema));
  if (schema[LIST_TYPE] !== undefined || schema[LIST_KEYS]) checkListType(at, schema);
}

function requireType(at: SchemaField, type: string, keyword: string): void {
  const explanation = `${code(keyword)} needs the type ${code(type)} here.`;
  if (!at.value?.type) at.to('type').required(explanation);
  else if (at.value.type !== type) at.to('type').invalid(explanation);
}

function checkListType(at: SchemaField, schema: Schema): void {
  const type = schema[LIST_TYPE];
  const item = schemaOf(schema.items);
  const items = at.to('items').holding(item);
  if (schema[LIST_KEYS] && type !== 'map')
    textField(at, LIST_TYPE).require((field) => field.invalid(`Only a list of the type \`map\` has keys.`));
  if (type === undefined) return;
  requireType(at, 'array', LIST_TYPE);
  listType(textField(at, LIST_TYPE));
  if (type !== 'atomic' && item?.nullable)
    items.to('nullable').forbidden('The items of a set or a keyed list cannot be null.');
  if (type === 'set' && item?.type === 'object' && item[MAP_TYPE] !== 'atomic')
    items.to(MAP_TYPE).invalid('The mappings in a set must be `atomic`.');
  if (type === 'set' && (item?.[LIST_TYPE] ?? 'atomic') !== 'atomic')
    items.to(LIST_TYPE).invalid('The lists in a set must be `atomic`.');
  if (type === 'map') checkListKeys(at, schema);
}

function checkListKeys(at: SchemaField, schema: Schema): void {
  const item = schemaOf(schema.items);
  const items = at.to('items').holding(item);
  at.to(LIST_KEYS).require();
  if (item?.type !== 'object') {
    if (item) items.to('type').invalid('The items of a keyed list must be of the type `object`.');
    else items.required();
    return;
  }
  const keys = textsAt(schema[LIST_KEYS]);
  if (new Set(keys).size < keys.length) at.to(LIST_KEYS).invalid('A key is named twice.');
  for (const key of keys) {
    const member = memberOf(item, key);
    const field = items.to('properties').holding(objectAt(item.properties)).entry(key).holding(member);
    const role = `${code(key)} identifies an item, so it`;
    if (!member) at.to(LIST_KEYS).invalid(`The items have no field ${code(key)}.`);
    else if (member.default === undefined && !listAt(item.required).includes(key))
      field.to('default').required(`${role} must be required or have a default.`);
    if (member?.type === 'object' || member?.type === 'array') field.to('type').invalid(`${role} must be a scalar.`);
    if (member?.nullable) field.to('nullable').forbidden(`${role} cannot be null.`);
  }
}
