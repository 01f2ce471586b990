import { afterEach, describe, expect, test, vi } from 'vitest';
import { nodeHost, parseBaseline, Workspace } from '../../../../src/workspace';
import { folderWith, isInstalled } from '../../../support/folder';
import { configMap, object, secret, workload } from '../../../support/manifests';
import { chartAt, printing, upgraded } from '../support';

/** Plays the last set of a real folder, and notes the verb of each run of Helm. */
function played({ root }: { root: string }, options = {}) {
  const verbs: string[] = [];
  const start = (command) => {
    if (command.program === 'helm' && command.args[0] !== 'version') verbs.push(command.args[0]);
    return nodeHost.start(command);
  };
  const workspace = new Workspace({ host: { ...nodeHost, start }, roots: [root], trusted: true, ...options });
  const check = () => workspace.check(workspace.sets(`${root}/shop`)[0]);
  const result = check();
  const seen = (trial: 'install' | 'upgrade') => result.simulation[trial].all('ConfigMap')[0].data;
  return { ...result, seen, verbs, workspace, check };
}

const has = (api: string) => `.Capabilities.APIVersions.Has "${api}"`;
const shop = (template: string, more = {}) => chartAt('shop', { 'templates/a.yaml': template, ...more });
const WIDGET = object('example.com/v1', 'Widget', 'one', 'spec: {}');
const DEFINITION = object(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'widgets.example.com',
  `spec:
  group: example.com
  scope: Namespaced
  names: { kind: Widget, plural: widgets }
  versions:
    - { name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } } }`,
);

afterEach(() => vi.unstubAllEnvs());

