// A real Neovim with the set-up that docs/editors.md gives. DRYDOCK names the program, if not the one in dist/.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { PATIENCE_MS, temporaryFolder } from './harness/editor.mjs';
import { copyOf, ROOT } from './harness/workbench.mjs';

const SESSION = `
vim.cmd('edit service.yaml')
vim.cmd('%s/app: nginx/app: ngnix/ | write')
vim.wait(${PATIENCE_MS}, function() return #vim.diagnostic.get(0) > 0 end)
local position = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 5, character = 4 } }
local _, reply = next(vim.lsp.buf_request_sync(0, 'textDocument/hover', position, ${PATIENCE_MS}))
io.stdout:write(vim.fn.json_encode({ line = vim.diagnostic.get(0)[1].lnum, code = vim.diagnostic.get(0)[1].code, hover = reply.result.contents.value }))
`;

test('Neovim shows the warning and the hover on a misspelt selector', () => {
  const home = temporaryFolder();
  const [, setUp] = /```lua\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/editors.md'), 'utf8'));
  writeFileSync(join(home, 'init.lua'), setUp);
  writeFileSync(join(home, 'session.lua'), SESSION);
  symlinkSync(process.env.DRYDOCK ?? join(ROOT, 'dist/cli.js'), join(home, 'drydock'));

  const args = [
    '--headless',
    '-n',
    '-i',
    'NONE',
    '-u',
    join(home, 'init.lua'),
    '-c',
    `luafile ${home}/session.lua`,
    '-c',
    'qall!',
  ];
  const output = execFileSync('nvim', args, {
    cwd: copyOf('media/examples/3-deployment-and-bare-pod'),
    env: { ...process.env, PATH: home + delimiter + process.env.PATH, XDG_CACHE_HOME: home, XDG_STATE_HOME: home },
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 3 * PATIENCE_MS,
  });
  const { hover, ...diagnostic } = JSON.parse(output);
  assert.deepEqual(diagnostic, { line: 6, code: 'service-selects-nothing' });
  assert.match(hover, /no pod/i);
});
