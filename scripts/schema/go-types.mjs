// What OpenAPI leaves out, read from the Go types: which fields are pointers, and which are written even when empty.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const PACKAGES = {
  'k8s.io/api': /^\w+\/v\w+$/,
  'k8s.io/apimachinery': /^pkg\/apis\/meta\/v1$/,
  'k8s.io/apiextensions-apiserver': /^pkg\/apis\/apiextensions\/v1$/,
  'k8s.io/kube-aggregator': /^pkg\/apis\/apiregistration\/v1$/,
};
const STRUCT = /((?:^\/\/.*\n|^\n)*)^type (\w+) struct \{\n([^]*?)^\}/gm;
const FIELD = /^\t(?:\w+\s+)?([\w.*[\]]+)\s+`[^`]*json:"([^"]*)"/gm;

/** The structs of one release, such as `v0.34.3`, by OpenAPI name. */
export function goTypes(version, modules = Object.keys(PACKAGES)) {
  const structs = new Map();
  for (const module of modules) {
    const download = execFileSync('go', ['mod', 'download', '-json', `${module}@${version}`], { cwd: os.tmpdir() });
    const root = JSON.parse(download).Dir;
    for (const file of fs.readdirSync(root, { recursive: true })) {
      const folder = path.dirname(file);
      if (!PACKAGES[module].test(folder) || !/(?<!_test|\.pb)\.go$/.test(file)) continue;
      const prefix = `io.k8s.${module.slice('k8s.io/'.length)}.${folder.replaceAll('/', '.')}`;
      const group = /GroupName = "(.*)"/.exec(fs.readFileSync(path.join(root, folder, 'register.go'), 'utf8'))?.[1];
      const apiVersion = path.posix.join(group ?? '', path.basename(folder));
      for (const [, comment, name, body] of fs.readFileSync(path.join(root, file), 'utf8').matchAll(STRUCT)) {
        const kind = comment.includes('+genclient\n') ? { apiVersion, kind: name } : undefined;
        structs.set(`${prefix}.${name}`, { prefix, kind, fields: [...body.matchAll(FIELD)].map(fieldOf) });
      }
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
