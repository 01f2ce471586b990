#!/usr/bin/env node
// Stands in for the VS Code executable, so that @vscode/test-electron runs its suite in code-server.
import { format, parseArgs } from 'node:util';
import { PATIENCE_MS, startEditor } from './editor.mjs';

const NOISE =
  /^(Resolv\w+ connection token|Creating a socket|\[reconnection-|\[Service Worker|Creation of workbench)|additional builtin extensions/;

const { values, positionals } = parseArgs({ strict: false });
const { extensionDevelopmentPath, extensionTestsPath } = values;
const editor = await startEditor();

const exitCode = await new Promise((finish, fail) => {
  const silence = setTimeout(() => fail(new Error(`The editor fell silent.\n${editor.serverLog()}`)), 3 * PATIENCE_MS);
  const log = (_level, parts) => {
    silence.refresh();
    const line = format(...parts);
    if (!NOISE.test(line)) console.log(line);
  };
  editor.page.on('crash', () => fail(new Error('The browser crashed.')));
  // The workbench calls these two globals when it runs extension tests.
  Promise.all([
    editor.page.exposeFunction('codeAutomationLog', log),
    editor.page.exposeFunction('codeAutomationExit', finish),
  ])
    .then(() => editor.open(positionals[0], { extensionDevelopmentPath, extensionTestsPath }))
    .catch(fail);
});
await editor.close();
process.exit(exitCode);
