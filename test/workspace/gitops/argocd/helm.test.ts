import { describe, expect, test } from 'vitest';
import { isInstalled } from '../../../support/folder';
import { chartAt, printing } from '../../helm/support';
import { CHART, disk, repository } from '../flux/support';
import { application, applicationOf, FINALIZED, note, REPO } from './support';

const REMOTE = { repoURL: 'https://charts.example.test', chart: 'wiki', targetRevision: '1.0.0' };

const charted = (helm, files) =>
  repository({ 'argo/shop.yaml': application('shop', { path: 'chart', helm }), ...files });
const printed = (helm, pipelines, files = {}) =>
  charted(helm, { ...chartAt('chart', { 'templates/out.yaml': printing('out', pipelines) }), ...files })
    .sent('shop')
    .at(-1).data;

describe('a chart that is not at hand', () => {
  test('values that are no YAML are marked on their line', () => {
    const repo = repository({ 'wiki.yaml': application('wiki', { ...REMOTE, helm: { values: 'a: 1\nb: c d: e\n' } }) });
    expect(repo.marks()).toEqual(['syntax wiki.yaml: b: c d: e']);
  });

  test('a values file that is checked alone is read, and its Application is named', () => {
    const sources = [{ ...REMOTE, helm: { valueFiles: ['$values/wiki/values.yaml'] } }, { ref: 'values' }];
    const repo = repository({ 'argo/wiki.yaml': applicationOf('wiki', sources), 'wiki/values.yaml': 'a: b: 1\n' });
    repo.commit();
    expect(repo.check('wiki/values.yaml')).toEqual(['wiki/values.yaml:1 error syntax']);
    expect(repo.checked('wiki/values.yaml').notSimulated).toMatchObject([{ kind: 'Application', name: 'wiki' }]);
  });

  test.each([
    [{ ref: 'vals' }, 'dependency-missing wiki.yaml: - $values/wiki/values.yaml'],
    [{ ...REMOTE, ref: 'values' }, 'render-failed wiki.yaml: ref: values'],
  ])('the source %j lends no file, even one that the chart could find by itself', (lender, mark) => {
    const helm = { valueFiles: ['$values/wiki/values.yaml'], ignoreMissingValueFiles: true };
    const sources = [{ path: 'wiki', helm }, lender];
    const chart = { 'wiki/Chart.yaml': 'apiVersion: v2\nname: wiki\nversion: 1.0.0\n', 'wiki/values.yaml': '' };
    expect(repository({ 'wiki.yaml': applicationOf('wiki', sources), ...chart }).marks()).toEqual([mark]);
  });

  test.each([
    ['$values/wiki/values.yaml', []],
    ['$values/wiki/value.yaml', ['path-missing wiki.yaml: - $values/wiki/value.yaml']],
    ['$values/wiki/*.yml', ['path-missing wiki.yaml: - $values/wiki/*.yml']],
    ['$vals/wiki/values.yaml', ['dependency-missing wiki.yaml: - $vals/wiki/values.yaml']],
    ['values-in-the-chart.yaml', []],
  ])('the values file %s', (file, marks) => {
    const sources = [{ ...REMOTE, helm: { valueFiles: ['$values/wiki/values.yaml', file] } }, { ref: 'values' }];
    const repo = repository({ 'wiki.yaml': applicationOf('wiki', sources), 'wiki/values.yaml': 'a: 1\n' });
    expect(repo.marks()).toEqual(marks);
    expect(repo.unplayed()).toEqual([expect.stringMatching(/^Application wiki/)]);
  });
});

