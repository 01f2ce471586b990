import { describe, expect, test } from 'vitest';
import { planTargets } from '../../../src/workspace';
import { brief, folderWith, isInstalled } from '../../support/folder';
import { configMap, quota, service, workload } from '../../support/manifests';
import { quickHost } from '../../support/quick-helm';
import { helmRelease, kustomization } from '../gitops/objects';
import { chartAt } from '../helm/support';

type Files = Record<string, string | null>;

/** The labels of the sets that were played, or `all`, and the charts that Helm rendered. */
function played(before: Files, change: Files) {
  const { root, commit, write } = folderWith(before);
  commit();
  write(change);
  let renders = 0;
  const start: typeof quickHost.start = (command) => {
    if (command.args[0] === 'template') renders++;
    return quickHost.start(command);
  };
  const { checked, unaffected } = planTargets({ host: { ...quickHost, start }, folder: root, targets: [] });
  return { sets: unaffected === 0 ? 'all' : checked.sets.map(({ label }) => label).join(', '), renders };
}

const app = (name: string) => workload(name, { spec: 'replicas: {{ .Values.replicas }}' }) + configMap(name);
const chart = (name: string) => chartAt(name, { 'values.yaml': 'replicas: 1', 'templates/app.yaml': app(name) });
const CHARTS = Object.assign({}, ...[...'abcdefgh'].map(chart));
const SCALED = { 'h/values.yaml': 'replicas: 2' };

describe.runIf(isInstalled('git'))('a plan plays', () => {
  test.each<[string, Files, Files, string]>([
    ['an edited chart', {}, SCALED, 'h'],
    ['no chart for a file that none reads', {}, { 'README.md': 'Hello.', 'ci.yaml': 'on: push' }, ''],
    ['a new chart', {}, chart('z'), 'z'],
    [
      'those that borrow an edited library',
      {
        ...chartAt('z', { 'templates/_a.tpl': '' }, 'type: library'),
        ...chartAt('h', {}, 'dependencies: [{ name: z, version: 1.0.0, repository: "file://../z" }]'),
      },
      { 'z/templates/_a.tpl': '# a' },
      'h',
    ],
    [
      'a chart whose built dependency is not in git, only if it is edited',
      {
        '.gitignore': 'g/charts',
        ...chartAt('g/charts/db', {}),
        ...chartAt('g', {}, 'dependencies: [{ name: db, version: 1.0.0 }]'),
      },
      SCALED,
      'h',
    ],
    [
      'every environment of a chart',
      { 'h/values-dev.yaml': '{}', 'h/values-prod.yaml': '{}' },
      { 'h/values-dev.yaml': 'replicas: 2' },
      'h (dev), h (prod)',
    ],
    [
      'the sets in a declared order',
      { '.drydockrc': 'sets: [{ name: h, path: h }, { name: g, path: g, after: [h] }]' },
      SCALED,
      'h, g',
    ],
    ['a set on another baseline', { '.drydockrc': 'sets: [{ path: g, baseline: empty }]' }, SCALED, 'g, h'],
    ['only a chart that others search, if it is scaled', {}, { 'a/values.yaml': 'replicas: 2' }, 'a'],
    [
      'those that search it, if it gains an object',
      {},
      { 'e/templates/more.yaml': service('e', 'app: e') },
      'a, b, c, d, e',
    ],
    [
      'only a manifest that gets a new image',
      { 'k8s/a.yaml': workload('web') },
      { 'k8s/a.yaml': workload('web', { image: 'web:2' }) },
      'k8s',
    ],
    [
      'all, if it gets new labels',
      { 'k8s/a.yaml': workload('web') },
      { 'k8s/a.yaml': workload('web', { labels: 'app: b' }) },
      'all',
    ],
    ['all, if an object is taken out', {}, { 'h/templates/app.yaml': workload('h') }, 'all'],
    ['all, if a chart is deleted', {}, { h: null }, 'all'],
    ['all, if a chart with a quota is edited', { 'h/templates/quota.yaml': quota('all', 'pods: 1') }, SCALED, 'all'],
    ['all, if the settings change', { '.drydockrc': '{}' }, { '.drydockrc': 'namespace: shop' }, 'all'],
  ])('%s', (_, more, change, expected) => expect(played({ ...CHARTS, ...more }, change).sets).toBe(expected));

  test('a chart whose Service loses its pods to an edit of another', () => {
    const { root, commit, write } = folderWith({ ...CHARTS, 'h/templates/more.yaml': service('h', 'app: a') });
    commit();
    write({ 'a/templates/app.yaml': app('a').replaceAll('app: a', 'app: aa') });
    const { checked, old } = planTargets({ host: quickHost, folder: root, targets: [] });
    const fresh = checked.diagnostics.filter((each) => !old.has(each));
    expect(brief(fresh, root)).toContainEqual(expect.stringMatching(/^h\/.* service-selects-nothing$/));
  });

  test('with as many renders among 16 charts as among 8', () => {
    const more = Object.assign({}, ...[...'ijklmnop'].map(chart));
    expect(played({ ...CHARTS, ...more }, SCALED).renders).toBe(played(CHARTS, SCALED).renders);
  });

  const release = (name: string) =>
    helmRelease(name, `chart: { spec: { chart: ./${name}, sourceRef: { kind: GitRepository, name: flux-system } } }`);
  const FLEET = {
    ...Object.assign({}, ...[...'abh'].map(chart)),
    'clusters/dev/all.yaml': release('a') + release('h'),
    'clusters/prod/all.yaml': release('b') + kustomization('web'),
    'web/web.yaml': workload('web', { metadata: 'namespace: default' }),
  };

  test('all of the cluster that runs an edited chart, and no other', () => {
    const { sets } = played(FLEET, SCALED);
    expect(sets.split(', ')).toHaveLength(3);
    expect(sets).not.toContain('prod');
  });

  test('every cluster, if one gains an object', () =>
    expect(played(FLEET, { 'h/templates/more.yaml': configMap('more') }).sets).toBe('all'));

  test.runIf(isInstalled('kustomize'))('the overlays of an edited patch, and one that lacks a file', () => {
    const overlay = (name: string) => ({
      [`${name}/kustomization.yaml`]: 'resources: [../base]\npatches: [{ path: patch.yaml }]',
      [`${name}/patch.yaml`]: configMap('a', 'mode: slow'),
    });
    const files = {
      ...{ 'base/kustomization.yaml': 'resources: [a.yaml]', 'base/a.yaml': configMap('a') },
      ...{ ...overlay('dev'), ...overlay('prod'), 'made/kustomization.yaml': 'resources: [made.yaml]' },
    };
    expect(played(files, { 'dev/patch.yaml': configMap('a', 'mode: fast') }).sets).toBe('dev, made');
  });
});
