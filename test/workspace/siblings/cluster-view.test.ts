import { describe, expect, test } from 'vitest';
import { folderWith, isInstalled } from '../../support/folder';
import {
  autoscaler,
  claim,
  configMap,
  cpu,
  namespace,
  object,
  quota,
  secret,
  service,
  workload,
} from '../../support/manifests';
import { memoryWorkspace } from '../../support/memory-host';
import { helmRelease } from '../gitops/objects';
import { definition, dependsOn, diagnosticsOf, fleet, inShop, reads, told, toldAfter, widget } from './support';

const web = (container?: string, name = 'web') => inShop(workload(name, { container }));
const door = (name: string, port = 30080) =>
  inShop(
    service(name, undefined, { ports: `{ port: 80, nodePort: ${port} }`, spec: 'type: NodePort' }) +
      object('v1', 'Endpoints', name),
  );

/** A cluster that is known in full lacks Flux itself. */
const isOfApps = (finding: string) => !finding.startsWith('cluster ');

describe('a set meets what another one sends:', () => {
  test.each([
    ['Pod Security', namespace('shop', 'restricted'), web(), 'error pods-refused'],
    ['a quota', inShop(quota('all', 'requests.cpu: 1')), web(), 'error pods-refused'],
    ['a definition', definition('size'), inShop(widget('colour')), 'error unknown-field'],
    ['the keys of a Secret', inShop(secret('db')), web(reads('token')), 'error missing-key'],
    ['a node port', door('first'), door('second'), 'error invalid-field'],
    ['a Namespace of nearly that name', namespace('shops'), web(), 'warning namespace-misspelt'],
    [
      'pods',
      web(),
      inShop(service('web', 'app: web', { ports: '{ port: 80, targetPort: http }' })),
      'warning target-port-missing',
    ],
    [
      'an autoscaler',
      inShop(autoscaler('web', 'web', 'maxReplicas: 5')),
      inShop(workload('web', { spec: 'replicas: 2', container: cpu(1) })),
      'warning replicas-fight-autoscaler',
    ],
  ])('%s', (_, base, app, finding) => expect(told(fleet({ base, app }))).toEqual([`app ${finding}`]));
});

test('what any other set provides is there, also where nothing is assumed', () =>
  expect(
    told(fleet({ app: web(reads('password')), base: namespace('shop') + inShop(secret('db')) }), {
      exact: true,
    }).filter(isOfApps),
  ).toEqual([]));

test("another cluster's objects are not met", () => {
  const other = {
    'far/cluster.yaml': fleet({ strict: '' })['cluster/all.yaml'],
    'strict/a.yaml': namespace('shop', 'restricted'),
  };
  expect(told({ ...fleet({ app: web() }), ...other })).toEqual([]);
});

test('a Secret that an operator of another set writes is no typo of its neighbour', () => {
  const issued = object(
    'cert-manager.io/v1',
    'Certificate',
    'a',
    'spec: { secretName: tokens, issuerRef: { name: own } }',
  );
  const sets = (more) => fleet({ base: inShop(secret('token') + more), app: web(reads('tls.key', 'tokens')) });
  expect([told(sets(issued)), told(sets(''))]).toEqual([[], ['app warning missing-object']]);
});

test('an amount that is filled in later refuses nothing', () =>
  expect(
    told(
      fleet({
        base: [
          inShop(quota('all', 'pods: "${PODS}"')),
          'postBuild: { substituteFrom: [{ kind: Secret, name: unknown }] }',
        ],
        app: inShop(workload('web', { spec: 'replicas: 9' })),
      }),
    ),
  ).toEqual([]));

test("Flux reads no hook of Helm's, so such an object stays", () => {
  const annotations = 'annotations: { helm.sh/hook: pre-delete }';
  const base = inShop(object('v1', 'Secret', 'db', 'stringData: { password: a }', annotations));
  expect(told(fleet({ base, app: web(reads('token')) }))).toEqual(['app error missing-key']);
});

