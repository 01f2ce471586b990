import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { block } from '../support/manifests';
import { folderWith, isInstalled } from '../support/folder';

const CLI = join(import.meta.dirname, '../../dist/cli.js');
const release = (version) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: db }
spec: { chart: { spec: { chart: db, version: ${version}.0.0, sourceRef: { kind: HelmRepository, name: charts } } } }
`;
const plugin = (name) => ({
  'made/kustomization.yaml': `generators: ['{ apiVersion: a.example/v1, kind: Maker, metadata: { name: ${name} } }']\n`,
});
const MADE = plugin('a');
const PLAIN = { 'k8s/web.yaml': block.deployment('web') };

const checkIn = (cwd, ...args) => spawnSync(process.execPath, [CLI, 'check', ...args], { cwd, encoding: 'utf8' });

describe.runIf(isInstalled('git'))('exit status', () => {
  const HEAD = ['--baseline', 'git:HEAD'];
  const EDITED = plugin('b');
  test.each([
    ['a shard gets no set', PLAIN, {}, ['--shard', '2/2'], 0],
    ['a shard gets only a set that could not be checked', { ...MADE, ...PLAIN }, {}, ['--shard=1/2'], 0],
    ...['2', '0/2', '3/2', '1/0', '1/1001', '1.5/2'].map((shard) => [
      `there is no shard ${shard}`,
      PLAIN,
      {},
      [`--shard=${shard}`],
      2,
    ]),
    ['there is no manifest', { 'notes.yaml': 'a: 1' }, {}, [], 2],
    ['no set could be checked', MADE, {}, [], 2],
    ['but its rule is off', { ...MADE, '.drydockrc': 'rules: { not-rendered: off }' }, {}, [], 0],
    ['but it is ignored', { ...MADE, '.drydockrc': 'ignore: [made]' }, {}, [], 0],
    ['one set of two could not be checked', { ...MADE, ...PLAIN }, {}, HEAD, 0],
    ['and it is named', { ...MADE, ...PLAIN }, {}, ['made', 'k8s'], 2],
    ['and it differs from the default baseline', { ...MADE, ...PLAIN }, EDITED, [], 0],
    ['and it differs from a named baseline', { ...MADE, ...PLAIN }, EDITED, HEAD, 2],
    ['a flag names a baseline that is not there', PLAIN, {}, ['--baseline', 'git:nowhere'], 2],
    ['the settings do', { ...PLAIN, '.drydockrc': 'baseline: prod.yaml' }, {}, [], 2],
    ['a release is not played', { 'db.yaml': release(1) }, { 'a.yaml': block.configMap('a') }, HEAD, 0],
    ['and its chart is bumped', { 'db.yaml': release(1) }, { 'db.yaml': release(2) }, HEAD, 2],
  ])('%s', (_, files, changes, args, status) => {
    const { root, commit, write } = folderWith(files);
    commit();
    write(changes);
    const outcome = checkIn(root, ...args);
    expect([outcome.status, outcome.stderr !== '']).toEqual([status, status === 2]);
  });

  test('what was found in the rest is still printed', () => {
    const { status, stdout } = checkIn(folderWith({ ...MADE, 'a.yaml': block.configMap('A') }).root, 'made', 'a.yaml');
    expect([status, stdout]).toEqual([2, expect.stringContaining('[invalid-field]')]);
  });
});

describe('what was not played is named', () => {
  test.each([
    ['HelmRelease', { 'db.yaml': release(1) }],
    ['Application', { 'app.yaml': 'apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: { name: a }\n' }],
    ['ClusterPolicy', { 'policy.yaml': 'apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: { name: a }\n' }],
    ['Component', { 'c/kustomization.yaml': 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n' }],
    ['helmfile', { 'helmfile.yaml': 'releases: [{ name: a, chart: b/c }]\n' }],
  ])('a %s', (kind, files) => {
    const { root } = folderWith({ ...PLAIN, ...files });
    expect(JSON.parse(checkIn(root, '-o', 'json').stdout).notSimulated).toMatchObject([
      { kind, file: Object.keys(files)[0], line: expect.any(Number), reason: expect.any(String) },
    ]);
    const { stdout } = checkIn(root);
    expect(stdout).toContain(`1 ${kind} was not played.`);
    expect(stdout).not.toContain('No findings');
  });

  test('and otherwise the summary gives the version, and says that it was a first install', () => {
    expect(checkIn(folderWith(PLAIN).root).stdout).toMatch(
      /^No findings\. .* on Kubernetes 1\.34\. No upgrade was played/,
    );
  });
});

describe.runIf(isInstalled('git'))('in a repository', () => {
  test('a tracked file is checked although `.gitignore` matches it', () => {
    const { commit, write, check } = folderWith({ 'out/a.yaml': block.configMap('A') });
    commit();
    write({ '.gitignore': 'out', 'out/b.yaml': block.configMap('B') });
    expect(check()).toEqual(['out/a.yaml:4 error invalid-field']);
  });

  test('GitHub gets paths from its top, and a description of each rule', () => {
    const { root, commit } = folderWith({ 'k8s/a.yaml': block.configMap('A') });
    commit();
    expect(checkIn(`${root}/k8s`, '-o', 'github').stdout).toContain('file=k8s/a.yaml,');
    const [run] = JSON.parse(checkIn(`${root}/k8s`, '-o', 'sarif').stdout).runs;
    expect(run.results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('k8s/a.yaml');
    expect(run.tool.driver.rules).toMatchObject([
      { id: 'invalid-field', shortDescription: { text: expect.any(String) } },
    ]);
  });
});
