import { expect, test } from 'vitest';
import { checkTargets } from '../../../src/workspace';
import { brief } from '../../support/folder';
import { block } from '../../support/manifests';
import { MemoryHost } from '../../support/memory-host';
import { helmRelease, source } from '../gitops/objects';

function sharded(
  files: Record<string, string>,
  count: number,
  { folder = '/repo', stdout = block.configMap('a') } = {},
) {
  const placed = Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
  return Array.from({ length: count }, (_, i) => {
    const host = new MemoryHost(placed, { helm: () => ({ stdout }), kustomize: () => ({ stdout }) });
    const result = checkTargets({ host, folder, targets: [], shard: { index: i + 1, count } });
    return { ...result, renders: host.commands.filter(({ args }) => /^(?:template|build)$/.test(args[0])).length };
  });
}

const each = (count: number, path: string, text: string) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [path.replace('*', String(i)), text]));
const CHART = 'apiVersion: v2\nname: app\nversion: 1.0.0\n';
const MIXED = { ...each(7, 'chart*/Chart.yaml', CHART), ...each(5, 'plain*/a.yaml', block.configMap('a')) };

test('each shard gets its share of the sets, and of the renders', () =>
  expect(sharded(MIXED, 4).map(({ sets, renders }) => [sets.length, renders])).toEqual([
    [3, 2],
    [3, 2],
    [3, 2],
    [3, 1],
  ]));

test('the split does not depend on where the files lie, or in which order they are listed', () => {
  const labels = (shards: ReturnType<typeof sharded>) => shards.map(({ sets }) => sets.map(({ label }) => label));
  const reversed = Object.fromEntries(Object.entries(MIXED).reverse());
  expect(labels(sharded(reversed, 3, { folder: '/builds/7/z' }))).toEqual(labels(sharded(MIXED, 3)));
});

test('a fault in a base is reported by one shard, for which the others build one more overlay', () => {
  const stdout = block.configMap('A');
  const files = {
    ...{ 'base/kustomization.yaml': 'resources: [a.yaml]', 'base/a.yaml': stdout },
    ...each(9, 'env*/kustomization.yaml', 'resources: [../base]'),
  };
  expect(sharded(files, 3, { stdout }).map(({ diagnostics, renders }) => [brief(diagnostics), renders])).toEqual([
    [[expect.stringMatching(/^base\/a.yaml:\d error invalid-field$/)], 3],
    [[], 4],
    [[], 4],
  ]);
});

test('a chart that is not fetched keeps its place, and is named by the shard that would have played it', () => {
  const release = (name: string, from: string) =>
    helmRelease(name, `chart: { spec: { chart: chart0, version: 1.0.0, sourceRef: ${from} } }`);
  const [local, far] = ['{ kind: GitRepository, name: flux-system }', '{ kind: HelmRepository, name: far }'];
  const files = {
    'chart0/Chart.yaml': CHART,
    'cluster/all.yaml': source('HelmRepository', 'far') + release('a', local) + release('b', far) + release('c', local),
  };
  const told = sharded(files, 3).map(({ sets, notSimulated }) => [sets.length, notSimulated.map(({ name }) => name)]);
  expect(told).toEqual([
    [2, []],
    [0, ['b']],
    [1, []],
  ]);
});

test('a baseline that cannot be had is one finding, and fails every shard', () => {
  const shards = sharded({ ...each(4, 'plain*/a.yaml', block.configMap('a')), '.drydockrc': 'baseline: gone.yaml' }, 2);
  const gaps = shards.map(({ diagnostics }) => diagnostics.filter(({ rule }) => rule === 'no-baseline').length);
  expect([gaps, shards.map(({ shortfalls }) => shortfalls.length)]).toEqual([
    [1, 0],
    [1, 1],
  ]);
});
