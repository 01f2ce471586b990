// The API types of one release, read from their Go source: what OpenAPI leaves out, and all of a release that is not run.
import { execFileSync } from 'node:child_process';

const STRUCT = /((?:^\/\/.*\n|^\n)*)^type (\w+) struct \{\n([^]*?)^\}/gm;
const ALIAS = /^type (\w+) (?:= )?([\w.*[\]]+)(?: \/\/.*)?$/gm;
const FIELD = /((?:^\t\/\/.*\n)*)^\t(?:\w+ +)?([\w.*[\]]+)\s+`([^`]*json:"([^"]*)"[^`]*)`/gm;
const IMPORT = /^(?:import |\t)(\w+ )?"(k8s\.io\/[^"]+)"/gm;

/** The named types of one release, such as `1.34`, by OpenAPI name. `clone` is a clone of kubernetes/api. */
export function goTypes(clone, release) {
  const git = (...args) => execFileSync('git', ['-C', clone, ...args], { encoding: 'utf8', maxBuffer: 1 << 28 });
  // A release that has no tag yet is read from the main branch.
  const tag = git('tag', '--list', `kubernetes-${release}.0`).trim() || 'HEAD';
  const types = new Map();
  for (const file of git('ls-tree', '-r', '--name-only', tag).split('\n')) {
    const [, folder, version] = /^(\w+)\/(v\w+)\/types(?!_swagger|\w*_test)\w*\.go$/.exec(file) ?? [];
    if (!folder) continue;
    const group = /GroupName = "(.*)"/.exec(git('show', `${tag}:${folder}/${version}/register.go`))?.[1];
    const apiVersion = group ? `${group}/${version}` : version;
    const source = git('show', `${tag}:${file}`);
    const prefix = `io.k8s.api.${folder}.${version}`;
    const qualified = qualifierFor(source, prefix);
    for (const [, name, type] of source.matchAll(ALIAS)) types.set(`${prefix}.${name}`, { alias: qualified(type) });
    for (const [, comment, name, body] of source.matchAll(STRUCT)) {
      types.set(`${prefix}.${name}`, {
        kind: comment.includes('+genclient\n') ? `${apiVersion} ${name}` : undefined,
        namespaced: !comment.includes('+genclient:nonNamespaced'),
        atomic: comment.includes('+structType=atomic'),
        fields: [...body.matchAll(FIELD)].map((match) => fieldOf(match, qualified)),
      });
    }
  }
  for (const type of types.values()) type.fields &&= inlined(type, types);
  return types;
}

/** Gives a type's name as OpenAPI has it: `[]v1.Taint` becomes `[]io.k8s.api.core.v1.Taint`. */
function qualifierFor(source, prefix) {
  const imports = new Map(
    [...source.matchAll(IMPORT)].map(([, alias, path]) => [
      alias?.trim() ?? path.split('/').at(-1),
      path.replace('k8s.io', 'io.k8s').replaceAll('/', '.'),
    ]),
  );
  return (type) => type.replace(/(?:(\w+)\.)?([A-Z]\w*)$/, (_, from, name) => `${imports.get(from) ?? prefix}.${name}`);
}

function fieldOf([, comment, type, tags, json], qualified) {
  const [name, ...options] = json.split(',');
  const marked = (marker) => [...comment.matchAll(new RegExp(`// \\+${marker}=(\\w+)`, 'g'))].map(([, value]) => value);
  const extensions = {
    'x-kubernetes-patch-strategy': /patchStrategy:"(.*?)"/.exec(tags)?.[1],
    'x-kubernetes-patch-merge-key': /patchMergeKey:"(.*?)"/.exec(tags)?.[1],
    'x-kubernetes-list-type': marked('listType')[0],
    'x-kubernetes-list-map-keys': marked('listMapKey'),
    'x-kubernetes-map-type': marked('mapType')[0],
  };
  const always = !options.includes('omitempty');
  return { name, type: qualified(type), pointer: type.startsWith('*'), always, extensions };
}

function inlined({ fields }, types) {
  return fields.flatMap((field) => {
    if (field.name) return field.name === '-' ? [] : [field];
    const embedded = types.get(field.type);
    return embedded ? inlined(types.get(embedded.alias) ?? embedded, types) : [];
  });
}

const PRIMITIVES = {
  string: { type: 'string' },
  bool: { type: 'boolean' },
  int32: { format: 'int32' },
  int64: { format: 'int64' },
  '[]byte': { format: 'byte' },
  'io.k8s.apimachinery.pkg.types.UID': { type: 'string' },
  'io.k8s.apimachinery.pkg.apis.meta.v1.Duration': { type: 'string' },
  'io.k8s.apimachinery.pkg.types.NodeName': { type: 'string' },
};

/** A Go type as OpenAPI would describe it. */
export function schemaOf(type, types) {
  if (type in PRIMITIVES) return PRIMITIVES[type];
  const [, wrapper, inner] = /^(\*|\[\]|map\[.*?\])(.+)/.exec(type) ?? [];
  if (wrapper === '*') return schemaOf(inner, types);
  if (wrapper === '[]') return { type: 'array', items: schemaOf(inner, types) };
  if (wrapper) return { type: 'object', additionalProperties: schemaOf(inner, types) };
  const alias = types.get(type)?.alias;
  return alias ? schemaOf(alias, types) : { $ref: type };
}

/** The optional scalars of metadata, CustomResourceDefinition and APIService that are pointers. */
const POINTERS =
  /^(controller|blockOwnerDeletion|deletionGracePeriodSeconds|port|multipleOf|m(in|ax)[A-Zi]\w+|x-kubernetes-preserve-unknown-fields)$/;

/** The same facts for the few structs that live in other repositories. OpenAPI gives a default to what is always there. */
export function inferredField(name, schema) {
  const always = schema.default !== undefined;
  return { pointer: !always && (Boolean(schema.$ref ?? schema.allOf) || POINTERS.test(name)), always };
}
