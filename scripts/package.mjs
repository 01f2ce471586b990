// Builds drydock.vsix.
// usage: npm run package [-- URL]     where URL serves this repository's files over HTTPS
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';

const root = resolve(import.meta.dirname, '..');
const PAGE = 'out/extension-page.md';
const [published] = process.argv.slice(2);

// The extension's page in the editor takes pictures and links only from the web. Without an address they would be broken.
const readme = readFileSync(join(root, 'README.md'), 'utf8');
const offline = readme.replace(/^!\[.*\n\n/gm, '').replace(/\[([^\]]+)\]\((?!https:|#)[^)]+\)/g, '$1');
mkdirSync(join(root, 'out'), { recursive: true });
writeFileSync(join(root, PAGE), published ? readme : offline);

await createVSIX({
  cwd: root,
  packagePath: join(root, 'drydock.vsix'),
  readmePath: PAGE,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: !!published,
  baseContentUrl: published,
  baseImagesUrl: published,
});