test.runIf(isInstalled('kustomize'))('a related place leads through the render of its own set', () => {
  const files = fleet({ app: web(reads('token')), base: [`# Settings.\n${secret('db')}`, 'targetNamespace: shop'] });
  const { root, checked } = folderWith(files);
  expect(checked().diagnostics).toMatchObject([{ rule: 'missing-key', related: [{ file: `${root}/base/all.yaml` }] }]);
});

test("another set's webhooks are named as not played", () => {
  const base = object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'gate');
  const { workspace } = memoryWorkspace(fleet({ base, app: web() }));
  const { notSimulated } = workspace.check(workspace.editor.activeSet('/repo/app/all.yaml'));
  expect(notSimulated).toMatchObject([{ name: 'gate', file: '/repo/base/all.yaml' }]);
});

describe('a clash is told once,', () => {
  test('on the set that depends on the other', () =>
    expect(told(fleet({ a: [door('a'), dependsOn('b')], b: door('b') }))).toEqual(['a error invalid-field']));

  test('on the set that was edited', () =>
    expect(toldAfter(fleet({ a: door('a', 30081), b: door('b') }), { 'a/all.yaml': door('a') })).toEqual([
      'a error invalid-field',
    ]));

  test('also in a cycle', () => {
    const found = told(fleet({ a: [door('a'), dependsOn('b')], b: [door('b'), dependsOn('a')] }));
    expect(found.filter((each) => each.endsWith('invalid-field'))).toHaveLength(1);
  });
});

describe('a quota that several sets share', () => {
  const apps = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [name, web(cpu(1), name)]));
  const limited = (amount: number) => fleet({ base: inShop(quota('all', `requests.cpu: ${amount}`)), ...apps });
  const earlierOf = (files, folder: string) => {
    const { workspace } = memoryWorkspace(files);
    return workspace.check(workspace.editor.activeSet(`/repo/${folder}/all.yaml`)).simulation.input.earlier;
  };

  test('is told of on the first that does not fit', () => expect(told(limited(2))).toEqual(['c error pods-refused']));

  test('is told of when it is lowered', () =>
    expect(toldAfter(limited(9), { 'base/all.yaml': limited(3)['base/all.yaml'] })).toEqual(['d error pods-refused']));

  test('brings in the others only where it is tight', () =>
    expect([earlierOf(limited(9), 'd').length, earlierOf(limited(4), 'd').length]).toEqual([1, 4]));

  test('is not charged twice for what a snapshot holds', () => {
    const { workspace } = memoryWorkspace(limited(4));
    const { store } = workspace.check(workspace.editor.activeSet('/repo/d/all.yaml')).simulation.current;
    const snapshot = JSON.stringify({
      apiVersion: 'v1',
      kind: 'List',
      items: [...store.all(), { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', uid: 'a' } }],
    });
    const baseline = { type: 'snapshot', file: '/repo/live.json' };
    expect(told({ ...limited(4), 'live.json': snapshot }, { baseline }).filter(isOfApps)).toEqual([]);
  });
});

