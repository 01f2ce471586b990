import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { format } from '../../src/cli/run-text';
import { configMap, deployment } from '../kubectl/support';
import { folderOf } from '../server/client';
import { apply, play } from '../support/play';

const CLI = resolve(import.meta.dirname, '../../dist/cli.js');
const FILES = {
  'k8s/web.yaml': deployment('web'),
  'k8s/roll.drydock': 'assume web:* starts=2s\n\nkubectl apply -f web.yaml\nkubectl get pod ghost\n',
  'odd.drydock': 'sleep 1\nkubectl logs web\n',
  'chart/Chart.yaml': 'name: a',
  'broken.yaml': `${configMap('a')}\n---\na: [`,
  'fails.drydock': 'expect 1 ready\n',
  "it's a, b.yaml": configMap('a'),
};

function drydock(args: string[], cwd = folderOf(FILES)) {
  return spawnSync(process.execPath, [CLI, ...args], { cwd, encoding: 'utf8' });
}

describe('the program', () => {
  test('has help and a version', () => {
    expect(drydock(['run', '--help'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('drydock run FILE'),
    });
    expect(drydock(['--version'])).toMatchObject({ status: 0, stdout: `${version}\n` });
  });

  test.each([
    [['fly'], 'There is no command `fly`'],
    [['run'], 'takes one scenario'],
    [['run', 'k8s', '--fast'], 'There is no flag `--fast`'],
    [['run', 'k8s', '-o'], '`-o` needs a value'],
    [['run', 'k8s', '-o=xml'], 'not `xml`'],
    [['run', 'nope.drydock'], '`nope.drydock` cannot be played: there is no such file'],
    [['run', 'chart'], '`chart` is a Helm chart'],
    [['run', 'odd.drydock'], 'odd.drydock:2:9: `kubectl logs` is not simulated'],
  ])('%j gives one line and exits with 2', (args, message) => {
    const { status, stdout, stderr } = drydock(args);
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(message)]);
  });

  test('plays broken YAML as kubectl does, as a step that fails, while `check` fails for it', () => {
    const { status, stdout } = drydock(['run', 'broken.yaml', '-o', 'json']);
    expect([status, JSON.parse(stdout).steps]).toMatchObject([
      0,
      [{ exitCode: 1, stdout: 'configmap/a created\n', stderr: expect.stringContaining('broken.yaml:') }],
    ]);
    expect(drydock(['check', 'broken.yaml']).status).toBe(1);
  });

  test('prints the same JSON twice, and exits with 0 although a command failed', () => {
    const [first, second] = [1, 2].map(() => drydock(['run', 'k8s/roll.drydock', '--exact', '-o', 'json']));
    expect(first).toMatchObject({ status: 0, stdout: second.stdout });
    const { start, steps } = JSON.parse(first.stdout);
    expect(start.filter(({ kind }) => kind === 'Node')).toHaveLength(3);
    expect(steps.map(({ line, exitCode }) => `${line}: ${exitCode}`)).toEqual(['1: 0', '3: 0', '4: 1']);
    const firstOf = (kind: string) => steps[1].changes.find(({ object }) => object.kind === kind);
    expect(firstOf('Pod')).toMatchObject({
      at: 0,
      type: 'ADDED',
      cause: { actor: 'replicaset-controller' },
      origin: { source: 'k8s/web.yaml', path: ['spec', 'template'] },
    });
    expect(firstOf('Event').object.reason).toBe('ScalingReplicaSet');
    expect(steps[1].changes.at(-1).at).toBe(2);
  });

  test('exits with 1 for a failed expectation', () => {
    expect(drydock(['run', 'fails.drydock'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('1 of 1 expectation failed.'),
    });
  });

  test('applies a manifest or a folder', () => {
    expect(drydock(['run', 'k8s']).stdout).toMatch(/^\$ kubectl apply -f k8s\ndeployment.apps\/web created\n/);
    expect(drydock(['run', "it's a, b.yaml"]).stdout).toContain('configmap/a created');
  });

  test('reads a scenario as Windows saves it', () => {
    const folder = folderOf({});
    writeFileSync(join(folder, 'a.drydock'), `\uFEFF${apply(configMap('a'))}`.replaceAll('\n', '\r\n'), 'utf16le');
    expect(drydock(['run', 'a.drydock'], folder).stdout).toContain('configmap/a created');
  });

  test('exports a page that names the lines of the YAML', () => {
    expect(drydock(['run', 'k8s/roll.drydock', '-o', 'html']).stdout).toMatch(/^<!doctype html>[^]*web\.yaml:\d/);
  });

  test('ends quietly when its reader goes', async () => {
    const child = spawn(process.execPath, [CLI, 'run', 'a.yaml', '-o', 'json'], {
      cwd: folderOf({ 'a.yaml': deployment('web', 100) }),
    });
    child.stdout.once('data', () => child.stdout.destroy());
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect([status, stderr]).toEqual([0, '']);
  });
});

describe('the transcript', () => {
  const transcript = (...args: Parameters<typeof play>) => [...format(play(...args))].join('');

  test('gathers replicas, and gives the peaks of a rollout', () => {
    const printed = transcript(
      `assume * stops=5s\n${apply(deployment('web', 3))}kubectl set image deploy/web main=web:2`,
    );
    expect(printed).toMatch(/ 0\.4s {2}3 pods of replicaset\/web-\w+ ready\n {2}At rest after 0\.4s\.\n/);
    expect(printed).toContain(
      'Peaks: deployment/web had at most 4 active pods, at most 3 terminating, and at least 3 ready.',
    );
  });

  test('says what waits and what was assumed', () => {
    expect(transcript(`kubectl cordon -l kubernetes.io/os\n${apply(deployment('web'))}`)).toMatch(
      /Waiting: 2 pods of replicaset\/web/,
    );
    expect(transcript(apply(deployment('web'), '-n shop'), {}, { exact: false })).toContain(
      'Assumed: Namespace `shop` exists',
    );
  });

  test('never lets a run that was cut short look clean', () => {
    const printed = transcript(
      `${apply(deployment('web', 2_000_000_000))}expect never more than 99 pods`,
      {},
      { limits: { pods: 20 } },
    );
    expect(printed).toContain('CUT SHORT');
    expect(printed).toMatch(/cut short, so this is not all that would happen\.\n1 of 1 expectation failed\.\n$/);
  });

  test("keeps a user's text from driving the terminal", () => {
    expect(transcript(`${apply(configMap('a', '', '{ k: "\\e[2J" }'))}kubectl describe cm a`)).toContain('\uFFFD[2J');
  });
});

describe('--kubernetes', () => {
  test('overrides `.drydockrc` for `run` and `check`', () => {
    const cwd = folderOf({
      '.drydockrc': 'kubernetes: 1.30',
      'a.drydock': 'kubectl version',
      'a.yaml': configMap('a'),
    });
    expect(drydock(['run', 'a.drydock'], cwd).stdout).toContain('Server Version: v1.30.0');
    expect(drydock(['run', 'a.drydock', '--kubernetes', 'v1.36'], cwd).stdout).toContain('Server Version: v1.36.0');
    const { kubernetes, sets } = JSON.parse(drydock(['check', '--kubernetes=1.36', '-o', 'json'], cwd).stdout);
    expect([kubernetes, sets[0].kubernetes]).toEqual(['1.36', '1.36']);
  });

  test('names the range if it is out of it', () =>
    expect(drydock(['check', '--kubernetes', '1.29'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('from 1.30 to 1.37, not `1.29`'),
    }));
});
