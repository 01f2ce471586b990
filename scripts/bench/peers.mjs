// Two validators that do not simulate, as whole processes. They are installed apart from the project's dependencies.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkProcess, parseProcess } from './check.mjs';
import { importSource, ms, ROOT, runNode, sideBySide, times } from './measure.mjs';
import { application, writeApplications } from './workspaces.mjs';

const PACKAGES = ['yaml-language-server@1.25.0', '@monokle/validation@0.33.0', '@monokle/parser@0.3.2'];
const HOME = join(ROOT, '.tools/peers');
const JSON_TYPES = {
  boolean: 'boolean',
  int32: 'integer',
  int64: 'integer',
  double: 'number',
  intOrString: ['integer', 'string'],
  quantity: ['number', 'string'],
};

function install() {
  if (existsSync(join(HOME, 'node_modules/@monokle/parser'))) return;
  mkdirSync(HOME, { recursive: true });
  writeFileSync(join(HOME, 'package.json'), '{}');
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...PACKAGES], {
    cwd: HOME,
    stdio: 'ignore',
  });
}

/** Both would download their schemas. They get ours instead, for just the kinds in use and with no prose, which favours them. */
function schemaOf({ type, fields, item }) {
  if (type === 'struct')
    return {
      type: 'object',
      additionalProperties: false,
      properties: Object.fromEntries([...fields()].map(([name, shape]) => [name, schemaOf(shape)])),
    };
  if (type === 'map') return { type: 'object', additionalProperties: schemaOf(item) };
  if (type === 'list') return { type: 'array', items: schemaOf(item) };
  return type === 'any' ? {} : { type: JSON_TYPES[type] ?? 'string' };
}

export async function* measure(scratch) {
  install();
  const { versionsOfKind } = await importSource("export { versionsOfKind } from './src/kube/schema/kinds';", scratch);
  const schemas = join(scratch, 'schemas.json');
  writeFileSync(
    schemas,
    JSON.stringify(
      Object.fromEntries(
        ['Deployment', 'Service', 'ConfigMap'].map((kind) => [kind, schemaOf(versionsOfKind(kind)[0].shape)]),
      ),
    ),
  );
  const { folder } = writeApplications(join(scratch, 'peers'), 1000);
  // A fault that a schema can see shows that each peer did its work.
  writeFileSync(join(folder, 'faulty.yaml'), application('faulty').replace('replicas: 3', 'replicas: three'));

  const peer = (name) => () =>
    runNode([join(import.meta.dirname, 'peer.mjs'), name, HOME, schemas, folder], /faulty\.yaml/);
  const [parse, ...rest] = await sideBySide(5, [
    parseProcess(folder),
    checkProcess(folder),
    peer('yaml-language-server'),
    peer('monokle'),
  ]);
  for (const [i, name] of ['Drydock', 'yaml-language-server 1.25', '`@monokle/validation` 0.33'].entries()) {
    yield [`${name}, 1,000 objects`, `${ms(rest[i])}, ${times(rest[i], parse)} parsing`];
  }
}
