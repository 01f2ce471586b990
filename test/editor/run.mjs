// Runs the tests that need a real editor: the API suite through @vscode/test-electron, then each *.ui.mjs.
// `node test/editor/run.mjs api` or `ui` runs only that half. Build first.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { copyOf, ROOT } from './harness/workbench.mjs';

const here = import.meta.dirname;
const [only] = process.argv.slice(2);

if (only !== 'ui') {
  await runTests({
    // Without CODE_SERVER, test-electron downloads desktop VS Code.
    vscodeExecutablePath: process.env.CODE_SERVER && join(here, 'harness/launcher.mjs'),
    extensionDevelopmentPath: ROOT,
    extensionTestsPath: join(here, 'suite/index.cjs'),
    launchArgs: [copyOf('media/examples')],
  });
}

if (only !== 'api') {
  const files = readdirSync(here).filter((name) => name.endsWith('.ui.mjs'));
  const args = ['--test', '--test-concurrency=2', '--test-reporter=spec', ...files];
  process.exitCode = spawnSync(process.execPath, args, { cwd: here, stdio: 'inherit' }).status ?? 1;
}
