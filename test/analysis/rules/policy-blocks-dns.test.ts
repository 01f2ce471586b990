import { expect, test } from 'vitest';
import { findingsOf, fixesFor } from '../../../src/analysis';
import { workload } from '../../support/manifests';
import { dialling, DNS, letOut, networkPolicy, pods, served } from '../../support/network';
import { checkFindings, load, mark, summariesOf } from '../fixture';

const SHOP = served('stock') + dialling('till');
const TO_STOCK = `{ to: [${pods('stock')}] }`;
const NO_DNS = 'warning: policy-blocks-dns';
const UDP = 'ports: [{ port: 53, protocol: UDP }]';
const inNamespace = (name: string, more = '') =>
  `{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: ${name} } }${more} }`;

test('a policy that limits egress must let DNS out, and can be mended so', () => {
  const [{ message }] = checkFindings(SHOP + mark(letOut(TO_STOCK), 'egress', NO_DNS));
  expect(message).toMatch(/^The pods of Deployment `till` cannot look up `stock` or any other name/);
  const { simulation } = load(SHOP + letOut(TO_STOCK));
  expect(fixesFor(simulation, findingsOf(simulation).findings[0])).toMatchObject([{ title: 'Allow DNS' }]);
});

test('one that lets nothing out is told once', () => {
  checkFindings(SHOP + mark(networkPolicy('till', 'till', 'policyTypes: [Egress]'), 'policyTypes', NO_DNS));
});

test.each([
  ['{ ports: [{ port: 53 }] }', /for TCP only/],
  [`{ to: [{ podSelector: { matchLabels: { k8s-app: kube-dns } } }], ${UDP} }`, /only to pods that are not/],
  [`{ to: [${inNamespace('kube-sytem')}], ${UDP} }`, /only to pods that are not/],
  [`{ to: [${inNamespace('depot')}] }`, /no policy lets DNS out/],
  ['{ to: [{ ipBlock: { cidr: 0.0.0.0/0, except: [10.0.0.0/8] } }] }', /no policy lets DNS out/],
])('%s does not reach it', (rule, cause) => {
  expect(summariesOf(SHOP + letOut(TO_STOCK, rule))).toEqual([expect.stringMatching(cause)]);
});

test.each([
  DNS,
  '{}',
  '{ to: [{ namespaceSelector: {} }] }',
  `{ to: [${inNamespace('kube-system')}] }`,
  `{ to: [${inNamespace('kube-system', ', podSelector: { matchLabels: { k8s-app: coredns } }')}], ${UDP} }`,
  `{ to: [${inNamespace('openshift-dns')}], ports: [{ port: 5353, protocol: UDP }] }`,
  `{ to: [{ namespaceSelector: { matchLabels: { name: kube-system } } }], ${UDP} }`,
  `{ to: [{ ipBlock: { cidr: 169.254.20.10/32 } }], ${UDP} }`,
])('%s may', (rule) => {
  checkFindings(SHOP + letOut(TO_STOCK, rule));
});

test('pods that dial nothing need none, and a name outside the cluster needs it too', () => {
  const closed = networkPolicy('till', 'till', 'policyTypes: [Egress]');
  checkFindings(workload('till') + closed);
  checkFindings(
    dialling('till', 'https://api.example.com') + mark(letOut('{ ports: [{ port: 443 }] }'), 'egress', NO_DNS),
  );
});
