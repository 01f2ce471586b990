// Installs the dependencies unless they are all there, so that `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const root = resolve(import.meta.dirname, '..');
const read = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
const { packages } = read('package-lock.json');

const installed = Object.keys(read('package.json').devDependencies).every((name) => {
  const folder = `node_modules/${name}`;
  const manifest = `${folder}/package.json`;
  return existsSync(join(root, manifest)) && read(manifest).version === packages[folder]?.version;
});

if (!installed) {
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error';
  console.log('Installing dependencies…');
  process.exit(spawnSync(command, { cwd: root, shell: true, stdio: 'inherit' }).status ?? 1);
}
