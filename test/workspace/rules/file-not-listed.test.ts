import { describe, expect, test } from 'vitest';
import { folderWith, isInstalled } from '../../support/folder';
import { block } from '../../support/manifests';
import { memoryWorkspace } from '../../support/memory-host';
import { CHART, kustomization, release, yaml } from '../gitops/flux/support';
import { marked } from '../marked';

const listing = (...entries: string[]) => `resources:\n${entries.map((entry) => `  - ${entry}\n`).join('')}`;
const service = (name = 'web') =>
  yaml('v1', 'Service', name, { spec: { selector: { app: 'web' }, ports: [{ port: 80 }] } });
const WEB = { 'web/kustomization.yaml': listing('deployment.yaml'), 'web/deployment.yaml': block.deployment('web') };
const UNLISTED = { ...WEB, 'web/service.yaml': service() };
const NAMES = ['a', 'b', 'c', 'd'];
const each = (entries: (name: string) => object) => Object.assign({}, ...NAMES.map(entries));
const FILES = {
  ...each((name) => ({ [`${name}.yaml`]: block.configMap(name) })),
  'kustomization.yaml': listing('a.yaml', 'b.yaml', 'c.yaml'),
};
const FOLDERS = {
  ...each((name) => ({ [`${name}/kustomization.yaml`]: listing('x.yaml'), [`${name}/x.yaml`]: block.configMap(name) })),
  'kustomization.yaml': listing('a', 'b', 'c'),
};

/** Kustomize is not installed here, and need not be. */
function found(files, path?: string) {
  const { workspace } = memoryWorkspace(files);
  const all = workspace.sets(...(path ? [`/repo/${path}`] : [])).flatMap((set) => workspace.check(set).diagnostics);
  return [...new Set(all.filter(({ rule }) => rule === 'file-not-listed').map(({ message }) => message))];
}

describe('file-not-listed', () => {
  test.each([
    ['a Service', UNLISTED, /^`service.yaml` is never applied.* Service `web` is for Deployment `web`/],
    [
      'an autoscaler',
      {
        ...WEB,
        'web/hpa.yaml': yaml('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
          spec: { maxReplicas: 3, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } },
        }),
      },
      /HorizontalPodAutoscaler `web` is for Deployment `web`/,
    ],
    [
      'what a listed object needs',
      {
        ...WEB,
        'web/deployment.yaml': `${block.deployment('web')}      volumes: [{ name: a, configMap: { name: config } }]\n`,
        'web/config.yaml': block.configMap('config'),
      },
      /Deployment `web` needs ConfigMap `config`/,
    ],
    ['the last file', FILES, /^`d.yaml` .* all 3 others/],
    ['the last folder', FOLDERS, /^`d` /],
    [
      "the last application's Kustomization",
      {
        ...each((name) => ({ [`apps/${name}/ks.yaml`]: kustomization(name, { path: `./apps/${name}/app` }) })),
        'apps/kustomization.yaml': listing('./a/ks.yaml', './b/ks.yaml', './c/ks.yaml'),
      },
      /^`.\/d\/ks.yaml` /,
    ],
  ])('%s', (_, files, message) => expect(found(files)).toEqual([expect.stringMatching(message)]));

  test('it is found from the file that is not listed', () => {
    expect(found(UNLISTED, 'web/service.yaml')).toHaveLength(1);
    expect(found(FOLDERS, 'd/x.yaml')).toHaveLength(1);
    expect(found({ ...FOLDERS, 'other/x.yaml': block.configMap('x') }, 'other')).toEqual([]);
  });

  test.each([
    ['commented out', { 'web/kustomization.yaml': `${listing('deployment.yaml')}  # - service.yaml\n` }],
    ['used by an overlay', { 'prod/kustomization.yaml': listing('../web', '../web/service.yaml') }],
    ['named by a script', { 'scripts/up.sh': 'kubectl apply -f "$ROOT/web/service.yaml"\n' }],
    ['named by a README', { 'web/README.md': 'For a cluster of your own, add `service.yaml`.\n' }],
    ['named by a workflow', { 'ci/deploy.yaml': 'run: kubectl apply -f web/service.yaml\n' }],
    ['declared', { '.drydockrc': 'sets: [{ path: web/service.yaml }]\n' }],
    ['applied by hand', { 'web/service.yaml': `# Apply this manually.\n${service()}` }],
    [
      'an alternative',
      { 'web/kustomization.yaml': listing('deployment.yaml', 'lb.yaml'), 'web/lb.yaml': service('web-lb') },
    ],
    ['the new name of a listed file', { 'web/kustomization.yaml': listing('deployment.yaml', 'svc.yaml') }],
  ])('silent on a file that is %s', (_, files) => expect(found({ ...UNLISTED, ...files })).toEqual([]));

  const THREE = { ...FILES, 'd.yaml': '' };
  test.each([
    ['an example', { 'd.example.yaml': block.configMap('d') }],
    ['a second version', { 'd.yaml': block.configMap('a') }],
    ['a Job', { 'd.yaml': yaml('batch/v1', 'Job', 'migrate') }],
    ['a restore', { 'd.yaml': yaml('velero.io/v1', 'Restore', 'all') }],
    ['a Secret', { 'd.yaml': yaml('v1', 'Secret', 'db') }],
    ['one of several', { 'd.yaml': block.configMap('d'), 'e.yaml': block.configMap('e') }],
    ['the Kustomization of its own folder', { 'd.yaml': kustomization('all', { path: './' }) }],
  ])('silent on %s', (_, files) => expect(found({ ...THREE, ...files })).toEqual([]));

  test.each([
    ['an overlay', { 'd/kustomization.yaml': listing('../a') }],
    ['a Component', { 'd/kustomization.yaml': `kind: Component\n${listing('x.yaml')}` }],
    ['deployed by Flux', { 'sync/d.yaml': kustomization('d') }],
  ])('silent on a folder that is %s', (_, files) => expect(found({ ...FOLDERS, ...files })).toEqual([]));

  describe.runIf(isInstalled('kustomize'))('in git', () => {
    test('new files are one finding, and the fix lists them all', () => {
      const added = { 'web/a.yaml': block.configMap('a'), 'web/b.yaml': block.configMap('b') };
      const { marks, diagnostics, afterFix } = marked(WEB, added);
      expect(marks).toEqual(['web/kustomization.yaml: resources']);
      expect(diagnostics[0]).toMatchObject({ severity: 'warning', related: [{}, {}] });
      expect(afterFix()).toEqual([]);
    });

    test.each([
      ['an old leftover', FILES, {}, []],
      ['an old Service', UNLISTED, {}, ['information']],
      [
        'what the change takes out',
        { ...UNLISTED, 'web/kustomization.yaml': listing('deployment.yaml', 'service.yaml') },
        WEB,
        [],
      ],
    ])('%s', (_, files, change, severities) => {
      const own = marked(files, change).diagnostics.filter(({ rule }) => rule === 'file-not-listed');
      expect(own.map(({ severity }) => severity)).toEqual(severities);
    });
  });
});

