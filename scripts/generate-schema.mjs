// Usage: node scripts/generate-schema.mjs CLONE
// Writes the tables in src/kube/schema, whose notation shape.ts describes. CLONE is a git clone of kubernetes/api, and
// the context of `kubectl` is a new Kubernetes 1.34 cluster, from which this only reads. The other releases'
// differences come from the Go types.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { goTypes, inferredField, schemaOf } from './schema/go-types.mjs';

/** The minor versions that are played, and the one that `kubectl` talks to. */
const MINORS = [30, 31, 32, 33, 34, 35, 36, 37];
const RUNNING = 34;
/** Only stable versions are served by default, but for this one. It has the fields of its successor. */
const SERVED_BETA = { apiVersion: 'flowcontrol.apiserver.k8s.io/v1beta3', until: 32 };
const SCALARS = {
  'resource.Quantity': 'quantity',
  'intstr.IntOrString': 'intOrString',
  'meta.Time': 'time',
  'meta.MicroTime': 'microTime',
  'meta.FieldsV1': 'any',
  'meta.GroupResource': '{}string',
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
    .replace(/\.(v\d\w*)\./, '/$1.')
    .split('.')
    .slice(-2)
    .join('.');

const clone = process.argv[2];
if (!clone) throw new Error('Name a clone of kubernetes/api.');
const releases = MINORS.map((minor) => ({ minor, types: goTypes(clone, `1.${minor}`) }));
const go = releases.find(({ minor }) => minor === RUNNING).types;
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
    const schema = schemaNameOf(apiVersion, kind);
    resources.push({ apiVersion, kind, name, namespaced, schema, shortNames, categories, subresources });
  }
}
addOtherResources();

write('resources.json', resources.map(rowOf));
write('structs.json', Object.fromEntries(Object.entries(structs).sort()));
write('unserved.json', unservedKinds());

/** Those that the running release does not serve. Each follows the others of its group. */
function addOtherResources() {
  const groupOf = ({ apiVersion }) => apiVersion.split('/')[0];
  const add = (resource) => {
    const last = resources.findLastIndex((other) => groupOf(other) === groupOf(resource));
    resources.splice(last < 0 ? resources.length : last + 1, 0, resource);
  };
  for (const stable of resources.filter((each) => groupOf(each) === groupOf(SERVED_BETA)))
    add({ ...stable, ...SERVED_BETA });
  for (const [schema, { kind: id = '', namespaced, fields }] of releases.at(-1).types) {
    const [apiVersion, kind] = id.split(' ');
    if (!/\/v\d+$/.test(apiVersion) || go.has(schema)) continue;
    const name = kind.toLowerCase().replace(/y$/, 'ie') + 's';
    const subresources = fields.some((field) => field.name === 'status') ? ['status'] : [];
    add({ apiVersion, kind, name, namespaced, schema, shortNames: [], categories: [], subresources });
  }
}

function rowOf({ apiVersion, kind, name, namespaced, schema, shortNames, categories, subresources, until }) {
  const lifespan = until ? [`until=${until}`] : go.has(schema) || !schemas[schema] ? lifespanOf(typed(schema)) : [];
  const [scope, struct] = [namespaced ? 'namespaced' : 'cluster', typeOf({ $ref: schema })];
  const columns = [apiVersion, kind, name, scope, struct, shortNames, categories, subresources];
  return [columns.join(' ').trim(), ...lifespan].join(';');
}

/** The releases whose Go types have this one. */
function typed(name) {
  return releases.filter(({ types }) => types.has(name));
}

/** The traits of what only some of the releases have, out of those `among` which it could be. */
function lifespanOf(having, among = releases) {
  const [first, last] = [having[0], having.at(-1)];
  return [
    ...(first === among[0] ? [] : [`since=${first.minor}`]),
    ...(last === among.at(-1) ? [] : [`until=${last.minor + 1}`]),
  ];
}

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
  const { properties = {}, required = [], 'x-kubernetes-map-type': mapType } = schemas[name] ?? {};
  const among = typed(name);
  if (!schemas[name] && among.length === 0) throw new Error(`${name} is in no release's types`);
  const fieldIn = ({ types }, key) => types.get(name).fields.find((field) => field.name === key);
  const goKeys = among.flatMap(({ types }) => types.get(name).fields.map((field) => field.name));
  const { kind, atomic = mapType === 'atomic' } = schemas[name] ? {} : among.at(-1).types.get(name);
  const described = kind ? { apiVersion: { type: 'string' }, kind: { type: 'string' } } : properties;
  const fields = [...new Set([...Object.keys(described), ...goKeys])].map((key) => {
    const having = among.filter((release) => fieldIn(release, key));
    const source = having.find(({ minor }) => minor === RUNNING) ?? having.at(-1);
    const goField = among.length > 0 ? source && fieldIn(source, key) : inferredField(key, described[key]);
    if (!goField && !['apiVersion', 'kind'].includes(key)) throw new Error(`${name} has no Go field for ${key}`);
    const schema = described[key] ?? { ...schemaOf(goField.type, source.types), ...goField.extensions };
    const traits = [...traitsOf(schema, goField), ...(source ? lifespanOf(having, among) : [])];
    if (required.includes(key)) traits.push('required');
    return [`${key}:${goField?.pointer ? '*' : ''}${typeOf(schema)}`, ...traits].join(';');
  });
  structs[short] = [...(atomic ? ['atomic'] : []), ...fields].join(' ');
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

/** Kinds that no release serves by default, with the releases that have their Go types. */
function unservedKinds() {
  const served = new Set(resources.map(({ apiVersion, kind }) => `${apiVersion} ${kind}`));
  const all = releases.flatMap(({ types }) => [...types].filter(([, { kind }]) => kind && !served.has(kind)));
  return Object.fromEntries(all.map(([name, { kind }]) => [kind, lifespanOf(typed(name)).join(';')]).sort());
}

function write(file, table) {
  fs.writeFileSync(new URL(`../src/kube/schema/${file}`, import.meta.url), `${JSON.stringify(table, null, 2)}\n`);
}
