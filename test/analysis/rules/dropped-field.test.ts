import { expect, test } from 'vitest';
import { claim, claimSpec, cronJob, rollout, service, workload } from '../../support/manifests';
import { checkFindings, mark, on, summariesOf } from '../fixture';

const DROPPED = 'warning: dropped-field';
const IMAGE = { pod: 'volumes: [{ name: v, image: { reference: data } }]' };
const job = { kind: 'Job', spec: 'managedBy: example.com/queue' };

test.each([
  ['hostUsers', workload('web', { pod: 'hostUsers: false' }), '1.32', '1.33'],
  ['resources', workload('web', { pod: 'resources: { limits: { cpu: 1 } }' }), '1.33', '1.34'],
  [
    'procMount',
    workload('web', { container: 'securityContext: { procMount: Unmasked }', pod: 'hostUsers: true' }),
    '1.32',
  ],
  ['restartPolicy', workload('web', { container: 'restartPolicy: Always' }), '1.34', '1.35'],
  ['hostnameOverride', workload('web', { pod: 'hostnameOverride: box' }), '1.34', '1.35'],
  ['managedBy', workload('work', job), '1.31', '1.32'],
  ['trafficDistribution', service('web', undefined, { spec: 'trafficDistribution: PreferClose' }), '1.30', '1.31'],
  ['volumeAttributesClassName', claim('data', { spec: 'volumeAttributesClassName: fast' }), '1.33'],
  [
    'maxUnavailable',
    workload('db', { kind: 'StatefulSet', spec: 'updateStrategy: { rollingUpdate: { maxUnavailable: 2 } }' }),
    '1.36',
    '1.37',
  ],
])('%s', (field, text, dropping, first = undefined) => {
  const [{ message }] = checkFindings(mark(text, field, DROPPED), on(dropping));
  expect(message).toContain(
    `Kubernetes ${dropping} silently drops \`${field}\`. It takes Kubernetes ${first ?? '1.3'}`,
  );
  if (first) checkFindings(text, on(first));
});

test('an image volume, whose mounts go with it', () => {
  const text = workload('web', { ...IMAGE, container: 'volumeMounts: [{ name: v, mountPath: /v }]' });
  expect(summariesOf(text, on('1.34'))).toEqual([
    expect.stringMatching(/^warning dropped-field at \S+volumes\[0\]\.image:/),
  ]);
  checkFindings(text, on('1.35'));
});

test('a field that only what is made of a template loses', () => {
  const claims = `volumeClaimTemplates: [{ metadata: { name: data }, spec: ${claimSpec('1Gi', 'volumeAttributesClassName: fast')} }]`;
  const text = workload('db', { kind: 'StatefulSet', spec: claims });
  checkFindings(mark(text, 'volumeAttributesClassName', DROPPED), on('1.33'));
  checkFindings(mark(cronJob('work').replace('template:', `${job.spec}, template:`), 'managedBy', DROPPED), on('1.31'));
});

test('a gate that no version has on', () => {
  const text = workload('web', { container: 'lifecycle: { stopSignal: SIGINT }' });
  expect(checkFindings(mark(text, 'stopSignal', DROPPED), on('1.36'))[0].message).toMatch(
    /no version has on by default/,
  );
});

test("a Rollout's template, which its definition takes whatever the cluster's version", () => {
  const text = rollout('web', undefined, { pod: 'hostnameOverride: box' });
  checkFindings(mark(text, 'hostnameOverride', DROPPED), on('1.31'));
});

test('silent where the value is the default', () =>
  void checkFindings(workload('web', { pod: 'hostUsers: true' }), on('1.31')));

test('silent where the version is only assumed', () => void checkFindings(workload('web', IMAGE)));
