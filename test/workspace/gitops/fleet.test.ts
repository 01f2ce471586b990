import { describe, expect, test } from 'vitest';
import { checkTargets, nodeHost } from '../../../src/workspace';
import { isInstalled } from '../../support/folder';
import { CHART, kustomization, release, repository, source, web } from './flux/support';

const bootstrapped = (name) => ({
  [`clusters/${name}/flux-system/gotk-sync.yaml`]: kustomization('flux-system', { path: `./clusters/${name}` }),
  [`clusters/${name}/app.yaml`]: kustomization('app'),
});

test('each entry point is a cluster, and one that applies itself is played once', () => {
  const { open } = repository({ ...bootstrapped('live'), ...bootstrapped('test'), 'app/web.yaml': web() });
  const sets = open()
    .sets()
    .map(({ cluster, deployer }) => `${cluster.label} ${deployer.ref.name}`);
  expect(sets.sort()).toEqual(['live app', 'live flux-system', 'test app', 'test flux-system']);
});

test.runIf(isInstalled('kustomize'))('a Kustomization is read as its parent sends it', () => {
  const patch = '- op: replace\n  path: /spec/path\n  value: ./other\n';
  const root = kustomization('flux-system', {
    path: './live',
    patches: [{ patch, target: { kind: 'Kustomization', name: 'app' } }],
  });
  const { sent } = repository({
    'live/a.yaml': kustomization('app'),
    'live/root.yaml': root,
    'other/web.yaml': web('other'),
  });
  expect(sent('app')[0].metadata.name).toBe('other');
});

describe('a folder under `clusters` whose first Kustomization is not written', () => {
  const files = {
    'clusters/live/a.yaml': kustomization('a'),
    'clusters/live/more/b.yaml': kustomization('b'),
    'a/web.yaml': web('a'),
    'b/web.yaml': web('b'),
  };
  const clustersOf = (all) =>
    new Set(
      repository(all)
        .open()
        .sets()
        .flatMap(({ cluster }) => cluster?.label ?? []),
    ).size;

  test('is one cluster with its subfolders', () => expect(clustersOf(files)).toBe(1));

  test.each([{ 'clusters/live/values.yaml': 'a: 1\n' }, { 'clusters/live/more/a.yaml': kustomization('a') }])(
    'is not if Flux could not build it: %j',
    (more) => {
      expect(clustersOf({ ...files, ...more })).toBe(2);
      expect(repository({ ...files, ...more }).marks()).toEqual([]);
    },
  );
});

test('a source that no set of the cluster sends is taken from the workspace', () => {
  const own = source('GitRepository', 'fleet', { url: 'https://example.com/fleet' });
  const app = kustomization('app', { sourceRef: { kind: 'GitRepository', name: 'fleet' } });
  expect(repository({ 'sources/a.yaml': own, 'sync/a.yaml': app, 'app/web.yaml': web() }).played()).toContain(
    'Kustomization app',
  );
});

test('a folder that nothing deploys is still checked by itself', () =>
  expect(
    repository({ ...bootstrapped('live'), 'app/web.yaml': web(), 'tools/web.yaml': web('tool', -1) }).marks(),
  ).toEqual(['invalid-field tools/web.yaml: replicas: -1']));

test('Kustomizations that deploy each other end', () =>
  expect(repository({ 'a/k.yaml': kustomization('b'), 'b/k.yaml': kustomization('a') }).played()).toEqual([
    'Kustomization a',
    'Kustomization b',
  ]));

test('a chain past the limit is refused where it ends', () => {
  const chain = Array.from({ length: 20 }, (_, i) => [`k${i}/k.yaml`, kustomization(`k${i + 1}`)]);
  expect(repository({ ...Object.fromEntries(chain), 'k20/web.yaml': web() }).marks()).toEqual([
    'input-limit k17/k.yaml: kind: Kustomization',
  ]);
});

test('a folder that deploys itself under ever new names is followed three levels deep', () => {
  const looping = (name) => kustomization(name, { path: './loop', postBuild: { substitute: { above: name } } });
  const { marks, played } = repository({
    'sync/top.yaml': looping('top'),
    'loop/left.yaml': looping('${above}-l'),
    'loop/right.yaml': looping('${above}-r'),
  });
  expect(marks()).toEqual(['left', 'right'].map((name) => `input-limit loop/${name}.yaml: kind: Kustomization`));
  expect(played().filter((label) => label.includes('top'))).toHaveLength(1 + 2 + 4);
});

describe('`.drydockrc`', () => {
  const files = { 'sync/a.yaml': kustomization('app'), 'app/web.yaml': web() };

  test('wins for a folder that it declares', () => {
    const { played, unplayed } = repository({ ...files, '.drydockrc': 'sets: [{name: mine, path: app}]\n' });
    expect([played(), unplayed()]).toEqual([['mine', 'sync'], []]);
  });

  test('keeps an ignored folder out', () => {
    const { played, marks } = repository({ ...files, '.drydockrc': 'ignore: [app]\n' });
    expect([played(), marks()]).toEqual([['sync'], []]);
  });
});

describe.runIf(isInstalled('helm'))('with a chart', () => {
  test("naming a release's file checks the release", () => {
    const { root } = repository({ ...CHART, 'flux/a.yaml': release('shop', { values: { replicas: -1 } }) });
    const { diagnostics } = checkTargets({ host: nodeHost, folder: root, targets: [`${root}/flux/a.yaml`] });
    expect(diagnostics.map(({ rule }) => rule)).toEqual(['invalid-field']);
  });

  test.runIf(isInstalled('kustomize'))('naming a patch checks the release whose values it changes', () => {
    const { commit, write, check } = repository({
      ...CHART,
      'flux/kustomization.yaml': 'resources: [a.yaml]\npatches: [{path: patch.yaml}]\n',
      'flux/a.yaml': release('shop'),
      'flux/patch.yaml': release('shop', { values: { replicas: 2 } }),
    });
    commit();
    write({ 'flux/patch.yaml': release('shop', { values: { replicas: -1 } }) });
    expect(check('flux/patch.yaml')).toEqual([expect.stringMatching(/^flux\/patch.yaml:\d+ error invalid-field/)]);
  });

  test("a release's name is never read as a flag", () => {
    const { marks, checked } = repository({
      ...CHART,
      'flux/a.yaml': release('shop', { releaseName: '--output-dir=out' }),
    });
    expect(marks()).toEqual(['render-failed flux/a.yaml: name: shop']);
    expect(checked().diagnostics[0].message).toContain('invalid release name');
  });

  test('a syntax error in a release does not get its chart played with its defaults', () => {
    const written = release('shop', { values: { replicas: 2 } });
    const { commit, write, marks } = repository({
      ...CHART,
      'chart/values.yaml': 'replicas: -1\n',
      'flux/a.yaml': written,
    });
    commit();
    write({ 'flux/a.yaml': `${written}  a: b: c\n` });
    expect(marks()).toEqual(['syntax flux/a.yaml: a: b: c']);
  });
});

test.runIf(isInstalled('kustomize'))("Flux's entry point may read files outside its folder", () =>
  expect(
    repository({
      'live/kustomization.yaml': 'resources: [../sync/app.yaml]\n',
      'sync/app.yaml': kustomization('app'),
      'app/web.yaml': web(),
    }).played(),
  ).toEqual(['Kustomization app', 'live']),
);
