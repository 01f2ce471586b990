import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { createTarGzip } from 'nanotar';
import { describe, expect, test } from 'vitest';
import { nodeHost } from '../../../src/workspace';
import { candidatesFor } from '../../../src/workspace/io/processes/find-program';
import { Programs } from '../../../src/workspace/io/programs';
import { block } from '../../support/manifests';
import { folderWith, isInstalled } from '../../support/folder';

test('no program is sought in the working directory, and Windows finds shims', () => {
  expect(candidatesFor('helm', { PATH: '.;bin;"C:\\a b";', PATHEXT: '.EXE;.CMD' }, win32)).toEqual([
    'C:\\a b\\helm.EXE',
    'C:\\a b\\helm.CMD',
  ]);
  expect(candidatesFor('helm', { PATH: ':.:/usr/bin' }, posix)).toEqual(['/usr/bin/helm']);
});

describe.skipIf(process.platform === 'win32')('a program', () => {
  function run(script, { mode = 0o755, timeoutMs = 20_000 } = {}) {
    const { root } = folderWith({ helm: `#!/bin/sh\n${script}\n` });
    chmodSync(`${root}/helm`, mode);
    return {
      root,
      ...new Programs(nodeHost, true, { helm: `${root}/helm` }).run('helm', [], { folder: root }, timeoutMs),
    };
  }
  const isRunning = (id) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', id], { encoding: 'utf8' }).stdout);

  test('gets a proxy that leads nowhere, and no git protocol', () => {
    const { stdout } = run('echo "$HTTPS_PROXY $http_proxy [$NO_PROXY] $GIT_ALLOW_PROTOCOL"');
    expect(Buffer.from(stdout).toString()).toBe('http://127.0.0.1:0 http://127.0.0.1:0 [] none\n');
  });

  test.each([
    ['ends', 'true', 'succeeded', 20_000],
    ['is stopped', 'wait', 'timed-out', 2000],
  ])('leaves no child when it %s', async (_, last, ending, timeoutMs) => {
    const outcome = run(`sleep 600 &\necho $! > id\n${last}`, { timeoutMs });
    expect(outcome.ending).toBe(ending);
    await expect.poll(() => isRunning(readFileSync(`${outcome.root}/id`, 'utf8').trim())).toBe(false);
  });

  test('runs beside another, and is stopped if it is abandoned', () => {
    const { root } = folderWith({ helm: '#!/bin/sh\necho $$ > $1\nuntil [ -s $2 ]; do sleep 0.02; done\n' });
    chmodSync(`${root}/helm`, 0o755);
    const programs = new Programs(nodeHost, true, { helm: `${root}/helm` });
    const [first, second] = [
      ['a', 'never'],
      ['b', 'a'],
    ].map((args) => programs.start('helm', args, { folder: root }));
    expect(second.result().ending).toBe('succeeded');
    const id = readFileSync(`${root}/a`, 'utf8').trim();
    expect(isRunning(id)).toBe(true);
    first.abandon();
    expect(isRunning(id)).toBe(false);
  });

  test('that cannot start is not said to refuse its input', () => {
    expect([run('exit 1'), run('exit 126'), run('', { mode: 0o644 })].map(({ ending }) => ending)).toEqual([
      'failed',
      'broken',
      'broken',
    ]);
  });
});

describe('a URL is spotted before any program runs', () => {
  const URL = 'http://127.0.0.1:0/a';

  test.runIf(isInstalled('kustomize'))('in a field in capitals, and the rest is built without it', () => {
    const checked = folderWith({ 'kustomization.yaml': `Resources: ['${URL}']` }).checked();
    expect(checked).toMatchObject({ diagnostics: [], notSimulated: [{ kind: 'remote file' }] });
  });

  test('in an inline transformer', () => {
    const text = `transformers:\n  - |\n    apiVersion: builtin\n    kind: PatchTransformer\n    metadata: { name: a }\n    path: ${URL}\n`;
    expect(folderWith({ 'kustomization.yaml': text }).checked().diagnostics).toMatchObject([
      { rule: 'not-rendered', message: expect.not.stringContaining('failed') },
    ]);
  });

  test.runIf(isInstalled('helm'))("in a packed dependency's schema, and the chart is played without it", async () => {
    const archive = await createTarGzip([
      { name: 'db/Chart.yaml', data: 'apiVersion: v2\nname: db\nversion: 1.0.0\n' },
      { name: 'db/values.schema.json', data: JSON.stringify({ $ref: URL }) },
      { name: 'db/templates/a.yaml', data: block.configMap('a') },
    ]);
    const { checked } = folderWith({
      'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'charts/db-1.0.0.tgz': archive,
    });
    expect(checked()).toMatchObject({
      diagnostics: [],
      sets: [{ objects: 1 }],
      notSimulated: [{ file: expect.stringContaining('db-1.0.0.tgz') }],
    });
  });
});
