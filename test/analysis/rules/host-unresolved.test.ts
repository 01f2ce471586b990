import { describe, expect, test } from 'vitest';
import { findingsOf, fixesFor } from '../../../src/analysis';
import { configMap, namespace, object, workload } from '../../support/manifests';
import { dialling, served } from '../../support/network';
import { checkFindings, load, mark, summariesOf, upgrade } from '../fixture';

const FINDING = 'warning: host-unresolved';
const IN_DEPOT = namespace('depot') + namespace('shop') + served('stock', 'namespace: depot');
const from = (space: string, url: string) => dialling('till', url, { metadata: `namespace: ${space}` });

test.each([
  ['depot', 'stokc', 'stock'],
  ['shop', 'stokc.depot', 'stock.depot'],
  ['shop', 'stock', 'stock.depot'],
  ['shop', 'stock.depto.svc', 'stock.depot.svc'],
  ['depot', 'stock.default.svc.cluster.local', 'stock.depot.svc.cluster.local'],
  ['depot', 'stock.svc.cluster.local', 'stock.depot.svc.cluster.local'],
  ['depot', 'stock.depot.cluster.local', 'stock.depot.svc.cluster.local'],
  ['depot', 'stock.depot.svc.cluster.locl', 'stock.depot.svc.cluster.local'],
])('from %s, %s is mended to %s', (space, host, meant) => {
  const url = `http://ana:hunter2@${host}/items`;
  const [{ message }] = checkFindings(IN_DEPOT + mark(from(space, url), `"${url}"`, FINDING));
  expect(message).not.toContain('hunter2');
  const { simulation } = load(IN_DEPOT + from(space, url));
  expect(fixesFor(simulation, findingsOf(simulation).findings[0])).toMatchObject([
    { title: `Change to ${meant}`, edits: [{ value: `http://ana:hunter2@${meant}/items` }] },
  ]);
});

test.each([
  'stock.depot',
  'stock.depot.svc.cluster.local.',
  'STOCK.depot.svc',
  'stock.example.com',
  'stock.depot.svc.clusterset.local',
  'billing',
  'billing.depot.svc',
  'stock.${NAMESPACE}.svc',
  'localhost:8080',
])('%s is silent', (host) => {
  checkFindings(IN_DEPOT + from('shop', `http://${host}`));
});

test("a prefix on the Service's name is not carried into the text, unless something else dials it", () => {
  checkFindings(served('prod-stock') + mark(dialling('till'), '"http://stock"', FINDING));
  checkFindings(served('prod-stock') + dialling('till') + dialling('desk', 'http://prod-stock'));
  checkFindings(served('stock-exporter') + dialling('till'));
});

test('a Service that the change renames is missed in a ConfigMap too', () => {
  const till = workload('till', { container: 'envFrom: [{ configMapRef: { name: hosts } }]' });
  const hosts = configMap('hosts', 'STOCK_HOST: stock');
  const found = summariesOf(upgrade(served('stock') + hosts + till, served('inventory') + hosts + till));
  expect(found).toContainEqual(
    expect.stringMatching(/at data.STOCK_HOST: .*takes Service `stock` out of the files. Service `inventory` is new/),
  );
});

test.each([
  ['is elsewhere in the workspace', `#- other/a.yaml\n${served('stokc')}`],
  ['an operator may make', object('example.com/v1', 'Database', 'stokc')],
])('a like name that %s is silent', (_, rest) => {
  checkFindings(served('stock') + dialling('till', 'http://stokc') + rest);
});

test("a pod on its node's network does not ask the cluster's DNS", () => {
  const agent = (pod: string) => served('stock') + dialling('till', undefined, { pod });
  checkFindings(mark(agent('hostNetwork: true'), 'true', FINDING));
  checkFindings(agent('hostNetwork: true, dnsPolicy: ClusterFirstWithHostNet'));
});

test("a chart's release may be meant for the namespace that its values name", () => {
  checkFindings(served('stock') + dialling('till', 'http://stock.depot.svc'), { declared: { delivery: true } });
});

test('a word too many, unless something else dials the Service', () => {
  const text = served('stock') + dialling('till', 'http://stock-2');
  checkFindings(mark(text, '"http://stock-2"', FINDING));
  checkFindings(text + dialling('desk', 'http://stock'));
});

test("a name in the form of an operator's Service, for an object that is not there", () => {
  const database = object('postgresql.cnpg.io/v1', 'Cluster', 'books', 'spec: { instances: 1 }');
  checkFindings(database + mark(dialling('till', 'postgres://ledger-rw'), '"postgres://ledger-rw"', FINDING));
  checkFindings(database + dialling('till', 'postgres://ledger'));
});

