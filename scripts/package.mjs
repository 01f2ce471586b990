// Builds drydock.vsix. The extension's page in the editor reads no file, so its README carries its pictures inside it.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';

const root = resolve(import.meta.dirname, '..');
const PAGE = 'out/extension-page.md';

const page = readFileSync(join(root, 'README.md'), 'utf8')
  .replace(
    /(?<=!\[.*?\]\().+?\.png(?=\))/g,
    (path) => `data:image/png;base64,${readFileSync(join(root, path), 'base64')}`,
  )
  // A link to a file would lead nowhere from there.
  .replace(/(?<!!)\[([^\]]+)\]\((?!https:|#)[^)]+\)/g, '$1');
mkdirSync(join(root, 'out'), { recursive: true });
writeFileSync(join(root, PAGE), page);

await createVSIX({
  cwd: root,
  packagePath: join(root, 'drydock.vsix'),
  readmePath: PAGE,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
