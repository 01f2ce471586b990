import { describe, expect, test } from 'vitest';
import { checkTargets, nodeHost } from '../../../src/workspace';
import { repositoryKey } from '../../../src/workspace/gitops/repositories';
import { kustomization, repository, source, web } from './flux/support';

test.each([
  'https://example.com/team/fleet',
  'https://user:token@Example.com/team/fleet.git/',
  'ssh://git@example.com:2222/team/fleet.git',
  'git@example.com:team/fleet.git',
  'git@example.com/team/fleet',
  'ssh://git@ssh.example.com:443/team/fleet',
])('%s is the same repository', (url) => expect(repositoryKey(url)).toBe('example.com/team/fleet'));

test('Azure DevOps has one repository under two paths', () =>
  expect(repositoryKey('git@ssh.dev.azure.com:v3/org/project/fleet')).toBe(
    repositoryKey('https://org@dev.azure.com/org/project/_git/fleet'),
  ));

const syncing = (spec, name = 'fleet', path = './app') =>
  source('GitRepository', name, { url: 'https://example.com/team/fleet', ...spec }) +
  kustomization('app', { path, sourceRef: { kind: 'GitRepository', name } });

const cloneOf = (url, files) => {
  const clone = repository({ 'app/web.yaml': web(), ...files });
  clone.commit();
  if (url) clone.git('remote', 'add', 'origin', url);
  return clone;
};

const HERE = ['Kustomization app', 'sync'];
const APART = ['app', 'sync'];

describe('a source', () => {
  test('is this repository if a remote has its URL', () =>
    expect(cloneOf('git@example.com:team/fleet.git', { 'sync/a.yaml': syncing({}) }).played()).toEqual(HERE));

  test('is another if none has, although its path is here', () => {
    const { played, unplayed } = cloneOf('git@example.com:team/other.git', { 'sync/a.yaml': syncing({}) });
    expect([played(), unplayed()]).toEqual([APART, [expect.stringContaining('another repository')]]);
  });

  test.each([
    ['a mirror', 'https://mirror.example.test/team/fleet', ['path-missing sync/a.yaml: path: ./gone']],
    ['a fork', 'https://example.com/me/fleet', []],
  ])('is this repository in %s, if its path is here', (_, url, marks) => {
    const gone = kustomization('gone', { sourceRef: { kind: 'GitRepository', name: 'fleet' } });
    const clone = cloneOf(url, { 'sync/a.yaml': syncing({}) + gone });
    expect([clone.played(), clone.marks()]).toEqual([HERE, marks]);
  });

  test.each(['https://me:hunter/2@example.com/team/fleet', 'https://example.com/team/fleet?token=hunter2'])(
    'is named without the credentials in %s',
    (url) =>
      expect(cloneOf('git@example.com:team/other.git', { 'sync/a.yaml': syncing({ url }) }).unplayed()).toEqual([
        'Kustomization app: It deploys from another repository, `example.com/team/fleet`.',
      ]),
  );

  test('is this repository under the name `flux-system`, whatever its URL', () =>
    expect(cloneOf('git@example.com:me/fork.git', { 'sync/a.yaml': syncing({}, 'flux-system') }).played()).toEqual(
      HERE,
    ));

  test('is told by its paths where there is no remote', () => {
    expect(cloneOf('', { 'sync/a.yaml': syncing({}) }).played()).toEqual(HERE);
    const { played, marks } = cloneOf('', { 'sync/a.yaml': syncing({}, 'fleet', './deploy') });
    expect([played(), marks()]).toEqual([APART, []]);
  });

  test('is told by a path that has just been moved', () => {
    const { write, marks } = cloneOf('', { 'sync/a.yaml': syncing({}) });
    write({ app: null, 'shop/web.yaml': web() });
    expect(marks()).toEqual(['path-missing sync/a.yaml: path: ./app']);
  });

  test.each([
    [{ branch: 'main' }, HERE],
    [{ branch: 'work' }, HERE],
    [{ branch: 'release' }, APART],
    [{ tag: 'v1' }, APART],
    [{ branch: 'main', commit: 'abc123' }, APART],
  ])('at %j', (ref, expected) => {
    const { git, played } = cloneOf('https://example.com/team/fleet', { 'sync/a.yaml': syncing({ ref }) });
    git('checkout', '-b', 'work');
    expect(played()).toEqual(expected);
  });

  test('may be another folder of the workspace', () => {
    const fleet = cloneOf('https://example.com/team/fleet', { 'app/web.yaml': web('theirs') });
    const own = cloneOf('https://example.com/team/own', { 'sync/a.yaml': syncing({}) });
    const { sets, notSimulated } = checkTargets({ host: nodeHost, folder: own.root, targets: [own.root, fleet.root] });
    expect(sets.filter(({ label }) => label.includes('app'))).toHaveLength(2);
    expect(notSimulated).toEqual([]);
  });

  test('has its top above the folder that is checked, outside git', () =>
    expect(
      repository({ 'clusters/live/a.yaml': kustomization('app'), 'app/web.yaml': web() }).check('clusters'),
    ).toEqual([]));

  test('has its top above the entry point of a tree that is kept as an example', () =>
    expect(repository({ 'demo/sync/a.yaml': kustomization('app'), 'demo/app/web.yaml': web() }).played()).toEqual([
      'Kustomization app',
      'demo/sync',
    ]));
});