describe('a change to one set breaks another:', () => {
  const db = (key: string) => inShop(object('v1', 'Secret', 'db', `data: { ${key}: YQ== }`));
  const external = (spec: string) =>
    inShop(object('external-secrets.io/v1', 'ExternalSecret', 'db', `spec: { ${spec} }`));
  const files = fleet({ base: definition('size') + db('password'), app: web(reads('password')) + inShop(widget()) });

  test.each([
    ['a key is removed', definition('size') + db('user'), ['app error missing-key']],
    ['a field is removed', definition('colour') + db('password'), ['app error unknown-field']],
    ['a Secret is renamed', definition('size') + inShop(secret('database')), ['app warning missing-object']],
    [
      'not if an operator now writes it',
      definition('size') + inShop(object('external-secrets.io/v1', 'ExternalSecret', 'db')),
      [],
    ],
    [
      'nor if an operator adds keys that cannot be told',
      definition('size') +
        db('user') +
        external('target: { creationPolicy: Merge }, dataFrom: [{ extract: { key: a } }]'),
      [],
    ],
    [
      'an operator now writes it, with other keys',
      definition('size') + external('data: [{ secretKey: user, remoteRef: { key: a } }]'),
      ['app error missing-key'],
    ],
  ])('%s', (_, base, findings) => expect(toldAfter(files, { 'base/all.yaml': base })).toEqual(findings));

  test('but not one that is changed with it: its baseline runs on the old version', () => {
    const both = (key: string) =>
      fleet({ base: db(key), app: inShop(workload('web', { kind: 'StatefulSet', container: reads(key) })) });
    // Only a pod that was ready can go down.
    expect(toldAfter(both('password'), both('token'))).toEqual(['app information rollout-outage']);
  });

  test('a Namespace is pruned with the claims of others', () =>
    expect(
      toldAfter(fleet({ base: namespace('shop') + namespace('b'), app: inShop(claim('books')) }), {
        'base/all.yaml': namespace('b'),
      }),
    ).toEqual(['base warning data-deleted']));
});

test('a save in one set is seen by the others', () => {
  const { workspace } = memoryWorkspace(fleet({ base: inShop(secret('db')), app: web(reads('password')) }));
  const rules = () =>
    workspace.check(workspace.editor.activeSet('/repo/app/all.yaml')).diagnostics.map(({ rule }) => rule);
  expect(rules()).toEqual([]);
  workspace.setBuffer('/repo/base/all.yaml', inShop(secret('db', 'user: a')));
  expect(rules()).toEqual(['missing-key']);
});

describe.runIf(isInstalled('helm'))('a chart', () => {
  const release = (name: string) =>
    helmRelease(
      `shop/${name}`,
      'chart: { spec: { chart: ./chart, sourceRef: { kind: GitRepository, name: flux-system } } }',
    );
  const chart = (template: string) => ({
    'chart/Chart.yaml': 'apiVersion: v2\nname: a\nversion: 1.0.0',
    'chart/templates/a.yaml': template,
  });

  test("finds another set's kinds in its capabilities", () => {
    const template = `{{ if .Capabilities.APIVersions.Has "example.com/v1" }}\n${widget('colour')}{{ end }}`;
    const { check } = folderWith({ ...fleet({ base: definition('size'), app: release('a') }), ...chart(template) });
    expect(check()).toEqual(['chart/templates/a.yaml:6 warning unknown-field']);
  });

  test('that is installed many times is unknown to the others, if they are told to be quick', () => {
    const files = { ...fleet({ base: release('a') + release('b'), app: web(reads('token')) }), ...chart('') };
    const run = { helm: ({ args }) => ({ stdout: args.includes('version') ? 'v3.19.0' : secret('db') }) };
    const rules = (releasesSeenMax) =>
      diagnosticsOf(files, { run, releasesSeenMax }).some(({ rule }) => rule === 'missing-key');
    expect([rules(2), rules(1)]).toEqual([true, false]);
  });
});

describe('`after`', () => {
  const ordered = (a: string, b: string, c: string) => ({
    '.drydockrc': 'sets: [{ name: a, path: a }, { name: b, path: b, after: a }, { name: c, path: c, after: b }]',
    ...{ 'a/all.yaml': a, 'b/all.yaml': b, 'c/all.yaml': c },
  });

  test('plays a set onto what it can meet of all that comes before', () => {
    const { workspace } = memoryWorkspace(ordered(inShop(secret('db')), inShop(configMap('b')), web(reads('token'))));
    const { simulation, diagnostics } = workspace.check(workspace.sets().at(-1));
    expect(simulation.input.earlier.map(({ body }) => body.kind)).toEqual(['Secret']);
    expect(diagnostics).toMatchObject([{ rule: 'missing-key', severity: 'error' }]);
  });

  test('does not show a set what comes after it', () =>
    expect(told(ordered(web(), inShop(configMap('b')), inShop(quota('all', 'requests.cpu: 1'))))).toEqual([]));
});
