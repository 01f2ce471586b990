import { symlinkSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { FORMATS } from '../../src/cli/report';
import { reportOf } from '../../src/cli/report/report';
import { checkTargets, nodeHost, STDIN } from '../../src/workspace';
import { block } from '../support/manifests';
import { brief, folderWith, isInstalled } from '../support/folder';

const TYPO = { 'web.yaml': block.deployment('shop'), 'a, b.yaml': block.service('shop', 'shpo') };

function printed(format: string, files: Record<string, string>, env = { FORCE_COLOR: '1', NO_COLOR: '1' }) {
  const { root, checked } = folderWith(files);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const output = [...FORMATS.get(format).write(reportOf(checked(), root))].join('');
  vi.unstubAllEnvs();
  return output;
}

describe('what is checked', () => {
  test('a file is run with its neighbours, and reported alone', () => {
    const { check } = folderWith({ ...TYPO, 'bad.yaml': block.configMap('A') });
    expect(check('a, b.yaml')).toEqual(['a, b.yaml:7 warning service-selects-nothing']);
    expect(check('web.yaml')).toEqual([]);
  });

  test('outside git, a folder sees its siblings only under a `.drydockrc`', () => {
    const { check, write } = folderWith({
      'a/service.yaml': block.service('web', 'shpo'),
      'b/web.yaml': block.deployment('shop'),
    });
    expect(check('a')).toEqual([]);
    write({ '.drydockrc': '' });
    expect(check('a')).toEqual(['a/service.yaml:7 warning service-selects-nothing']);
  });

  test('what is named counts, even if it is ignored, oddly named or broken', () => {
    const { check } = folderWith({
      '.git/HEAD': '',
      '.gitignore': 'out',
      'out/a.yaml': block.configMap('A'),
      'a.txt': block.configMap('A'),
      'b.yaml': 'a: [',
    });
    expect(['.', 'out', 'a.txt', 'b.yaml'].map((target) => check(target).length)).toEqual([0, 1, 1, 1]);
  });

  test('a file that alternatives share is blamed only if all agree', () => {
    const { check } = folderWith({
      'a.yaml': block.deployment('web', 'shop'),
      'b.yaml': block.deployment('web', 'shop1'),
      'c.yaml': block.service('web', 'shop1'),
    });
    expect(check()).toEqual([]);
  });

  test('a pipe is a set, and an empty one is no clean result', () => {
    const pipe = (stdin) =>
      checkTargets({
        host: nodeHost,
        folder: folderWith({ '.drydockrc': 'baseline: git:main' }).root,
        targets: [STDIN],
        stdin,
      });
    expect(brief(pipe(block.configMap('A')).diagnostics)).toEqual(['<stdin>:4 error invalid-field']);
    expect(() => pipe('')).toThrow(/empty/);
    expect(() => pipe('Error: no chart')).toThrow(/not a manifest/);
  });

  test.runIf(isInstalled('kustomize'))('a mistake in a base is one finding, whatever each overlay calls things', () => {
    const overlay = (name) => `namePrefix: ${name}-\nresources: [../base]`;
    const { check } = folderWith({
      'base/kustomization.yaml': 'resources: [web.yaml, service.yaml]',
      'base/web.yaml': block.deployment('shop'),
      'base/service.yaml': block.service('shop', 'shpo'),
      'dev/kustomization.yaml': overlay('dev'),
      'prod/kustomization.yaml': overlay('prod'),
    });
    expect(check()).toEqual(['base/service.yaml:7 warning service-selects-nothing']);
  });

  test.runIf(isInstalled('helm'))("a chart's values stand for the whole chart", () => {
    const { check } = folderWith({
      'Chart.yaml': 'apiVersion: v2\nname: a\nversion: 1.0.0',
      'values.yaml': 'name: A',
      'templates/a.yaml': block.configMap('{{ .Values.name }}'),
      'templates/b.yaml': block.configMap('B'),
    });
    expect(check('values.yaml')).toEqual([
      'templates/b.yaml:4 error invalid-field',
      'values.yaml:1 error invalid-field',
    ]);
  });

  test.skipIf(process.platform === 'win32')('loops, dead links and binary files end well', () => {
    const { root, check } = folderWith({ 'a/web.yaml': block.deployment('web'), 'a/binary.yaml': '\0\u0001\u0002' });
    symlinkSync('..', `${root}/a/up`);
    symlinkSync('loop.yaml', `${root}/loop.yaml`);
    symlinkSync('nowhere', `${root}/dead.yaml`);
    expect(check()).toEqual(['dead.yaml:1 warning unreadable', 'loop.yaml:1 warning unreadable']);
  });

  test('a program that hangs is stopped', () => {
    const command = {
      program: process.execPath,
      args: ['-e', 'setInterval(() => {}, 1000)'],
      folder: '.',
      timeoutMs: 50,
    };
    expect(nodeHost.start(command).result().ending).toBe('timed-out');
  });
});

describe('formats', () => {
  test('text shows the line, and what was checked and skipped', () => {
    const output = printed('text', { ...TYPO, 'compose.yaml': 'services: {}' });
    expect(output).toMatch(
      /^a, b.yaml:7:10: warning: .*\[service-selects-nothing\]\n {3}7 \| {5}app: shpo\n {5}\| {10}\^{4}\n/,
    );
    expect(output).toMatch(
      /\n1 warning. Checked 2 objects in 2 files and 1 set on Kubernetes 1.34. No upgrade was played, only a first install. Skipped 1 file \(not a manifest: 1\).\n$/,
    );
    expect(printed('text', TYPO, { FORCE_COLOR: '1', NO_COLOR: '' })).toContain('\u001b[1;33mwarning:');
  });

  test('json', () => {
    expect(JSON.parse(printed('json', TYPO)).findings).toMatchObject([
      { rule: 'service-selects-nothing', severity: 'warning', file: 'a, b.yaml', line: 7, column: 10 },
    ]);
  });

  test('sarif', () => {
    const physicalLocation = {
      artifactLocation: { uri: 'a%2C%20b.yaml' },
      region: { startLine: 7, startColumn: 10, endColumn: 14 },
    };
    expect(JSON.parse(printed('sarif', TYPO)).runs[0].results).toMatchObject([
      { ruleIndex: 0, level: 'warning', locations: [{ physicalLocation }] },
    ]);
  });

  test('github', () => {
    expect(printed('github', TYPO)).toMatch(
      /^::warning file=a%2C b.yaml,line=7,endLine=7,col=10,endColumn=14,title=service-selects-nothing::.*\n.*\n$/,
    );
  });

  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: { name: a }\n';
  test.each([
    'data: { a: hunter2! }',
    'stringData:\n  a: hunter2: x',
    'stringData:\n  a: hunter2\n  a: b',
    'stringData:\n  a: *hunter2',
    'data:\n---x\n  a: [hunter2',
  ])('no format shows the value in %j', (lines) => {
    const outputs = [...FORMATS.keys()].map((format) => printed(format, { 'a.yaml': secret + lines })).join('');
    expect(outputs).toContain('a.yaml');
    expect(outputs).not.toContain('hunter2');
  });
});