describe.runIf(isInstalled('helm'))('a chart', () => {
  test('parameters win over inline values, and those over files', () => {
    const helm = {
      valueFiles: ['/envs/last.yaml', '../envs/*.yaml', 'absent.yaml', 'values-$ARGOCD_APP_NAME.yaml'],
      ignoreMissingValueFiles: true,
      values: 'a: ignored\n',
      valuesObject: { c: 'object', d: 'object', hosts: [{ name: 'x', port: 1 }] },
      parameters: [
        { name: 'd', value: 'one,two' },
        { name: 'hosts[0].name', value: '$ARGOCD_APP_NAMESPACE' },
        { name: 'build', value: '20240101' },
        { name: 'flag', value: 'true', forceString: true },
      ],
      fileParameters: [{ name: 'motd', path: 'motd.txt' }],
    };
    const files = {
      'envs/first.yaml': 'a: glob\nc: glob\n',
      'envs/last.yaml': 'a: named\n',
      'chart/values-shop.yaml': 'b: own\n',
      'chart/motd.txt': 'a, b',
    };
    const keys = Object.fromEntries(['a', 'b', 'c', 'd', 'build', 'motd'].map((key) => [key, `.Values.${key}`]));
    expect(printed(helm, { ...keys, hosts: 'toJson .Values.hosts', flag: 'kindOf .Values.flag' }, files)).toEqual({
      ...{ a: 'glob', b: 'own', c: 'object', d: 'one,two', build: '20240101', motd: 'a, b' },
      ...{ hosts: '[{"name":"shop","port":1}]', flag: 'string' },
    });
  });

  test.each([
    [{ values: 'replicas: -1\n' }, 'replicas: -1'],
    [{ valuesObject: { replicas: -1 } }, 'replicas: -1'],
    [{ parameters: [{ name: 'replicas', value: '-1' }] }, 'value: "-1"'],
  ])('%j is marked on its own line', (helm, line) => {
    expect(charted(helm, CHART).marks()).toEqual([expect.stringContaining(`argo/shop.yaml: ${line}`)]);
  });

  test.each([
    [{ replicas: 2 }, []],
    [{}, [expect.stringContaining('unused-value')]],
  ])('`values` beside the `valuesObject` %j', (valuesObject, marks) => {
    expect(charted({ values: 'replicas: 2\n', valuesObject }, CHART).marks()).toEqual(marks);
  });

  test("it is templated with the cluster's APIs, and lookup finds nothing", () => {
    const pipelines = {
      release: 'printf "%s/%s" .Release.Namespace .Release.Name',
      served: '.Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget"',
      found: 'lookup "v1" "Namespace" "" "default" | len',
    };
    expect(printed({ releaseName: 'till', namespace: 'north' }, pipelines)).toEqual({
      release: 'north/till',
      served: 'true',
      found: '0',
    });
  });

  test('skipCrds and skipTests leave those out', () => {
    const files = {
      ...CHART,
      'chart/crds/a.yaml':
        'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: { name: as.example.test }\n',
      'chart/templates/test.yaml':
        'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: t, annotations: { helm.sh/hook: test } }\n',
    };
    const kinds = (helm) =>
      charted(helm, files)
        .sent('shop')
        .map(({ kind }) => kind);
    expect(kinds({})).toEqual(['CustomResourceDefinition', 'Deployment', 'ConfigMap']);
    expect(kinds({ skipCrds: true, skipTests: true })).toEqual(['Deployment']);
  });

  test('a values file at a URL is named without its credentials', () => {
    const repo = charted({ valueFiles: ['https://me:hunter2@example.test/a.yaml?token=hunter2'] }, CHART);
    expect(repo.unplayed()).toEqual([
      'values file https://example.test/a.yaml: It is a URL, so the chart was played without it.',
    ]);
  });

  test('a password that only lookup keeps is drawn anew at each sync', () => {
    const secret = `{{- $old := lookup "v1" "Secret" .Release.Namespace "db" }}
apiVersion: v1
kind: Secret
metadata: { name: db }
data:
  password: {{ if $old }}{{ $old.data.password }}{{ else }}{{ randAlphaNum 16 | b64enc }}{{ end }}
`;
    const repo = charted({}, { ...CHART, 'chart/templates/secret.yaml': secret });
    repo.commit();
    repo.write({ 'chart/values.yaml': 'replicas: 2\n' });
    expect(repo.checked().diagnostics).toMatchObject([
      { rule: 'redrawn-on-upgrade', message: expect.stringMatching(/^Every sync .* `lookup` finds nothing/) },
    ]);
    const ignoreDifferences = [{ kind: 'Secret', jsonPointers: ['/data/password'] }];
    const syncPolicy = { syncOptions: ['RespectIgnoreDifferences=true'] };
    repo.write({ 'argo/shop.yaml': application('shop', { path: 'chart' }, { ignoreDifferences, syncPolicy }) });
    expect(repo.checked().diagnostics).toEqual([]);
  });
});

