// Runs one peer on a folder, offline, and prints the files in which it finds a fault of shape.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [name, home, schemasPath, folder] = process.argv.slice(2);
const schemas = JSON.parse(readFileSync(schemasPath, 'utf8'));
const files = readdirSync(folder).map((path) => ({
  id: path,
  path,
  content: readFileSync(join(folder, path), 'utf8'),
}));

async function yamlLanguageServer() {
  const require = createRequire(join(home, 'package.json'));
  const { TextDocument } = require('vscode-languageserver-textdocument');
  const oneOf = Object.entries(schemas).map(([kind, schema]) => ({
    ...schema,
    properties: { ...schema.properties, kind: { enum: [kind] } },
  }));
  const service = require('yaml-language-server').getLanguageService({
    schemaRequestService: async () => JSON.stringify({ oneOf }),
  });
  service.configure({ validate: true, schemas: [{ uri: 'file:///kubernetes.json', fileMatch: ['*.yaml'] }] });
  for (const { path, content } of files) {
    if ((await service.doValidation(TextDocument.create(`file:///${path}`, 'yaml', 1, content), false)).length > 0)
      console.log(path);
  }
}

async function monokle() {
  const groupOf = (kind) => (kind === 'Deployment' ? 'apps' : 'core');
  const entries = Object.entries(schemas).map(([kind, schema]) => [`io.k8s.api.${groupOf(kind)}.v1.${kind}`, schema]);
  globalThis.fetch = async () => Response.json({ definitions: Object.fromEntries(entries) });
  const load = (path) => import(pathToFileURL(join(home, 'node_modules/@monokle', path)).href);
  const [{ createDefaultMonokleValidator }, { extractK8sResources }] = await Promise.all([
    load('validation/lib/node.js'),
    load('parser/lib/index.js'),
  ]);
  const { runs } = await createDefaultMonokleValidator().validate({ resources: extractK8sResources(files) });
  for (const { ruleId, locations } of runs[0].results)
    if (ruleId.startsWith('K8S001')) console.log(locations[0].physicalLocation.artifactLocation.uri);
}

await (name === 'monokle' ? monokle() : yamlLanguageServer());
