import { expect, test } from 'vitest';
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
