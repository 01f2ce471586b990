import { describe, expect, test } from 'vitest';
import { folderWith, isInstalled } from '../../support/folder';
import { application, folders, helmRelease, kustomization, object, source } from '../gitops/objects';
import { marked } from '../marked';

const SYNC = 'clusters/prod/sync.yaml';
const filesOf = (...objects: string[]) => ({ ...folders('infrastructure', 'apps'), [SYNC]: objects.join('') });
const INFRA = kustomization('infrastructure');
const REMOTE = kustomization('tenant', 'sourceRef: { kind: GitRepository, name: tenant }');
const apps = (dependency: string, name = 'apps') => kustomization(name, `dependsOn: [{ ${dependency} }]`);
const release = (...lines: string[]) => helmRelease('web', 'chartRef: { kind: OCIRepository, name: web }', ...lines);
const CHART = source('OCIRepository', 'web', 'oci://example.com/web');
const fromRepository = (name: string) =>
  helmRelease('web', `chart: { spec: { chart: web, sourceRef: { kind: HelmRepository, name: ${name} } } }`);
const settings = (kind: string, name: string) => object('v1', kind, name, "data: { values.yaml: '' }\n");
const withVariables = (entries: string, name = 'apps') =>
  kustomization(name, `postBuild: { substituteFrom: [${entries}] }`);
const SHARED_VARIABLES = [settings('Secret', 'shop/vars'), withVariables('{ kind: Secret, name: vars }')];
const cloning = (kind: string) =>
  object(
    'kyverno.io/v1',
    'ClusterPolicy',
    'copy',
    `spec: { rules: [{ generate: { cloneList: { namespace: shop, kinds: [${kind}] } } }] }\n`,
  );
const project = (name: string) => object('argoproj.io/v1alpha1', 'AppProject', `argocd/${name}`);
const said = ({ diagnostics }) => diagnostics.map(({ severity, message }) => `${severity}: ${message}`);

