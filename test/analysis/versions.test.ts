// What a declared version of Kubernetes refuses, and what is said of the other versions.
import { expect, test } from 'vitest';
import { env, object, service, workload } from '../support/manifests';
import { on, snapshotAfter, summariesOf } from './fixture';
import { apply, play } from '../support/play';

const saying = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));
const allowing = (cidr: string, more = '') =>
  object(
    'networking.k8s.io/v1',
    'NetworkPolicy',
    'in',
    `spec: { podSelector: {}, ${more} ingress: [{ from: [{ ipBlock: { cidr: "${cidr}" } }] }] }`,
  );

test.each([
  [
    workload('web', { pod: 'securityContext: { seLinuxChangePolicy: Recursive }' }),
    '1.31',
    '1.33',
    /unknown-field.* 1\.32 adds it, behind a feature gate that is on from 1\.33/,
  ],
  [
    object('networking.k8s.io/v1', 'ServiceCIDR', 'more', 'spec: { cidrs: [10.200.0.0/24] }'),
    '1.32',
    '1.33',
    /unknown-kind.* needs Kubernetes 1\.33 or newer, and this cluster has 1\.32/,
  ],
  [
    object(
      'flowcontrol.apiserver.k8s.io/v1beta3',
      'FlowSchema',
      'a',
      'spec: { priorityLevelConfiguration: { name: a } }',
    ),
    '1.32',
    '1.31',
    /removed-api.* 1\.32 removed .* Use `flowcontrol.apiserver.k8s.io\/v1`/,
  ],
  [workload('web', { container: env('1ST=x') }), '1.30', '1.32', /invalid-field.* 1\.32 is the first to allow it/],
  [service('1st', undefined), '1.35', '1.36', /invalid-field.* 1\.36 is the first to allow it/],
  [
    workload('web', { pod: 'hostAliases: [{ ip: 10.0.0.010 }]' }),
    '1.36',
    '1.35',
    /invalid-field.* leading zero.* up to Kubernetes 1\.35/,
  ],
  [
    workload('web', {
      container: 'env: [{ name: A, valueFrom: { fileKeyRef: { volumeName: v, path: a, key: A } } }]',
      pod: 'volumes: [{ name: v }]',
    }),
    '1.34',
    '1.35',
    /invalid-field.* drops `fileKeyRef`. It takes Kubernetes 1\.35/,
  ],
])('refusal %#', (text, refusing, taking, message) => {
  expect(summariesOf(text, on(refusing))).toEqual(saying(new RegExp(`^error ${message.source}`)));
  expect(summariesOf(text, on(taking))).toEqual([]);
});

test('a field that was removed', () =>
  expect(summariesOf(workload('web', { pod: 'workloadRef: { name: a, podGroup: b }' }), on('1.36'))).toEqual(
    saying(/^error unknown-field.* Kubernetes 1\.36 removed it/),
  ));

test("a later release's field has its real type", () =>
  expect(summariesOf(workload('web', { pod: 'schedulingGroup: { podGroupName: [a] }' }), on('1.36'))).toEqual(
    saying(/^error .*podGroupName/),
  ));

test('a beta API may be switched on, but not where its types are gone', () => {
  const text = object('resource.k8s.io/v1beta1', 'DeviceClass', 'gpu', 'spec: {}');
  expect(summariesOf(text, on('1.31'))).toEqual(saying(/^error unknown-kind/));
  expect(summariesOf(text, on('1.33'))).toEqual(
    saying(/^warning newer-kubernetes.* From 1\.34, every cluster serves it/),
  );
  expect(summariesOf(text.replace('v1beta1', 'v1alpha3'), on('1.34'))).toEqual(saying(/^error removed-api/));
});

test.each(['10.0.0.1/8', '010.0.0.0/8', '10.0.0.0/08', '::ffff:10.0.0.0/104'])('1.36 refuses the range %s', (cidr) =>
  expect(summariesOf(allowing(cidr), on('1.36'))).toEqual(saying(/^error invalid-field/)),
);

test.each(['0.0.0.0/0', '10.0.100.0/24', '::/0', '2001:0db8:0:0::/64'])('1.36 takes the range %s', (cidr) =>
  expect(summariesOf(allowing(cidr), on('1.36'))).toEqual([]),
);

test('a stored object may keep a value that is now refused, but gain no other', () => {
  const settings = { ...snapshotAfter(apply(allowing('010.0.0.0/8'))), ...on('1.36') };
  expect(summariesOf(allowing('010.0.0.0/8', 'policyTypes: [Ingress, Egress],'), settings)).toEqual([]);
  expect(summariesOf(allowing('011.0.0.0/8'), settings)).toEqual(saying(/^error invalid-field/));
});

test("before 1.34 it is a StatefulSet's pods that are refused, and the finding is still on the field", () => {
  const text = workload('db', { kind: 'StatefulSet', container: 'volumeMounts: [{ name: data, mountPath: /data }]' });
  for (const version of ['1.33', '1.34'])
    expect(summariesOf(text, on(version))).toEqual(
      saying(/^error .*volumeMounts\[0\]\.name: .*no volume named `data`/),
    );
});

test('before 1.32 a Job loses `managedBy`, and then refuses to be given it again', () => {
  const job = workload('work', { kind: 'Job', spec: 'managedBy: example.com/queue' });
  const exitCodes = (version: string) =>
    play(apply(job) + apply(job), {}, on(version)).steps.map(({ exitCode }) => exitCode);
  expect([exitCodes('1.31'), exitCodes('1.32')]).toEqual([
    [0, 1],
    [0, 0],
  ]);
});
