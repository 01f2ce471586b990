import { expect, test } from 'vitest';
import { isInstalled } from '../../../support/folder';
import { CHART, kustomization, release, repository, yaml } from './support';

const settings = (labels) => yaml('v1', 'ConfigMap', 'settings', {}, { labels });
const tree = (labels, spec = {}) =>
  repository({ 'sync/app.yaml': kustomization('app', spec), 'app/settings.yaml': settings(labels) });

test.each([true, 3])('a label of %s costs the object all its labels, and is not refused', (value) => {
  const repo = tree({ app: 'shop', backup: value }, { commonMetadata: { labels: { team: 'web' } } });
  expect(repo.deployed('app').diagnostics).toMatchObject([
    {
      rule: 'wrong-type',
      severity: 'warning',
      message:
        'Flux silently drops all labels of ConfigMap `settings`, since `backup` is not a string. Put it in quotes.',
      fix: { title: 'Quote the value' },
    },
  ]);
  expect(repo.sent('app')[0].metadata.labels).toEqual({ team: 'web' });
});

test('a variable that becomes a number does the same, and quotes are no fix for it', () => {
  const repo = tree({ app: 'shop', build: '${BUILD}' }, { postBuild: { substitute: { BUILD: '7' } } });
  const [only, another] = repo.deployed('app').diagnostics;
  expect(only.message).toMatch(/drops all labels.*put them into its value/);
  expect([only.fix, another]).toEqual([undefined, undefined]);
});

test.each([
  ['`apply: flux`', { '.drydockrc': 'apply: flux\n' }],
  ['a folder of Kustomizations', { 'sync/app.yaml': kustomization('app'), 'app/a.yaml': yaml('v1', 'Secret', 'a') }],
])('it is the same with no Kustomization in the files: %s', (_, files) => {
  const written = yaml('v1', 'ConfigMap', 'settings', {}, { labels: { backup: true }, annotations: { port: 9090 } });
  const { diagnostics } = repository({ ...files, 'sync/settings.yaml': written }).checked();
  expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining('drops all labels')]);
});

test('an empty label is kept', () => {
  const repo = tree({ app: 'shop', tier: null });
  expect(repo.marks()).toEqual([]);
  expect(repo.sent('app')[0].metadata.labels).toHaveProperty('app', 'shop');
});

test.runIf(isInstalled('helm'))('a HelmRelease has no such way with labels', () => {
  const chart = { ...CHART, 'chart/templates/settings.yaml': settings({ backup: true }) };
  const { diagnostics } = repository({ ...chart, 'sync/shop.yaml': release('shop') }).deployed('shop');
  expect(diagnostics).toMatchObject([{ rule: 'wrong-type', severity: 'error' }]);
});