describe.runIf(isInstalled('helm'))('a chart of Applications', () => {
  const entry = application('NAME', { path: 'PATH' }, {}, FINALIZED)
    .replace('NAME', 'eu-{{ .name }}')
    .replace('PATH', '{{ .path }}');
  const files = {
    ...chartAt('root', {
      'values.yaml': 'apps:\n  - name: shop\n    path: shop\n  - name: notes\n    path: notes\n',
      'templates/apps.yaml': `{{ range .Values.apps }}\n${entry}{{ end }}`,
    }),
    'shop/disk.yaml': disk(),
    'notes/a.yaml': note('a'),
  };

  test('a folder that has moved is marked in the values', () => {
    const repo = repository({
      ...files,
      'root/values.yaml': 'apps:\n  - { name: a, path: notes }\n  - name: b\n    path: shpo\n',
    });
    expect(repo.marks()).toEqual(['path-missing root/values.yaml: path: shpo']);
  });

  test('an entry that leaves the values takes its claim along, if a root prunes', () => {
    const repo = repository({ ...files, 'root.yaml': application('root', { path: 'root' }) });
    repo.commit();
    repo.write({ 'root/values.yaml': 'apps:\n  - name: notes\n    path: notes\n' });
    expect(repo.check('root/values.yaml')).toContain('root/values.yaml:2 warning data-deleted');
  });

  test('a values file that a template opens is given to Helm, and is not unused', () => {
    const chart = chartAt('chart', {
      'tempo-values.yaml': 'a: 1',
      'templates/out.yaml': printing('out', { text: '.Files.Get (printf "%s-values.yaml" "tempo")' }),
    });
    const repo = charted({ valuesObject: { global: { a: 1 } } }, chart);
    expect([repo.sent('shop')[0].data, repo.unplayed()]).toEqual([{ text: 'a: 1' }, []]);
  });
});

describe.runIf(isInstalled('helm'))('a chart of Applications with blank defaults', () => {
  const bootstrap = (source, files = {}) =>
    repository({
      ...chartAt('bootstrap', { 'values.yaml': 'stage:\n', 'templates/app.yaml': application('shop', source) }),
      ...CHART,
      ...files,
    });

  test('each file that fills the gap is a cluster of its own', () => {
    const source = { path: 'chart', helm: { valueFiles: ['values-{{ .Values.stage }}.yaml'] } };
    const repo = bootstrap(source, {
      'chart/values-dev.yaml': 'replicas: 2\n',
      'chart/values-prod.yaml': 'replicas: -1\n',
    });
    const sets = repo
      .open()
      .sets()
      .filter(({ deployer }) => deployer);
    expect(sets.map(({ cluster, delivery }) => [cluster.label, delivery.tool, delivery.namespace])).toEqual([
      ['bootstrap → dev', 'argocd', 'shop'],
      ['bootstrap → prod', 'argocd', 'shop'],
    ]);
    expect(repo.marks()).toEqual([expect.stringContaining('chart/values-prod.yaml: replicas: -1')]);
  });

  test('a chart that it hands its values to may need those', () => {
    const template = application('shop', { path: 'chart', helm: { values: 'VALUES' } }).replace(
      'VALUES',
      '{{ toJson .Values | quote }}',
    );
    const needy = printing('out', { stage: 'required "a stage" .Values.stage' });
    const repo = bootstrap({}, { 'bootstrap/templates/app.yaml': template, 'chart/templates/out.yaml': needy });
    expect([repo.marks(), repo.unplayed()]).toEqual([[], [expect.stringContaining('unknown')]]);
  });

  test.each([
    ['path: envs/{{ .Values.stage }}/shop', 'path: chart'],
    ['repoURL: "{{ .Values.stage }}"', `repoURL: ${REPO}`],
  ])('%s is not played, and is no error', (line, replaced) => {
    const written = application('shop', { path: 'chart' }).replace(replaced, line);
    const repo = bootstrap({}, { 'bootstrap/templates/app.yaml': written });
    expect([repo.marks(), repo.unplayed()]).toEqual([[], [expect.stringContaining('leave blank')]]);
  });
});
