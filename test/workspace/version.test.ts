import { describe, expect, test } from 'vitest';
import { releaseNamed } from '../../src/kube';
import { Source } from '../../src/manifest';
import { checkSource, Snapshots, type Workspace } from '../../src/workspace';
import { folderWith, isInstalled } from '../support/folder';
import { block, configMap, env, workload } from '../support/manifests';
import { MemoryHost, memoryWorkspace } from '../support/memory-host';
import { application } from './gitops/argocd/support';
import { kustomization, release, repository, web } from './gitops/flux/support';
import { chartAt, printing } from './helm/support';
import { check, findings } from './support';

const versionsIn = (workspace: Workspace) =>
  workspace
    .sets()
    .map((set) => `${set.deployer?.ref.name ?? set.label} ${workspace.check(set).simulation.input.release.label}`)
    .sort();
const versionsOf = (files, options?) => versionsIn(memoryWorkspace(files, options).workspace);
const TWO = { 'old/a.yaml': configMap('a'), 'new/a.yaml': configMap('a') };

describe('.drydockrc', () => {
  test.each([
    ['kubernetes: 1.30', ['new 1.30', 'old 1.30']],
    ['kubernetes: v1.31.4-eks-1', ['new 1.31.4', 'old 1.31.4']],
    ['kubernetes: "1.35"\nsets: [{ path: old, kubernetes: 1.30 }]', ['new 1.35', 'old 1.30']],
    ['sets: [{ name: prod, path: old, namespace: shop, kubernetes: 1.31 }]', ['new 1.34', 'prod 1.31']],
    ['sets: [{ path: old, kubernetes: 1.31 }, { path: old, kubernetes: 1.36 }]', ['new 1.34', 'old 1.31', 'old 1.36']],
  ])('%s', (settings, versions) => expect(versionsOf({ ...TWO, '.drydockrc': settings })).toEqual(versions));

  test('the command line overrides it', () =>
    expect(versionsOf({ ...TWO, '.drydockrc': 'kubernetes: 1.30' }, { kubernetes: releaseNamed('1.36') })).toEqual([
      'new 1.36',
      'old 1.36',
    ]));

  test.each(['1.29', '2', 'latest', '[1.31]'])('%s is refused, with the range', (version) =>
    expect(checkSource(new Source('/repo/.drydockrc', `kubernetes: ${version}`))).toMatchObject([
      { rule: 'bad-setting', message: expect.stringContaining('from 1.30 to 1.37') },
    ]),
  );

  test('an edit of it outdates runs and keystroke checks', () => {
    const text = workload('web', { pod: 'hostUsers: false' });
    const { workspace } = memoryWorkspace({ 'a.yaml': text, '.drydockrc': 'kubernetes: 1.33' });
    const typed = () =>
      checkSource(
        new Source('/repo/a.yaml', text),
        JSON.parse(JSON.stringify(workspace.editor.contextOf('/repo/a.yaml'))),
      );
    expect([findings(workspace), typed()]).toEqual([[], []]);
    workspace.setBuffer('/repo/.drydockrc', 'kubernetes: 1.32');
    expect([findings(workspace), typed()]).toMatchObject([
      [expect.stringContaining('dropped-field')],
      [{ rule: 'dropped-field' }],
    ]);
  });

  test('a scenario follows it, unless it is given a version', () => {
    const { workspace } = memoryWorkspace({
      '.drydockrc': 'kubernetes: 1.31',
      'a.drydock': 'sleep 1',
      'b.drydock': 'given kubernetes 1.30',
    });
    expect(['a', 'b'].map((name) => workspace.playScenario(`/repo/${name}.drydock`).run.final.release.version)).toEqual(
      ['1.31', '1.30'],
    );
  });
});

test.each([
  ['1.30', workload('web', { container: env('"${NAME}"=x') })],
  ['1.32', workload('db', { kind: 'StatefulSet', pod: 'serviceAccountName: "${ACCOUNT}"' })],
  ['1.35', workload('web', { pod: 'hostnameOverride: "${HOST}"' })],
])('on %s a placeholder gets the stand-in that it needs', (version, text) =>
  expect(check({ '.drydockrc': `kubernetes: ${version}`, 'a.yaml': text })).toEqual([]),
);

