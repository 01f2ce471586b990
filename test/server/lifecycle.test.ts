import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect, DRYDOCK_LSP, eventually, folderOf, program, write } from './client';
import { front, MISSPELT, shop } from './shop';

/** Loads `script` into each worker of the server. It can read and write files in `folder`. */
function inWorkers(script) {
  const folder = folderOf({
    'hook.cjs': `const fs = require('node:fs'), here = (name) => require('node:path').join(__dirname, name);
      if (!require('node:worker_threads').isMainThread) { ${script} }`,
  });
  return { folder, env: { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'hook.cjs'))}` } };
}

test('a workspace with no manifest starts no worker', async () => {
  const hook = inWorkers(`fs.writeFileSync(here('started'), '')`);
  const client = await connect(folderOf({ 'compose.yaml': 'services: {}\n', ...MISSPELT }), hook);
  client.open('compose.yaml');
  client.save('compose.yaml');
  expect(await client.hover('compose.yaml', 'services')).toBeUndefined();
  expect(await client.status('compose.yaml')).toEqual({ state: 'current', subject: { type: 'unrelated' } });
  expect(existsSync(join(hook.folder, 'started'))).toBe(false);

  client.open('service.yaml');
  await client.settled('service.yaml');
  expect(existsSync(join(hook.folder, 'started'))).toBe(true);
});

test('after the workers die, diagnostics come back', async () => {
  const hook = inWorkers(`if (!fs.existsSync(here('die'))) setInterval(() => {
    if (fs.existsSync(here('die'))) { fs.writeFileSync(here('died'), ''); process.exit(1); }
  }, 5);`);
  const client = await connect(folderOf(MISSPELT), hook);
  client.open('service.yaml');
  await client.settled('service.yaml');
  write(hook.folder, 'die', '');
  await eventually(() => existsSync(join(hook.folder, 'died'))).toBe(true);

  client.type('service.yaml', '80', '0');
  await eventually(() => client.marks('service.yaml')).toContain('error: 0');
  client.change(client.uri('service.yaml'), [{ text: front('shopp') }]);
  client.save('service.yaml');
  await eventually(() => client.marks('service.yaml')).toEqual([expect.stringMatching(/^warning: .*shopp$/)]);
});

test('a worker that always dies is reported, and is no clean result', async () => {
  const client = await connect(folderOf(MISSPELT), inWorkers('process.exit(1)'));
  client.open('service.yaml');
  await eventually(async () => (await client.status('service.yaml')).subject?.type).toBe('failed');
  expect(client.messages).toEqual([expect.stringMatching(/exited with code 1/)]);
});

test('during a long run hovers and refusals go on, also in a file that is opened then, and its progress can be cancelled', async () => {
  const folder = folderOf(MISSPELT);
  const client = await connect(folder, { capabilities: { window: { workDoneProgress: true } } });
  let token;
  client.connection.onRequest('window/workDoneProgress/create', () => null);
  client.connection.onUnhandledProgress(
    (progress) => (token = progress.value.kind === 'begin' ? progress.token : undefined),
  );
  client.open('service.yaml');
  await client.settled('service.yaml');
  await eventually(() => token).toBeUndefined();

  const rollout = 'kubectl apply -f large.yaml\n' + 'kubectl rollout restart deployment/shop\nsleep 1\n'.repeat(2000);
  write(folder, 'long/large.yaml', shop('shop', 300));
  client.open('long/rollouts.drydock', rollout);
  await eventually(() => token).toBeDefined();

  expect(await client.hover('service.yaml', 'selector')).toMatch(/no pod/i);
  client.type('service.yaml', '80', '0');
  await eventually(() => client.marks('service.yaml')).toContain('error: 0');
  expect((await client.status('long/rollouts.drydock')).state).toBe('running');

  const first = token;
  client.open('other/late.yaml', shop('late', -1));
  await eventually(() => client.marks('other/late.yaml')).toEqual(['error: -1']);
  expect((await client.status('long/rollouts.drydock')).state).toBe('running');
  await eventually(() => token !== undefined && token !== first).toBe(true);

  client.connection.sendNotification('window/workDoneProgress/cancel', { token });
  await eventually(async () => (await client.status('long/rollouts.drydock')).state).toBe('stale');
});

test('options of the wrong type are passed over', async () => {
  const client = await connect(folderOf(MISSPELT), { options: { choices: [7, null], settings: 'none' } });
  client.open('service.yaml');
  await eventually(() => client.marks('service.yaml')).toEqual([expect.stringMatching(/^warning/)]);
});

test('it shuts down cleanly while its workers are alive', async () => {
  const client = await connect(folderOf(MISSPELT), { args: DRYDOCK_LSP });
  client.open('service.yaml');
  await client.settled('service.yaml');
  await client.connection.sendRequest('shutdown');
  client.connection.sendNotification('exit');
  expect((await once(client.server, 'exit'))[0]).toBe(0);
});

/** A process that has ended may be listed until its new parent has collected it. */
const isRunning = (id) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', id], { encoding: 'utf8' }).stdout);

test.skipIf(process.platform === 'win32').each([
  ['says exit', ({ connection }) => connection.sendNotification('exit')],
  ['closes the pipe', ({ server }) => server.stdin.end()],
  ['sends SIGTERM', ({ server }) => server.kill('SIGTERM')],
  ['sends SIGKILL', ({ server }) => server.kill('SIGKILL')],
  ['hangs up', ({ server }) => server.kill('SIGHUP')],
])('no program or scratch folder is left when the editor %s during a render', async (_name, leave) => {
  const folder = folderOf({ 'kustomization.yaml': 'resources: [web.yaml]\n', 'web.yaml': shop() });
  const [temporary, notes] = [folderOf({}), folderOf({ ids: '' })];
  const ids = () => readFileSync(join(notes, 'ids'), 'utf8').split(/\s+/).filter(Boolean);
  // Its input closes once the janitor has been told of it.
  const kustomizePath = program(`cat\nsleep 600 &\necho $$ $! >> '${notes}/ids'\nwait`);
  const client = await connect(folder, {
    args: DRYDOCK_LSP,
    env: { TMPDIR: temporary },
    options: { settings: { kustomizePath } },
  });
  // An unsaved text is rendered in a scratch folder.
  client.open('web.yaml', shop('store'));
  await eventually(ids).toHaveLength(2);
  expect(readdirSync(temporary)).toHaveLength(1);

  leave(client);
  await once(client.server, 'exit');
  await eventually(() => readdirSync(temporary)).toEqual([]);
  expect(ids()).toHaveLength(2);
  await eventually(() => ids().filter(isRunning)).toEqual([]);
});