test.each([
  [0, 1],
  [5, 0],
])('a file that was committed %i commits ago', (later, count) => {
  const { 'd.yaml': last, ...first } = FILES;
  const { write, commit, git, checked } = folderWith(first);
  const pass = (commits: number) => Array.from({ length: commits }, () => git('commit', '--allow-empty', '-m.'));
  commit();
  pass(5);
  write({ 'd.yaml': last });
  commit();
  pass(later);
  expect(checked().diagnostics.filter(({ rule }) => rule === 'file-not-listed')).toHaveLength(count);
});

test.each([
  [{}, 'web-keys', 1],
  [{ releaseName: 'shop' }, 'shop-keys', 1],
  [{ targetNamespace: 'shop' }, 'shop-web-keys', 1],
  [{ releaseName: 'shop' }, 'web-keys', 0],
])("values name a Secret by the release's name: %j, %s", (spec, name, count) => {
  const values = { envFrom: [{ secretRef: { name: '{{ .Release.Name }}-keys' } }] };
  const files = {
    'web/kustomization.yaml': listing('release.yaml'),
    'web/release.yaml': release('web', { ...spec, values }),
    'web/keys.yaml': yaml('external-secrets.io/v1', 'ExternalSecret', 'keys', { spec: { target: { name } } }),
  };
  expect(found(files)).toEqual(Array(count).fill(expect.stringContaining(`needs Secret \`${name}\``)));
});

function definitionsIn(folder: string, lastGroup = 'example.com') {
  const definition = (name: string, group = name === 'd' ? lastGroup : 'example.com') =>
    yaml('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${name}s.${group}`, {
      spec: {
        group,
        scope: 'Cluster',
        names: { kind: name.toUpperCase(), plural: `${name}s` },
        versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
      },
    });
  return {
    ...each((name) => ({ [`${folder}/${name}.yaml`]: definition(name) })),
    [`${folder}/kustomization.yaml`]: listing('a.yaml', 'b.yaml', 'c.yaml'),
  };
}

test("a kustomization among a chart's definitions is read", () => {
  const files = { ...CHART, ...definitionsIn('chart/crds') };
  expect(found(files)).toEqual([expect.stringMatching(/^`d.yaml` is applied only by Helm.* of `example.com` are/)]);
  expect(found({ ...files, 'chart/crds/kustomization.yaml': listing(...NAMES.map((name) => `${name}.yaml`)) })).toEqual(
    [],
  );
});

const budget = yaml('policy/v1', 'PodDisruptionBudget', 'web', { spec: { selector: { matchLabels: { app: 'web' } } } });
test.each([
  ['the odd one out', FILES, 'information'],
  ['a disruption budget', { ...WEB, 'web/budget.yaml': budget }, 'information'],
  ['a definition of another group', definitionsIn('api', 'example.org'), 'information'],
  ['a definition of the same group', definitionsIn('api'), 'warning'],
  ['a Service', UNLISTED, 'warning'],
])('with no history, %s', (_, files, severity) => {
  const { workspace } = memoryWorkspace(files);
  const all = workspace.sets().flatMap((set) => workspace.check(set).diagnostics);
  expect(all.find(({ rule }) => rule === 'file-not-listed')).toMatchObject({ severity });
});
