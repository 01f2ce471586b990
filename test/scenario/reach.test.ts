import { expect, test } from 'vitest';
import { parseScenario } from '../../src/scenario';
import { namespace, pod, workload } from '../support/manifests';
import { DENY_ALL, letIn, letOut, networkPolicy, pods, served } from '../support/network';
import { apply, play } from '../support/play';

const SHOP = served('stock') + workload('till') + workload('desk', { spec: 'replicas: 0' });
const answer = (policies: string, line: string) => {
  const { expectation, stderr } = play(`${apply(SHOP + policies)}expect ${line}\n`, {}, { exact: true }).steps.at(-1);
  return expectation === 'met' ? 'met' : stderr.trim();
};

test.each([
  ['', 'deployment/till reaches deploy/default/stock:9999'],
  [letIn(), 'deployment/till reaches deployment/stock:8080'],
  [letIn(), 'deployment/till reaches service/stock:80'],
  [letIn(), 'deployment/till cannot reach deployment/stock:80'],
  [letIn(), 'deployment/till cannot reach deployment/stock:8080/UDP'],
  [letIn(), 'deployment/desk cannot reach deployment/stock:8080'],
  [letIn(pods('till'), 'port: http'), 'deployment/till reaches deployment/stock:8080'],
  [letIn(pods('till'), 'port: 9, protocol: SCTP'), 'deployment/till reaches deployment/stock:9/SCTP'],
  [
    letIn('{ ipBlock: { cidr: 203.0.113.0/24, except: [203.0.113.128/25] } }'),
    '203.0.113.1 reaches deployment/stock:8080',
  ],
  [
    letIn('{ ipBlock: { cidr: 203.0.113.0/24, except: [203.0.113.128/25] } }'),
    '203.0.113.200 cannot reach deployment/stock:8080',
  ],
  [letOut('{ to: [{ ipBlock: { cidr: "2001:db8::/32" } }] }'), 'deployment/till reaches [2001:db8::1]:443'],
  [letOut('{ to: [{ namespaceSelector: {} }] }'), 'deployment/till cannot reach 198.51.100.1:443'],
  [DENY_ALL, 'deployment/till cannot reach deployment/till:80'],
  [DENY_ALL + pod('bare', 'app: bare'), 'pod/bare reaches pod/bare:80'],
  [
    namespace('far') + pod('till', 'app: till', { metadata: 'namespace: far' }) + letIn(),
    'pod/far/till cannot reach deployment/stock:8080',
  ],
])('%#: it holds', (policies, line) => {
  expect(answer(policies, line)).toBe('met');
});

test.each([
  [
    letIn(),
    'deployment/desk reaches deployment/stock:8080',
    /It is blocked on port 8080: no rule of NetworkPolicy `stock` lets it into Deployment `stock`/,
  ],
  [
    letIn(),
    'deployment/till cannot reach deployment/stock:8080',
    /`spec.ingress\[0\]` of NetworkPolicy `stock` lets it into/,
  ],
  [
    '',
    'deployment/till cannot reach deployment/stock:8080',
    /no NetworkPolicy limits traffic out of Deployment `till`/,
  ],
  [
    letIn('{ ipBlock: { cidr: 10.0.0.0/8 } }'),
    'deployment/till cannot reach deployment/stock:8080',
    /cannot tell.*network plugin/,
  ],
  [networkPolicy('a', 'x', ''), 'deployment/nope reaches deployment/stock:80', /Deployment `nope` does not exist/],
  ['', 'deployment/till reaches service/stock:81', /leads to no pod on port 81/],
])('%#: a failure says what decided', (policies, line, reason) => {
  expect(answer(policies, line)).toMatch(reason);
});

test.each(['pod/a reaches pod/b', 'pod/a reaches pod/b:70000', 'a reaches pod/b:80', '10.0.0.1 reaches 10.0.0.2:80'])(
  '`expect %s` is refused before anything is played',
  (line) => expect(parseScenario(`expect ${line}\n`).problems).toHaveLength(1),
);
