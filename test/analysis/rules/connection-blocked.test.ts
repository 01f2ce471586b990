import { describe, expect, test } from 'vitest';
import { fixesFor, findingsOf } from '../../../src/analysis';
import { configMap, namespace, object, workload } from '../../support/manifests';
import { DENY_ALL, dialling, DNS, letIn, letOut, networkPolicy, pods, served } from '../../support/network';
import { apply } from '../../support/play';
import { checkFindings, load, mark, snapshotAfter, summariesOf, upgrade } from '../fixture';

const SHOP = served('stock') + dialling('till');
const BLOCKED = 'warning: connection-blocked';

test('a policy is judged on the port of the pods', () => {
  checkFindings(SHOP + DENY_ALL + letIn());
  checkFindings(SHOP + letIn(pods('till'), 'port: http'));
  checkFindings(SHOP + letIn(pods('till'), 'port: 8000, endPort: 9000'));
});

test.each([
  [
    letIn(pods('till'), 'port: 80'),
    'port: «80»',
    /opens the Service's port `80`, but a policy sees the port of the pods, 8080/,
    8080,
  ],
  [letIn(pods('till'), 'port: 8081'), '8081', /opens 8081, and not 8080/, 8080],
  [letIn(pods('till'), 'port: 8080, protocol: UDP'), 'UDP', /for UDP only/, 'TCP'],
  [letIn(pods('tlil')), 'tlil', /asks for `app: tlil`, but the pods of Deployment `till` have `app: till`/, 'till'],
  [letOut(DNS, `{ to: [${pods('stock')}], ports: [{ port: 80 }] }`), 'port: «80»', /Service's port/, 8080],
])('a near miss is marked in the policy, and mended: %#', (policy, target, cause, meant) => {
  const [{ message, related }] = checkFindings(SHOP + mark(policy, target, BLOCKED));
  expect(message).toMatch(/^Deployment `till` cannot reach Service `stock` on port 80: /);
  expect([message, related[0].message]).toEqual([expect.stringMatching(cause), 'Deployment `till` dials it here']);
  const { simulation } = load(SHOP + policy);
  expect(fixesFor(simulation, findingsOf(simulation).findings[0]).map(({ title }) => title)).toEqual([
    `Change to ${meant}`,
  ]);
});

test('the callers that one field cuts off share a finding', () => {
  const callers = dialling('desk') + SHOP;
  const from = `${pods('till')}, ${pods('desk')}`;
  const [{ message }] = checkFindings(
    upgrade(callers + letIn(from), callers + mark(letIn(from, 'port: 8081'), '8081', BLOCKED)),
  );
  expect(message).toMatch(/^Deployment `desk` and Deployment `till` can no longer reach/);
});

test('a caller that the peers leave out is marked there, or on its call if that is new', () => {
  checkFindings(SHOP + dialling('desk') + mark(letIn(), 'from', BLOCKED));
  checkFindings(upgrade(SHOP + letIn(), SHOP + letIn() + mark(dialling('desk'), '"http://stock"', BLOCKED)));
  checkFindings(SHOP + mark(DENY_ALL, 'policyTypes', BLOCKED));
});

test("a snapshot's policy is told on the call, and a snapshot's caller on the policy", () => {
  checkFindings(mark(dialling('desk'), '"http://stock"', BLOCKED), snapshotAfter(apply(SHOP + letIn())));
  checkFindings(mark(letIn(pods('till'), 'port: 8081'), '8081', BLOCKED), snapshotAfter(apply(SHOP + letIn())));
});

describe('across namespaces', () => {
  const across = (peer: string, spaces = namespace('depot') + namespace('shop')) =>
    summariesOf(
      spaces +
        served('stock', 'namespace: depot') +
        dialling('till', 'http://stock.depot', { metadata: 'namespace: shop' }) +
        letIn(peer, undefined, 'namespace: depot'),
    );
  const inNamespace = (label: string) => `{ namespaceSelector: { matchLabels: { ${label} } } }`;

  test('a peer needs a namespace selector', () => {
    expect(across(pods('till'))).toEqual([expect.stringMatching(/has no `namespaceSelector`/)]);
    expect(across(inNamespace('kubernetes.io/metadata.name: shop'))).toEqual([]);
  });

  test('whose label counts only if the namespace is known', () => {
    expect(across(inNamespace('name: shop'))).toEqual([
      expect.stringMatching(/`shop` has `kubernetes.io\/metadata.name: shop`/),
    ]);
    expect(across(inNamespace('name: shop'), '')).toEqual([]);
  });
});

test.each([
  ['an address block may hold the caller', letIn('{ ipBlock: { cidr: 10.0.0.0/8 } }')],
  [
    "a policy of Cilium's may allow it",
    DENY_ALL + object('cilium.io/v2', 'CiliumNetworkPolicy', 'a', 'spec: { endpointSelector: {} }'),
  ],
  ['a policy elsewhere in the workspace allows it', `${DENY_ALL}#- other/a.yaml\n${letIn()}`],
  ['a mesh may label the caller', letIn('{ podSelector: { matchLabels: { linkerd.io/control-plane-ns: linkerd } } }')],
  [
    '`policyTypes` leaves ingress out',
    networkPolicy('a', 'stock', `policyTypes: [Egress]\ningress: [{ from: [${pods('other')}] }]`),
  ],
])('nothing is told if %s', (_, policies) => {
  checkFindings(SHOP + policies);
});

test('a block that is meant for the internet lets no pod in', () => {
  const internet = letIn('{ ipBlock: { cidr: 0.0.0.0/0, except: [10.0.0.0/8] } }');
  checkFindings(SHOP + mark(internet, 'from', BLOCKED));
});

test('a ConfigMap that several workloads take whole needs only one of them to get through', () => {
  const reading = (name: string) => workload(name, { container: 'envFrom: [{ configMapRef: { name: hosts } }]' });
  const shop = served('stock') + configMap('hosts', 'STOCK_URL: http://stock') + reading('till') + reading('desk');
  checkFindings(shop + letIn());
  checkFindings(shop + mark(letIn(pods('other')), 'from', BLOCKED));
});

test("a workload's own address is no call", () => {
  checkFindings(
    dialling('till', 'http://till') +
      served('till').split('---\n').at(-1).replace(/^/, '---\n').replace(': http }', ': 80 }') +
      DENY_ALL,
  );
});
