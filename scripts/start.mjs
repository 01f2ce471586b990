// Builds Drydock and opens it on the examples: in VS Code where there is one, or else in the terminal.
import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

const EDITORS = ['code', 'code-insiders', 'codium', 'cursor'];
const root = resolve(import.meta.dirname, '..');

function node(...args) {
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

function openEditor() {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return false;
  // A copy, so that trying the quick fixes leaves the checkout clean.
  const examples = join(root, 'out/examples');
  rmSync(examples, { recursive: true, force: true });
  cpSync(join(root, 'media/examples'), examples, { recursive: true });
  const args = ['--new-window', `--extensionDevelopmentPath=${root}`, examples, join(examples, 'README.md')];
  // On Windows an editor's command is a batch file, which only a shell runs.
  const shell = process.platform === 'win32';
  return EDITORS.some(
    (editor) => spawnSync(editor, shell ? args.map((arg) => `"${arg}"`) : args, { shell }).status === 0,
  );
}

function playExamples() {
  console.log('No VS Code with a display was found, so the examples play here.');
  const files = readdirSync(join(root, 'media/examples'), { recursive: true });
  for (const scenario of files.filter((file) => file.endsWith('.drydock')).sort()) {
    const path = join('media/examples', scenario);
    console.log(`\n━━━ drydock run ${path}\n`);
    node('dist/cli.js', 'run', path);
  }
}

node('scripts/build.mjs');
if (openEditor()) console.log('Drydock is open in your editor, on a copy of media/examples.');
else playExamples();
