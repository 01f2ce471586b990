import { describe, expect, test } from 'vitest';
import {
  certificate,
  certificateDefinition,
  database,
  externalSecret,
  scaledObject,
  serviceMonitor,
} from '../../support/add-ons';
import { object, workload } from '../../support/manifests';
import { checkAlone, checkFindings, mark, summariesOf } from '../fixture';

const gateway = (tls: string) =>
  object('networking.istio.io/v1', 'Gateway', 'a', `spec: { servers: [{ tls: { ${tls} } }] }`);

test.each([
  [certificate('a', 'dnsName: [a.test]'), 'dnsName', { action: 'rename', to: 'dnsNames' }],
  [certificate('a', 'dnsName: a.test'), 'dnsName', { action: 'rename', to: 'dnsNames' }],
  [certificate('a', 'secret_name: a'), 'secret_name', { action: 'rename', to: 'secretName' }],
  [certificate('a', 'secertname: a'), 'secertname', { action: 'rename', to: 'secretName' }],
  [externalSecret('a', 'data: [{ remoteRef: { proprety: a } }]'), 'proprety', { action: 'rename', to: 'property' }],
  [certificate('a') + 'secretName: a\n', 'secretName', { action: 'move', to: ['spec', 'secretName'] }],
  [
    certificate('a', 'issuerRef: { name: a, secretName: a }'),
    'secretName',
    { action: 'move', to: ['spec', 'secretName'] },
  ],
  [
    serviceMonitor('a', 'endpoints: [{ port: a }], interval: 1m'),
    'interval',
    { action: 'move', to: ['spec', 'endpoints', 0, 'interval'] },
  ],
])('a misspelt or misplaced field is a warning with a fix: %#', (text, key, remedy) => {
  expect(checkAlone(mark(text, key, 'warning: unknown-field'))[0].remedy).toEqual(remedy);
});

test.each([
  [database('a', 'instances: "3"'), '"3"', 'wrong-type'],
  [database('a', 'resources: { limits: { memory: 1GB } }'), '1GB', 'wrong-type'],
  [scaledObject('a', 'triggers: [{ metadata: { threshold: 50 } }]'), '50', 'wrong-type'],
  [certificate('a', 'dnsNames: one.test'), 'one.test', 'wrong-type'],
  [certificate('a', 'duration: 90d'), '90d', 'invalid-field'],
  [certificate('a', 'duration: 90'), '90', 'invalid-field'],
])(
  'a value of the wrong type is an error: %#',
  (text, value, rule) => void checkAlone(mark(text, value, `error: ${rule}`)),
);

test.each([
  externalSecret('a', 'target: { template: { data: { pin: 271828 } } }'),
  certificate('a', 'keystores: { jks: { passwordSecretRef: "271828" } }'),
])('what may be a Secret is not shown: %#', (text) => {
  expect(summariesOf(text)).toEqual([expect.stringMatching(/^error wrong-type(?!.*271828)/)]);
});

test('a misspelt choice is a warning with a fix', () => {
  const text = mark(externalSecret('a', 'target: { creationPolicy: owner }'), 'owner', 'warning: invalid-field');
  expect(checkAlone(text)[0].remedy).toEqual({ action: 'replace', with: 'Owner' });
});

test.each([
  ['a field of a later release', certificate('a', 'postQuantum: true')],
  ['a choice of a later release', externalSecret('a', 'target: { creationPolicy: CreateOrReplace }')],
  ['a version of a later release', certificate('a', 'dnsName: 1').replace('/v1', '/v2')],
  ['a kind of a later release', object('gateway.networking.k8s.io/v1', 'SCTPRoute', 'a')],
  ["a fork's group", serviceMonitor('a').replace('monitoring', 'azmonitoring')],
  ['a list beside a single value', certificate('a', 'commonNames: [a]')],
  ['a sibling that differs in a short word', scaledObject('a', 'midReplicaCount: 1')],
  ['a sibling that differs in a number', certificate('a', 'keystores: { pkcs11: {} }')],
  ['a field beside the one that it resembles', gateway('mode: SIMPLE, modes: x')],
  ['a field that is repeated further in', serviceMonitor('a', 'endpoints: [{ sampleLimit: 1 }]')],
  ['what a template left empty', certificate('a', 'dnsNames: null, duration: null, dnsName: null, usages: [null]')],
  ['a number or a string', serviceMonitor('a', 'endpoints: [{ targetPort: 80 }, { targetPort: http }]')],
  ['quantities', database('a', 'resources: { limits: { cpu: 2, memory: 1Gi } }')],
  [
    'a field whose type has changed',
    object('external-secrets.io/v1', 'SecretStore', 'a', 'spec: { refreshInterval: 1h }'),
  ],
  ['a status', certificate('a') + 'status: { revision: x }\n'],
])('silent for %s', (_, text) => void checkAlone(text));

test.each([
  ['Certificate', 'Certifcate'],
  ['cert-manager.io/v1', 'certmanager.io/v1'],
])('%s is not %s', (right, wrong) => {
  const [{ remedy }] = checkAlone(mark(certificate('a').replace(right, wrong), wrong, 'error: unknown-kind'));
  expect(remedy).toEqual({ action: 'replace', with: right });
});

describe('a definition wins', () => {
  const definition = certificateDefinition('dnsName: { type: string }, duration: { type: integer }');
  const text = certificate('a', 'dnsName: a.test, duration: 90');

  test('from the workspace', () => void checkFindings(`${text}#- other/definition.yaml\n${definition}`));

  test('and is the only one to speak', () =>
    void checkFindings(
      `${mark(certificate('a', 'dnsNames: 1'), 'dnsNames', 'error: unknown-field')}#- other/definition.yaml\n${definition}`,
    ));
});

test('an exact cluster refuses the kind, and that is all', () => {
  expect(summariesOf(certificate('a', 'dnsName: a.test'), { exact: true })).toEqual([
    expect.stringMatching(/^error unknown-kind/),
  ]);
});

test('a Rollout, which the cluster reads too, gets each finding once', () => {
  const rollout = (container: string, strategy: string) =>
    workload('web', { container, spec: `strategy: { canary: { ${strategy} } }` }).replace(
      'apps/v1\nkind: Deployment',
      'argoproj.io/v1alpha1\nkind: Rollout',
    );
  checkFindings(mark(rollout('args: one', ''), 'one', 'error: wrong-type'));
  checkFindings(mark(rollout('', 'steps: none'), 'none', 'error: wrong-type'));
  checkFindings(mark(rollout('', 'stesp: []'), 'stesp', 'warning: unknown-field'));
});