describe('in a cluster whose charts are not at hand', () => {
  const release = (name: string, space: string, spec = '') =>
    object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, `spec: { interval: 1h, ${spec} }`, `namespace: ${space}`);
  const CLUSTER = release('stock', 'depot') + release('till', 'shop') + release('network', 'kube-system');
  const BY_FLUX = { delivery: { deployer: { kind: 'Kustomization', spec: {} } } } as const;
  const naming = (host: string) => configMap('links', `STOCK: "http://${host}"`);
  const found = (own: string, others = CLUSTER, settings: object = BY_FLUX) =>
    summariesOf(`${own}#- other/cluster.yaml\n${others}`, settings).filter((each) => /host-unresolved/.test(each));

  test('a release runs in another namespace', () => {
    expect(found(naming('stock.shop.svc:80'))).toEqual([
      'warning host-unresolved at data.STOCK: `stock.shop.svc:80` likely does not resolve: the files put HelmRelease `stock` in namespace `depot`, and nothing of that name in `shop`.',
    ]);
    const { simulation } = load(`${naming('stock.shop.svc')}#- other/cluster.yaml\n${CLUSTER}`, BY_FLUX);
    expect(fixesFor(simulation, findingsOf(simulation).findings[0])).toMatchObject([
      { edits: [{ value: 'http://stock.depot.svc' }] },
    ]);
  });

  const source = (fields: string) => object('example.test/v1', 'Source', 'a', `spec: { db: { ${fields} } }`);
  const ledger = object('example.test/v1', 'LedgerCluster', 'ledger', '', 'namespace: depot');
  const chart = (space: string) =>
    object(
      'argoproj.io/v1alpha1',
      'Application',
      'mail',
      `spec: { source: { chart: mail }, destination: { namespace: ${space} } }`,
      'namespace: argocd',
    );

  test.each([
    ["a Service that begins with the release's name", naming('stock-api.shop.svc.cluster.local'), CLUSTER],
    ['a namespace that nothing creates', source('host: ledger-rw.books.svc'), CLUSTER + ledger],
    ["an Application's destination", naming('mail.shop.svc'), CLUSTER + chart('depot')],
    [
      "a release's values",
      release('desk', 'shop', 'values: { url: "http://mail.shop.svc" }'),
      CLUSTER + chart('depot'),
    ],
    ['a workload, once', dialling('desk', 'http://stock.shop.svc'), CLUSTER],
  ])('marks %s', (_, own, others) => expect(found(own, others)).toHaveLength(1));

  const WRONG = naming('stock.shop.svc');
  test.each([
    ['the right namespace', naming('stock.depot.svc'), CLUSTER],
    ['a name that nothing has', naming('billing.shop.svc'), CLUSTER],
    ["another cluster's domain", naming('stock.shop.svc.east.example'), CLUSTER],
    ['a Service of that name', WRONG, CLUSTER + served('stock', 'namespace: shop')],
    ['a target namespace', WRONG, release('stock', 'depot', 'targetNamespace: shop') + release('till', 'shop')],
    ['a release with a like name', WRONG, CLUSTER + release('big-stock', 'shop')],
    ['a subchart', WRONG, CLUSTER + release('suite', 'shop', 'values: { stock: { replicas: 1 } }')],
    ['an overridden name', WRONG, CLUSTER + release('suite', 'shop', 'values: { fullnameOverride: stock }')],
    ['namesakes in several namespaces', WRONG, CLUSTER + release('stock', 'attic')],
    ['a namespace that others fill', naming('stock.team.svc'), CLUSTER + namespace('team')],
    ['files that hold a part of the cluster', naming('stock.shared.svc'), release('stock', 'depot')],
    ["the distribution's own Services", naming('stock.kube-system.svc'), CLUSTER],
    ['a part that is switched off', source('enabled: false, host: stock.shop.svc'), CLUSTER],
  ])('silent for %s', (_, own, others) => expect(found(own, others)).toEqual([]));

  test('silent for a set that no deployer sends, and for a Service that is said to exist', () => {
    expect(found(WRONG, CLUSTER, {})).toEqual([]);
    const existing = [{ kind: 'Service', namespace: 'shop', name: 'stock' }];
    expect(found(WRONG, CLUSTER, { ...BY_FLUX, existing })).toEqual([]);
  });
});
