// Usage: node scripts/generate-schema.mjs CLONE
// Writes the tables in src/kube/schema, whose notation shape.ts describes. CLONE is a git clone of kubernetes/api, and
// the context of `kubectl` is a new Kubernetes 1.34 cluster, from which this only reads.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { goTypes, inferredField } from './schema/go-types.mjs';

const SIMULATED = '1.34';
const LATER = ['1.35', '1.36'];
const SCALARS = {
  'resource.Quantity': 'quantity',
  'intstr.IntOrString': 'intOrString',
  'meta.Time': 'time',
  'meta.MicroTime': 'microTime',
  'meta.FieldsV1': 'any',
  'runtime.RawExtension': 'any',
  'apiextensions.JSON': 'any',
  'apiextensions.JSONSchemaPropsOrStringArray': 'any',
  'apiextensions.JSONSchemaPropsOrArray': '~apiextensions.JSONSchemaProps',
  'apiextensions.JSONSchemaPropsOrBool': '~apiextensions.JSONSchemaProps',
};

const get = (url) => JSON.parse(execFileSync('kubectl', ['get', '--raw', url], { maxBuffer: 1 << 28 }));
const shortName = (name) =>
  name
    .replace(/\.v1\./, '.')
    .replace(/\.(v\d+)\./, '/$1.')
    .split('.')
    .slice(-2)
    .join('.');

const clone = process.argv[2];
if (!clone) throw new Error('Name a clone of kubernetes/api.');
const go = goTypes(clone, SIMULATED);
const later = LATER.map((release) => [release, goTypes(clone, release)]);
const schemas = {};
const structs = {};
const resources = [];

const versions = get('/apis').groups.flatMap((group) => group.versions.map(({ groupVersion }) => groupVersion));
for (const apiVersion of ['v1', ...versions]) {
  const url = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
  Object.assign(schemas, get(`/openapi/v3${url}`).components.schemas);
  const served = get(url).resources;
  for (const { name, kind, namespaced, shortNames = [], categories = [] } of served) {
    if (name.includes('/')) continue;
    const subresources = ['status', 'scale'].filter((part) => served.some((other) => other.name === `${name}/${part}`));
    const struct = typeOf({ $ref: schemaNameOf(apiVersion, kind) });
    const scope = namespaced ? 'namespaced' : 'cluster';
    resources.push([apiVersion, kind, name, scope, struct, shortNames, categories, subresources].join(' ').trim());
  }
}

write('resources.json', resources);
write('structs.json', Object.fromEntries(Object.entries(structs).sort()));
write('unserved.json', unservedKinds());

function schemaNameOf(apiVersion, kind) {
  const isIt = (gvk) => gvk.kind === kind && [gvk.group, gvk.version].filter(Boolean).join('/') === apiVersion;
  return Object.keys(schemas).find((name) => schemas[name]['x-kubernetes-group-version-kind']?.some(isIt));
}

function typeOf(schema) {
  const reference = (schema.$ref ?? schema.allOf?.[0].$ref)?.replace('#/components/schemas/', '');
  if (reference) return SCALARS[shortName(reference)] ?? addStruct(reference);
  if (schema.type === 'array') return `[]${typeOf(schema.items)}`;
  if (schema.type === 'object') return `{}${typeOf(schema.additionalProperties)}`;
  return schema.format === 'byte' ? 'bytes' : (schema.format ?? schema.type);
}

function addStruct(name) {
  const short = shortName(name);
  if (short in structs) return short;
  structs[short] = '';
  const { properties = {}, 'x-kubernetes-map-type': mapType } = schemas[name];
  const fields = Object.entries(properties).map(([key, schema]) => {
    const goField = go.has(name) ? go.get(name).fields.find((field) => field.name === key) : inferredField(key, schema);
    if (!goField && !['apiVersion', 'kind'].includes(key)) throw new Error(`${name} has no Go field for ${key}`);
    return [`${key}:${goField?.pointer ? '*' : ''}${typeOf(schema)}`, ...traitsOf(schema, goField)].join(';');
  });
  const added = new Map();
  for (const [release, types] of later) {
    for (const { name: key } of types.get(name)?.fields ?? [])
      if (!(key in properties) && !added.has(key)) added.set(key, `${key}:any;since=${release}`);
  }
  structs[short] = [...(mapType === 'atomic' ? ['atomic'] : []), ...fields, ...added.values()].join(' ');
  return short;
}

function* traitsOf(schema, goField) {
  const extension = (name) => schema[`x-kubernetes-${name}`];
  if (goField?.always) yield 'always';
  yield* extension('patch-strategy')?.split(',') ?? [];
  if (extension('patch-merge-key')) yield `mergeKey=${extension('patch-merge-key')}`;
  if (extension('list-type') === 'map') yield `keys=${extension('list-map-keys')}`;
  if (extension('list-type') === 'set') yield 'set';
  if (extension('map-type')) yield extension('map-type');
  if (schema.default && typeof schema.default === 'string') yield `default=${schema.default}`;
}

/** Kinds that have Go types but are not served, each with the first of these releases that has it. */
function unservedKinds() {
  const kinds = {};
  for (const [release, types] of [[SIMULATED, go], ...later]) {
    for (const { kind } of types.values())
      if (kind && !resources.some((row) => row.startsWith(`${kind} `))) kinds[kind] ??= release;
  }
  return kinds;
}

function write(file, table) {
  fs.writeFileSync(new URL(`../src/kube/schema/${file}`, import.meta.url), `${JSON.stringify(table, null, 2)}\n`);
}
