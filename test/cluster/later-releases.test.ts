// What Kubernetes does from 1.35 on, as its source says. No recording can show it.
import { expect, test } from 'vitest';
import { isDeleting, releaseNamed } from '../../src/kube';
import { autoscaler, namespace, object, pod, workload } from '../support/manifests';
import { apply, play } from '../support/play';

const playOn = (version: string, text: string) => play(text, {}, { release: releaseNamed(version) });
const exitCodes = (version: string, text: string) => playOn(version, text).steps.map(({ exitCode }) => exitCode);

test('the cluster and its nodes report the version, and kubectl its own', () => {
  const [version, nodes] = playOn('v1.36.2-eks-1', 'kubectl version\nkubectl get nodes').steps;
  expect(version.stdout).toMatch(/^Client Version: v1\.34\.0\n.*\nServer Version: v1\.36\.2\n$/);
  expect(nodes.stdout).toMatch(/^node-1 .* v1\.36\.2$/m);
});

test.each([
  ['1.34', undefined],
  ['1.35', 'zone-b'],
])("on %s a pod's zone label is %s", (version, zone) => {
  const pods =
    pod('bound', 'a: b', { pod: 'nodeSelector: { kubernetes.io/hostname: node-2 }' }) +
    pod('pinned', 'a: b', { pod: 'nodeName: node-2' });
  const stored = playOn(version, apply(pods)).final.store.list('Pod');
  expect(stored.map(({ metadata }) => metadata.labels['topology.kubernetes.io/zone'])).toEqual([zone, zone]);
});

test.each([
  ['1.34', [undefined]],
  ['1.35', [0, 2]],
])("on %s a Deployment's terminating replicas are %s", (version, counts) => {
  const text = `${apply(workload('web', { spec: 'replicas: 2' }))}kubectl scale deployment web --replicas 0`;
  const { steps, final } = playOn(version, text);
  const seen = steps[1].changes.flatMap(({ object }) => (object.kind === 'Deployment' ? [object] : []));
  expect(seen.map(({ status }) => status.terminatingReplicas)).toEqual(expect.arrayContaining(counts));
  expect(final.store.list('Deployment')[0].status.terminatingReplicas).toBe(counts[0]);
});

test.each([
  ['1.34', '', 42, 'Failed'],
  ['1.35', 'restartPolicy: OnFailure', 42, 'Running'],
  [
    '1.35',
    'restartPolicy: Never, restartPolicyRules: [{ action: Restart, exitCodes: { operator: In, values: [42] } }]',
    42,
    'Running',
  ],
  [
    '1.35',
    'restartPolicy: Never, restartPolicyRules: [{ action: Restart, exitCodes: { operator: In, values: [42] } }]',
    1,
    'Failed',
  ],
])('on %s a container with `%s` that exits with %i leaves its pod %s', (version, container, code, phase) => {
  const text = `assume task:1 runs=1s exit=${code}\n${apply(pod('task', 'a: b', { container, pod: 'restartPolicy: Never' }))}`;
  expect(playOn(version, text).final.store.list('Pod')[0].status.phase).toBe(phase);
});

test.each([
  ['1.36', 1],
  ['1.37', 2],
])('on %s a StatefulSet replaces %i pods at once', (version, most) => {
  const set = workload('db', {
    kind: 'StatefulSet',
    spec: 'replicas: 5\nupdateStrategy: { rollingUpdate: { maxUnavailable: 2 } }',
  });
  const { steps, final } = playOn(version, `${apply(set)}kubectl set image statefulset/db main=db:2`);
  const leaving = new Set<string>();
  const counts = steps[1].changes.map(({ type, object }) => {
    if (type === 'DELETED') leaving.delete(object.metadata.uid);
    else if (object.kind === 'Pod' && isDeleting(object)) leaving.add(object.metadata.uid);
    return leaving.size;
  });
  expect(Math.max(...counts)).toBe(most);
  expect(final.store.list('StatefulSet')[0].status).toMatchObject({ updatedReplicas: 5, readyReplicas: 5 });
});

test('a suspended Job may be resized from 1.36', () => {
  const job = apply(workload('work', { kind: 'Job', spec: 'suspend: true' }));
  const text = `${job}kubectl set resources job/work --requests cpu=2\nkubectl set image job/work main=work:2`;
  expect([exitCodes('1.35', text), exitCodes('1.36', text)]).toEqual([
    [0, 1, 1],
    [0, 0, 1],
  ]);
});

test('an autoscaler may go down to no pods from 1.37', () => {
  const text = apply(
    autoscaler('web', 'web', {
      minReplicas: 0,
      maxReplicas: 2,
      metrics: [{ type: 'External', external: { metric: { name: 'queue' }, target: { type: 'Value', value: 1 } } }],
    }),
  );
  expect([exitCodes('1.36', text), exitCodes('1.37', text)]).toEqual([[1], [0]]);
});

test.each([
  ['1.34', 'latest', 1],
  ['1.35', 'latest', 0],
  ['1.35', 'v1.34', 1],
])(
  'on %s, with Pod Security at %s, an unmasked /proc in a user namespace exits with %i',
  (version, pinned, exitCode) => {
    const unmasked = pod('a', 'a: b', {
      container: 'securityContext: { procMount: Unmasked }',
      pod: 'hostUsers: false',
    });
    const label = `kubectl label namespace shop pod-security.kubernetes.io/enforce-version=${pinned}\n`;
    expect(exitCodes(version, apply(namespace('shop', 'baseline')) + label + apply(unmasked, '-n shop')).at(-1)).toBe(
      exitCode,
    );
  },
);

test("on 1.36 a Service's name may start with a digit, but the version of a policy's parameters may not", () => {
  const spec = `spec:
  paramKind: { apiVersion: 1v, kind: ConfigMap }
  matchConstraints: { resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods] }] }
  validations: [{ expression: "true" }]`;
  const [service, policy] = playOn(
    '1.36',
    `kubectl create service clusterip 1v --tcp=80\n${apply(object('admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicy', 'p', spec))}`,
  ).steps;
  expect(service.exitCode).toBe(0);
  expect(policy.stderr).toContain('`1v` is not valid as a name in an API.');
});