describe('a snapshot', () => {
  const kubectl = ({ args: [, resource] }) => ({
    stdout: JSON.stringify(resource === '--raw=/version' ? { gitVersion: 'v1.31.4-eks-1' } : { items: [] }),
  });
  const snapshots = new Snapshots({ host: new MemoryHost({}, { kubectl }), trusted: true, folder: '/' });
  const { text } = snapshots.take({ context: 'prod', namespaces: 'all' });
  const onto = (snapshot: string, settings = '') =>
    versionsOf({
      'k8s/a.yaml': block.configMap('a'),
      'prod.yaml': snapshot,
      '.drydockrc': `baseline: prod.yaml\n${settings}`,
    });

  test('gives its version', () => expect(onto(text)).toEqual(['k8s 1.31.4']));
  test('yields to `.drydockrc`', () => expect(onto(text, 'kubernetes: 1.36')).toEqual(['k8s 1.36']));
  test('may have none', () => expect(onto(text.replace(/.*drydockKubernetes.*\n/, ''))).toEqual(['k8s 1.34']));
});

describe.runIf(isInstalled('kustomize'))('what Flux deploys', () => {
  const CLUSTERS = {
    'clusters/prod/apps.yaml': kustomization('prod', { path: './apps' }),
    'clusters/test/apps.yaml': kustomization('test', { path: './apps' }),
    'apps/web.yaml': web(),
  };

  test.each([
    [{ '.drydockrc': 'kubernetes: 1.33\nsets: [{ path: clusters/prod, kubernetes: 1.31 }]' }],
    [{ '.drydockrc': 'kubernetes: 1.33', 'clusters/prod/.drydockrc': 'kubernetes: 1.31' }],
  ])('has the version of its cluster: %j', (settings) =>
    expect(versionsIn(repository({ ...CLUSTERS, ...settings }).open())).toEqual(
      expect.arrayContaining(['prod 1.31', 'test 1.33']),
    ),
  );
});

describe.runIf(isInstalled('helm') && isInstalled('kustomize'))('a chart', () => {
  const VERSION = { version: '.Capabilities.KubeVersion.Version' };
  const ASKING = { ...VERSION, ranges: '.Capabilities.APIVersions.Has "networking.k8s.io/v1/ServiceCIDR"' };
  const printed = (pipelines, files, folder = 'chart') => {
    const chart = chartAt(folder, { 'templates/out.yaml': printing('out', pipelines) });
    const workspace = repository({ '.drydockrc': 'kubernetes: 1.31.4', ...chart, ...files }).open();
    const sent = workspace.sets().flatMap((set) => workspace.check(set).simulation.input.manifests);
    return sent.findLast(({ body }) => body.kind === 'ConfigMap').body.data;
  };

  test.each([
    ['Helm', {}],
    ['Flux', { 'clusters/prod/shop.yaml': release('shop') }],
    ['Argo CD', { 'argo/shop.yaml': application('shop', { path: 'chart' }) }],
  ])('sees the version under %s', (_, files) =>
    expect(printed(ASKING, files)).toEqual({ version: 'v1.31.4', ranges: 'false' }),
  );

  test('sees the version under Kustomize', () =>
    expect(printed(VERSION, { 'app/kustomization.yaml': 'helmCharts: [{ name: chart }]' }, 'app/charts/chart')).toEqual(
      { version: 'v1.31.4' },
    ));

  test('that needs another version is an error only if that is declared, and its repair is no shortfall', () => {
    const chart = (range: string) => chartAt('shop', { 'templates/a.yaml': configMap('a') }, `kubeVersion: "${range}"`);
    const { check, checked, write, commit } = folderWith(chart('<1.33.0'));
    expect(check()).toEqual(['shop/Chart.yaml:4 warning not-rendered']);
    write({ '.drydockrc': 'kubernetes: 1.36' });
    expect(check()).toEqual(['shop/Chart.yaml:4 error render-failed']);
    commit();
    write(chart('<1.40.0'));
    expect(checked('.', 'git:HEAD').shortfalls).toEqual([]);
  });
});