describe('dependency-missing', () => {
  test.each([
    ['a typo', 'infrastucture', [INFRA, REMOTE, apps('name: infrastucture')]],
    ['a shortened name', 'infra', [INFRA, apps('name: infra')]],
    ['another namespace', 'infrastructure', [INFRA, REMOTE, apps('name: infrastructure', 'shop/apps')]],
    ["a chart's repository", 'bitnmai', [source('HelmRepository', 'bitnami'), fromRepository('bitnmai')]],
    ['its namespace', 'bitnami', [source('HelmRepository', 'charts/bitnami'), fromRepository('bitnami')]],
    [
      'a ConfigMap',
      'cluster-setings',
      [settings('ConfigMap', 'cluster-settings'), withVariables('{ kind: ConfigMap, name: cluster-setings }')],
    ],
    [
      'the wrong kind',
      'values',
      [CHART, settings('ConfigMap', 'values'), release('valuesFrom: [{ kind: Secret, name: values }]')],
    ],
  ])('%s is marked and mended', (_, mark, objects) => {
    const { marks, diagnostics, afterFix } = marked(filesOf(...objects));
    expect(marks).toEqual([`${SYNC}: ${mark}`]);
    expect(diagnostics[0]).toMatchObject({ rule: 'dependency-missing', severity: 'warning', related: [{}] });
    expect(afterFix()).toEqual([]);
  });

  test('a whole cluster lacks what no file holds', () => {
    expect(said(marked(filesOf(INFRA, apps('name: database'), fromRepository('bitnami'))))).toEqual([
      'warning: Kustomization `apps` waits for ever: the files of `prod` have no Kustomization `database` in namespace `flux-system`.',
      'warning: Flux cannot reconcile HelmRelease `web`: the files of `prod` have no HelmRepository `bitnami` in namespace `flux-system`.',
    ]);
  });

  test('a Kustomization cannot depend on a HelmRelease', () => {
    const { diagnostics } = marked(filesOf(CHART, release(), apps('name: web')));
    expect(diagnostics).toMatchObject([{ message: expect.stringMatching(/only on its own kind/), fix: undefined }]);
  });

  test('what only another cluster has is no excuse for a near miss', () => {
    const files = filesOf(kustomization('platform/infrastructure'), apps('name: infrastructure'));
    const staging = { 'clusters/staging/sync.yaml': INFRA + apps('name: infrastructure') };
    expect(marked({ ...files, ...staging }).marks).toEqual([`${SYNC}: infrastructure`]);
  });

  test.each([
    ['a dependency that another repository may hold', [REMOTE, apps('name: database')]],
    ["a sibling's name", [REMOTE, kustomization('db-1', 'path: ./infrastructure'), apps('name: db-2')]],
    ['a name with a variable', [INFRA, apps("name: 'infra-${TIER}'")]],
    ['a suspended object', [INFRA, kustomization('apps', 'suspend: true', 'dependsOn: [{ name: database }]')]],
    ['a git source that is made by hand', [INFRA, REMOTE]],
    ['a release by itself', [fromRepository('bitnami')]],
    ['a Secret that is made by hand', [withVariables('{ kind: Secret, name: cluster-secrets }')]],
    [
      'the Secret of a pair',
      [settings('ConfigMap', 'vars'), withVariables('{ kind: ConfigMap, name: vars }, { kind: Secret, name: vars }')],
    ],
    [
      'an optional ConfigMap',
      [settings('ConfigMap', 'shop/vars'), withVariables('{ kind: ConfigMap, name: vars, optional: true }')],
    ],
    [
      'a Secret that an operator makes',
      [
        settings('Secret', 'shop/vars'),
        object('external-secrets.io/v1', 'ExternalSecret', 'sync', 'spec: { target: { name: vars } }\n'),
        withVariables('{ kind: Secret, name: vars }'),
      ],
    ],
    [
      'a Secret that is replicated',
      [
        settings('Secret', 'shop/vars').replace(' }', ', annotations: { replicator.v1.mittwald.de/replicate-to: a } }'),
        withVariables('{ kind: Secret, name: vars }'),
      ],
    ],
    ['a Secret that a policy clones', [...SHARED_VARIABLES, cloning('v1/Secret')]],
    ['one that a policy of another repository may clone', [...SHARED_VARIABLES, cloning('ConfigMap'), REMOTE]],
    [
      'what a ResourceSet may make',
      [INFRA, object('fluxcd.controlplane.io/v1', 'ResourceSet', 'all'), apps('name: database')],
    ],
  ])('silent on %s', (_, objects) => expect(said(marked(filesOf(...objects)))).toEqual([]));

  test('a policy for another kind copies nothing, where all of the cluster was read', () =>
    expect(marked(filesOf(...SHARED_VARIABLES, cloning('ConfigMap'))).marks).toEqual([`${SYNC}: vars`]));

  test('silent on what another entry point holds', () => {
    expect(marked({ ...filesOf(apps('name: infrastructure')), 'bootstrap/sync.yaml': INFRA }).marks).toEqual([]);
  });

  describe('after a change', () => {
    const [before, dependent] = [filesOf(INFRA, apps('name: infrastructure')), apps('name: infrastructure')];
    const own = (result) => result.diagnostics.filter(({ rule }) => rule === 'dependency-missing');

    test('a rename is an error, and the fix follows it', () => {
      const result = marked(before, { [SYNC]: kustomization('platform', 'path: ./infrastructure') + dependent });
      expect(own(result)).toMatchObject([{ severity: 'error', fix: { title: 'Change to `platform`' } }]);
    });

    test('what is not pruned is lacking only on a new cluster', () => {
      const root = kustomization('root', 'path: ./sync', 'prune: false');
      const files = { ...filesOf(root), 'sync/all.yaml': before[SYNC] };
      expect(own(marked(files, { 'sync/all.yaml': dependent }))).toMatchObject([
        { severity: 'warning', message: expect.stringMatching(/^On a new cluster/) },
      ]);
    });

    test('a Secret that leaves the files is missed', () => {
      const user = withVariables('{ kind: Secret, name: vars }');
      expect(own(marked(filesOf(settings('Secret', 'vars'), user), { [SYNC]: user }))).toHaveLength(1);
    });

    test('a file that does not parse has removed nothing', () => {
      const files = { ...filesOf(dependent), 'clusters/prod/infra.yaml': INFRA };
      const { diagnostics } = marked(files, { 'clusters/prod/infra.yaml': `${INFRA}  wait: [\n` });
      expect(diagnostics.map(({ rule }) => rule)).toEqual(['syntax']);
    });
  });

  test("an Application's project is marked only beside a near miss", () => {
    const files = (name: string) => filesOf(project('payments'), application('apps', `project: ${name}`));
    const { marks, afterFix } = marked(files('paymnets'));
    expect(marks).toEqual([`${SYNC}: paymnets`]);
    expect(afterFix()).toEqual([]);
    expect(marked(files('billing')).marks).toEqual([]);
  });

  test('a key that the ConfigMap lacks is an error', () => {
    const values = release('valuesFrom: [{ kind: ConfigMap, name: values, valuesKey: prod.yaml }]');
    expect(said(marked(filesOf(CHART, settings('ConfigMap', 'values'), values)))).toEqual([
      expect.stringMatching(/^error: .* has no key `prod.yaml`/),
    ]);
  });

  test.runIf(isInstalled('kustomize')).each([
    ['configMapGenerator: [{ name: values, namespace: flux-system, literals: [values.yaml=] }]', '', /`values-\w{10}`/],
    ['namePrefix: prod-', settings('ConfigMap', 'values'), /`prod-values`/],
  ])('Kustomize does not follow %s into a reference', (setting, more, renamed) => {
    const { diagnostics } = marked({
      [SYNC]: kustomization('web') + CHART,
      'web/kustomization.yaml': `resources: [release.yaml]\n${setting}\n`,
      'web/release.yaml': release('valuesFrom: [{ kind: ConfigMap, name: values }]') + more,
    });
    expect(diagnostics).toMatchObject([{ rule: 'dependency-missing', message: expect.stringMatching(renamed) }]);
  });
});

describe('in a cluster that was not read whole', () => {
  const peers = (count: number) =>
    Array.from({ length: count }, (_, i) =>
      kustomization(`shop${i}/apps`, 'dependsOn: [{ name: infrastructure, namespace: flux-system }]'),
    );
  const messagesOf = (...objects: string[]) =>
    said(folderWith(filesOf(INFRA, REMOTE, ...objects)).checked()).filter((each) => each.startsWith('warning'));

  test('a name is missed if nearly all others are met', () => {
    expect(messagesOf(...peers(8), apps('name: database'))).toEqual([
      expect.stringContaining('no Kustomization `database`'),
    ]);
    expect(messagesOf(...peers(3), apps('name: database'))).toEqual([]);
  });

  test('so is a project', () => {
    const inProject = (name: string, project: string) => application(name, `project: ${project}`);
    const others = Array.from({ length: 8 }, (_, i) => inProject(`shop${i}`, 'team'));
    const checked = folderWith(filesOf(project('team'), ...others, inProject('till', 'sales'))).checked();
    expect(said(checked).filter((each) => each.includes('AppProject'))).toEqual([
      expect.stringContaining('no AppProject `sales`'),
    ]);
  });
});
