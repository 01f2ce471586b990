// What OpenAPI leaves out, read from the Go types: which fields are pointers, and which are written even when empty.
import { execFileSync } from 'node:child_process';

const STRUCT = /((?:^\/\/.*\n|^\n)*)^type (\w+) struct \{\n([^]*?)^\}/gm;
const FIELD = /^\t(?:\w+ +)?([\w.*[\]]+)\s+`[^`]*json:"([^"]*)"/gm;

/** The structs of one release, such as `1.34`, by OpenAPI name. `clone` is a clone of kubernetes/api. */
export function goTypes(clone, release) {
  const git = (...args) => execFileSync('git', ['-C', clone, ...args], { encoding: 'utf8', maxBuffer: 1 << 28 });
  const tag = `kubernetes-${release}.0`;
  const structs = new Map();
  for (const file of git('ls-tree', '-r', '--name-only', tag).split('\n')) {
    const [, folder, version] = /^(\w+)\/(v\w+)\/types(?!_swagger|\w*_test)\w*\.go$/.exec(file) ?? [];
    if (!folder) continue;
    const prefix = `io.k8s.api.${folder}.${version}`;
    const group = /GroupName = "(.*)"/.exec(git('show', `${tag}:${folder}/${version}/register.go`))?.[1];
    const apiVersion = group ? `${group}/${version}` : version;
    for (const [, comment, name, body] of git('show', `${tag}:${file}`).matchAll(STRUCT)) {
      const kind = comment.includes('+genclient\n') ? `${apiVersion} ${name}` : undefined;
      structs.set(`${prefix}.${name}`, { prefix, kind, fields: [...body.matchAll(FIELD)].map(fieldOf) });
    }
  }
  for (const struct of structs.values()) struct.fields = inlined(struct, structs);
  return structs;
}

function fieldOf([, type, tag]) {
  const [name, ...options] = tag.split(',');
  return { name, type, pointer: type.startsWith('*'), always: !options.includes('omitempty') };
}

function inlined({ prefix, fields }, structs) {
  return fields.flatMap((field) => {
    if (field.name) return field.name === '-' ? [] : [field];
    const embedded = structs.get(`${prefix}.${field.type}`);
    return embedded ? inlined(embedded, structs) : [];
  });
}

/** The optional scalars of metadata, CustomResourceDefinition and APIService that are pointers. */
const POINTERS =
  /^(controller|blockOwnerDeletion|deletionGracePeriodSeconds|port|multipleOf|m(in|ax)[A-Zi]\w+|x-kubernetes-preserve-unknown-fields)$/;

/** The same facts for the few structs that live in other repositories. OpenAPI gives a default to what is always there. */
export function inferredField(name, schema) {
  const always = schema.default !== undefined;
  return { pointer: !always && (Boolean(schema.$ref ?? schema.allOf) || POINTERS.test(name)), always };
}