describe.runIf(isInstalled('helm'))('what a chart sees', () => {
  test('the APIs and the version of the simulated cluster', () => {
    const template = printing('seen', {
      kind: has('policy/v1/PodDisruptionBudget'),
      removed: has('policy/v1beta1'),
      older: has('autoscaling/v1'),
      addOn: has('example.com/v1'),
      version: '.Capabilities.KubeVersion.Version',
    });
    expect(played(folderWith(shop(template))).seen('install')).toEqual({
      kind: 'true',
      removed: 'false',
      older: 'true',
      addOn: 'false',
      version: 'v1.34.0',
    });
  });

  test.each([
    ['its own `crds/`', { 'shop/crds/widget.yaml': DEFINITION }],
    [
      'a set that comes first',
      { 'base/a.yaml': DEFINITION, '.drydockrc': 'sets: [{ name: base, path: base }, { path: shop, after: [base] }]' },
    ],
  ])('the kinds that %s defines', (_, files) => {
    const folder = folderWith({ ...shop(printing('seen', { widget: has('example.com/v1/Widget') })), ...files });
    expect(played(folder, { exact: true }).seen('install')).toEqual({ widget: 'true' });
  });

  test('the release, and on an upgrade what the baseline left', () => {
    const template = printing('seen', {
      revision: '.Release.Revision',
      upgrade: '.Release.IsUpgrade',
      before: 'dig "data" "revision" "none" (lookup "v1" "ConfigMap" .Release.Namespace "seen")',
      nodes: 'len (lookup "v1" "Node" "" "").items',
    });
    const { seen, verbs } = played(upgraded(shop(template)));
    expect(seen('install')).toEqual({ revision: '1', upgrade: 'false', before: 'none', nodes: '3' });
    expect(seen('upgrade')).toEqual({ revision: '2', upgrade: 'true', before: '1', nodes: '3' });
    expect(verbs).toEqual(['install', 'install', 'upgrade']);
  });

  test("the revision after a snapshot's last", () => {
    const labels = { owner: 'helm', name: 'shop', version: '7' };
    const metadata = { name: 'sh.helm.release.v1.shop.v7', namespace: 'default', uid: 'u', labels };
    const live = { apiVersion: 'v1', kind: 'List', items: [{ apiVersion: 'v1', kind: 'Secret', metadata }] };
    const files = { ...shop(printing('seen', { revision: '.Release.Revision' })), 'live.json': JSON.stringify(live) };
    const folder = folderWith(files);
    const baseline = parseBaseline('live.json', folder.root);
    expect(played(folder, { baseline }).seen('upgrade')).toEqual({ revision: '8' });
  });

  test.each([
    [['shop-1.0.0'], { name: 'prod', upgrade: 'true' }],
    [['shop-1.0.0', 'umbrella-2.0.0'], { name: 'shop', upgrade: 'false' }],
  ])('the name that a snapshot has for a release of %j', (charts, seen) => {
    const annotations = { 'meta.helm.sh/release-name': 'prod', 'meta.helm.sh/release-namespace': 'default' };
    const items = charts.map((chart, i) => {
      const labels = { 'helm.sh/chart': chart, 'app.kubernetes.io/managed-by': 'Helm' };
      return {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: `a${i}`, namespace: 'default', uid: `${i}`, labels, annotations },
      };
    });
    const template = printing('seen', { name: '.Release.Name', upgrade: '.Release.IsUpgrade' });
    const folder = folderWith({
      ...shop(template),
      'live.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    });
    expect(played(folder, { baseline: parseBaseline('live.json', folder.root) }).seen('upgrade')).toEqual(seen);
  });

  test("never the user's cluster", () => {
    const elsewhere = 'http://127.0.0.1:0';
    const folder = folderWith({ ...shop(printing('seen', { api: has('apps/v1') })), config: 'broken: [' });
    vi.stubEnv('KUBECONFIG', `${folder.root}/config`);
    vi.stubEnv('HELM_KUBEAPISERVER', elsewhere);
    vi.stubEnv('HELM_KUBECONTEXT', 'prod');
    vi.stubEnv('HELM_DRIVER', 'sql');
    expect(played(folder).seen('install')).toEqual({ api: 'true' });
  });
});

describe.runIf(isInstalled('helm'))('how often Helm runs', () => {
  test('once, by itself, for a chart that asks nothing', () => {
    expect(played(folderWith(shop(configMap('a')))).verbs).toEqual(['template']);
  });

  test('not again while the cluster would give the same answers, and again when it would not', () => {
    const template = printing('seen', { found: 'not (empty (lookup "v1" "ConfigMap" "default" "flag"))' });
    const order = 'sets: [{ name: base, path: base }, { path: shop, after: [base] }]';
    const folder = folderWith({ ...shop(template), 'base/a.yaml': configMap('a'), '.drydockrc': order });
    const { workspace, check, verbs } = played(folder);
    workspace.setBuffer(`${folder.root}/base/a.yaml`, configMap('b'));
    check();
    expect(verbs).toHaveLength(1);
    workspace.setBuffer(`${folder.root}/base/a.yaml`, configMap('flag'));
    expect(check().simulation.install.all('ConfigMap')[0].data).toEqual({ found: 'true' });
  });
});

describe.runIf(isInstalled('helm'))('a chart that asks the cluster', () => {
  const asking = (template: string) => shop(template, { 'templates/b.yaml': printing('b', { api: has('apps/v1') }) });

  test.each([
    ['a custom kind', WIDGET, []],
    ['a removed API', object('policy/v1beta1', 'PodDisruptionBudget', 'a', 'spec: {}'), ['error removed-api']],
    ['a label that is a number', object('v1', 'ConfigMap', 'a', 'data: {}', 'labels: { a: 1 }'), ['error wrong-type']],
  ])('is played although it renders %s', (_, template, findings) => {
    const { diagnostics, simulation } = played(folderWith(asking(template)));
    expect(diagnostics.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(findings);
    expect(simulation.input.manifests).toHaveLength(2);
  });

  const needing = (condition: string) =>
    shop(`{{ if not (${condition}) }}{{ fail "needed" }}{{ end }}\n${configMap('a')}`);

  test.each([
    ['an add-on', has('example.com/v1')],
    ['an object', 'lookup "v1" "Secret" "default" "db"'],
    ['a custom object', 'eq (len (lookup "example.com/v1" "Widget" "default" "one")) 0'],
  ])('and insists on %s is given it where the cluster is unknown', (_, condition) => {
    const folder = folderWith({ ...needing(condition), 'shop/values-prod.yaml': '{}' });
    expect(played(folder).diagnostics).toEqual([]);
    expect(played(folder, { exact: true }).diagnostics).toMatchObject([{ rule: 'render-failed', severity: 'error' }]);
  });

  test('and needs the content of an unknown object is not rendered, which is no fault of its own', () => {
    const template = printing('a', { key: '(lookup "v1" "Secret" "default" "db").data.key' });
    const [{ rule, severity, message }] = played(folderWith(shop(template))).diagnostics;
    expect([rule, severity]).toEqual(['not-rendered', 'warning']);
    expect(message).toContain('looks up Secret `db`');
  });

  test('and needs one of a kind that is unknown is not rendered either', () => {
    const folder = folderWith({
      ...needing('(lookup "storage.k8s.io/v1" "StorageClass" "" "").items'),
      'shop/values-prod.yaml': '{}',
    });
    expect(played(folder).diagnostics).toMatchObject([{ rule: 'not-rendered' }]);
  });

  test('and quotes a Secret that it looked up does not show its value', () => {
    const template = '{{ fail (printf "bad: %s" ((lookup "v1" "Secret" "default" "db").data.password | b64dec)) }}';
    const order = 'sets: [{ name: base, path: base }, { path: shop, after: [base] }]';
    const folder = folderWith({
      ...shop(template),
      'base/a.yaml': secret('db', 'password: sesame'),
      '.drydockrc': order,
    });
    const [{ message }] = played(folder).diagnostics;
    expect(message).toContain('bad: REDACTED');
  });

  test('and fails elsewhere is not excused by its lookup', () => {
    const template = printing('a', { found: 'empty (lookup "v1" "Secret" "default" "db")' });
    const [{ rule, message }] = played(folderWith(shop(template, { 'templates/b.yaml': 'a: {{ 1 }}: b' }))).diagnostics;
    expect(rule).toBe('render-failed');
    expect(message).not.toMatch(/looks up|INSTALLATION/);
  });

  test('and refuses to be upgraded says so, and its first install is still checked', () => {
    const folder = upgraded(shop(`{{ if .Release.IsUpgrade }}{{ fail "never" }}{{ end }}\n${workload('web')}`));
    folder.write({ 'shop/values-prod.yaml': '{}' });
    folder.commit();
    folder.write({ 'shop/README.md': 'Changed.' });
    const { diagnostics, simulation, notSimulated } = played(folder, { baseline: parseBaseline('git:HEAD', '/') });
    expect(diagnostics).toMatchObject([
      { severity: 'error', message: expect.stringMatching(/upgrade .* fails.*never/) },
    ]);
    expect(simulation.install.all('Deployment')).toHaveLength(1);
    expect(notSimulated).toMatchObject([{ kind: 'upgrade' }]);
  });
});

describe.runIf(isInstalled('helm'))('defaults that are left for an environment to give', () => {
  const template = printing('a', { host: 'required "a host is needed" .Values.host' });

  test('are no finding where the chart is tested with values that give them', () => {
    const folder = folderWith(shop(template, { 'values.yaml': 'host:', 'ci/a-values.yaml': 'host: a' }));
    expect(folder.checked()).toMatchObject({ diagnostics: [], notSimulated: [] });
  });

  const pod = (image: string) =>
    `apiVersion: v1\nkind: Pod\nmetadata: { name: a }\nspec:\n  containers:\n    - name: a\n      image: {{ ${image} }}\n`;

  test.each([
    ['null', '.Values.image', 'image:', 'image: a'],
    ['empty', '.Values.image | quote', 'image: ""', 'image: a'],
    ['a map that is not there', '.Values.image.name', 'image:', 'image: { name: a }'],
  ])('are no finding if one that is %s makes the render or an object fail', (_, pipeline, defaults, given) => {
    const files = shop(pod(pipeline), { 'values.yaml': defaults });
    expect(folderWith(files).check()).toEqual([expect.stringContaining(' error ')]);
    const tested = folderWith({ ...files, 'shop/ci/a-values.yaml': given });
    expect(tested.checked()).toMatchObject({ diagnostics: [], notSimulated: [] });
  });

  test('do not excuse a default that is wrong', () => {
    const folder = folderWith(
      shop(pod('.Values.image'), { 'values.yaml': 'image: 1', 'ci/a-values.yaml': 'image: a' }),
    );
    expect(folder.check()).toEqual(['shop/templates/a.yaml:7 error wrong-type']);
  });

  test('leave the first set that renders as the active one', () => {
    const folder = folderWith(shop(template, { 'values.yaml': 'host:', 'ci/a-values.yaml': 'host: a' }));
    expect(played(folder).workspace.editor.activeSet(`${folder.root}/shop/templates/a.yaml`).label).toBe('shop (ci/a)');
  });

  test('and a wrong one that every environment overrides is a warning only while it is edited', () => {
    const web = workload('web', { spec: 'replicas: REPLICAS' }).replace('REPLICAS', '{{ .Values.replicas }}');
    const folder = folderWith(shop(web, { 'values.yaml': 'replicas: 1', 'values-prod.yaml': 'replicas: 2' }));
    folder.commit();
    folder.write({ 'shop/values.yaml': 'replicas:' });
    expect(folder.check()).toEqual([]);
    folder.write({ 'shop/values.yaml': 'replicas: two' });
    expect(folder.check()).toEqual(['shop/values.yaml:1 warning wrong-type']);
    folder.commit();
    expect(folder.check()).toEqual([]);
  });

  test('are an error in an environment that does not', () => {
    const folder = folderWith(shop(template, { 'values-a.yaml': 'host: a', 'values-b.yaml': 'host: null' }));
    expect(folder.check()).toEqual(['shop/values-b.yaml:1 error render-failed']);
  });
});
