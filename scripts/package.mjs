// Builds drydock.vsix.
// usage: npm run package [-- [--out FILE] URL]     where URL serves this repository's files over HTTPS
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';

const root = resolve(import.meta.dirname, '..');
const PAGE = 'out/extension-page.md';
const { values, positionals } = parseArgs({ options: { out: { type: 'string' } }, allowPositionals: true });
const [published] = positionals;

// The extension's page in the editor takes pictures and links only from the web. Without an address they would be broken.
const readme = readFileSync(join(root, 'README.md'), 'utf8');
const offline = readme.replace(/^!\[.*\n\n/gm, '').replace(/\[([^\]]+)\]\((?!https:|#)[^)]+\)/g, '$1');
mkdirSync(join(root, 'out'), { recursive: true });
writeFileSync(join(root, PAGE), published ? readme : offline);

await createVSIX({
  cwd: root,
  packagePath: values.out ? resolve(values.out) : join(root, 'drydock.vsix'),
  readmePath: PAGE,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: !!published,
  baseContentUrl: published,
  baseImagesUrl: published,
});
