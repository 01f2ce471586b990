import { describe, expect, test } from 'vitest';
import { checkFindings, configMap, mark, object, service, THREE_NODES, workload } from './fixture';

const secret = (name: string) => object('v1', 'Secret', name, 'stringData: { password: hunter2 }');
const reading = (name: string, key: string, more = '') =>
  workload('web', {
    container: `env: [{ name: P, valueFrom: { secretKeyRef: { name: ${name}, key: ${key}${more} } } }]`,
  });

describe('missing-object', () => {
  test('a near miss', () => {
    const [{ message }] = checkFindings(
      secret('db-password') + mark(reading('db-pasword', 'password'), 'db-pasword', 'warning: missing-object'),
    );
    expect(message).toBe(
      'The container never starts: Secret `db-pasword` is not in the workspace. Did you mean `db-password`?',
    );
  });
  test('a ServiceAccount that is known to be absent', () =>
    void checkFindings(mark(workload('web', { pod: 'serviceAccountName: robot' }), 'robot', 'error: missing-object'), {
      exact: true,
    }));
  test.each([
    ['a Secret from a vault', secret('db-password') + reading('vault-token', 'token')],
    ['a numbered sibling', secret('tls-1') + reading('tls-2', 'password')],
    [
      'one in another set',
      `${secret('db-passwords')}${reading('db-password', 'password')}#- other/a.yaml\n${secret('db-password')}`,
    ],
    [
      'one that an operator makes',
      secret('db-passwords') +
        object('bitnami.com/v1alpha1', 'SealedSecret', 'db-password') +
        reading('db-password', 'password'),
    ],
  ])('silent for %s', (_, text) => void checkFindings(text));
  test('silent for what is declared to exist', () =>
    void checkFindings(reading('vault', 'token'), { exact: true, existing: [{ kind: 'Secret', name: 'vault' }] }));
});

describe('missing-key', () => {
  test('a key that the Secret lacks', () => {
    const findings = checkFindings(secret('db') + mark(reading('db', 'pasword'), 'pasword', 'error: missing-key'));
    expect(JSON.stringify(findings)).not.toMatch(/hunter2|aHVudGVyMg/);
  });
  test('silent if it is optional', () => void checkFindings(secret('db') + reading('db', 'user', ', optional: true')));
  test('silent for a placeholder that something else fills', () =>
    void checkFindings(object('v1', 'Secret', 'db') + reading('db', 'user')));
});

describe('variables', () => {
  const using = (text: string, more = '') =>
    workload('web', { container: `env: [{ name: URL, value: "${text}" }${more}]` });
  test('of a headless Service', () =>
    void checkFindings(
      service('db', 'x: y1', { spec: 'clusterIP: None' }) +
        mark(using('$(DB_SERVICE_HOST)'), '"$(DB_SERVICE_HOST)"', 'warning: service-variable-absent'),
    ));
  test('silent for a Service later in the same apply', () =>
    void checkFindings(using('$(DB_SERVICE_HOST)') + service('db', 'x: y1')));
  test('silent for a Service that may exist', () => void checkFindings(using('$(DB_SERVICE_HOST)')));
  test('one that is set further down', () =>
    void checkFindings(
      mark(using('$(HOST)', ', { name: HOST, value: a }'), '"$(HOST)"', 'warning: variable-not-expanded'),
    ));
  test("silent for a shell's substitution", () =>
    void checkFindings(workload('web', { container: 'args: [sh, -c, "echo $(hostname)"]' })));
  test('silent when an unknown ConfigMap may set it', () =>
    void checkFindings(
      workload('web', { container: 'args: ["$(MODE)"], envFrom: [{ configMapRef: { name: unknown } }]' }),
    ));
  test('silent when a known one does', () =>
    void checkFindings(
      configMap('settings') +
        workload('web', { container: 'args: ["$(MODE)"], envFrom: [{ configMapRef: { name: settings } }]' }),
    ));
});

describe('pods-refused', () => {
  const quota = object('v1', 'ResourceQuota', 'few', 'spec: { hard: { pods: "2" } }');
  test('by quota', () =>
    void checkFindings(quota + mark(workload('web', { spec: 'replicas: 3' }), 'replicas: «3»', 'error: pods-refused')));
  test('silent within it', () => void checkFindings(quota + workload('web', { spec: 'replicas: 2' })));
  test("by a LimitRange's default", () => {
    const range = object(
      'v1',
      'LimitRange',
      'small',
      'spec: { limits: [{ type: Container, default: { cpu: 500m } }] }',
    );
    checkFindings(
      range +
        mark(workload('web', { container: 'resources: { requests: { cpu: 700m } }' }), '700m', 'error: pods-refused'),
    );
  });
  test('by Pod Security', () => {
    const namespace = object('v1', 'Namespace', 'safe', '', 'labels: { pod-security.kubernetes.io/enforce: baseline }');
    checkFindings(
      namespace +
        mark(workload('web', { metadata: 'namespace: safe', pod: 'hostNetwork: true' }), 'true', 'error: pods-refused'),
    );
  });
});

describe('pod-unschedulable', () => {
  const gpu = workload('web', { pod: 'nodeSelector: { gpu: large }' });
  test('no declared node fits', () =>
    void checkFindings(mark(gpu, 'large', 'error: pod-unschedulable'), { nodes: THREE_NODES }));
  test('silent for unknown nodes', () => void checkFindings(gpu));
});

describe('containers that do not come up', () => {
  const asRoot = (user: number) =>
    workload('web', { container: `securityContext: { runAsNonRoot: true, runAsUser: ${user} }` });
  test('root under runAsNonRoot', () =>
    void checkFindings(mark(asRoot(0), 'runAsUser: «0»', 'error: pod-never-ready')));
  test('silent for another user', () => void checkFindings(asRoot(1000)));

  const slow = { imageRules: [{ glob: 'web:*', behaviour: { startsMs: 60_000 } }] };
  const probe = 'livenessProbe: { tcpSocket: { port: 80 } }';
  test('a liveness probe kills a slow starter', () =>
    void checkFindings(
      mark(workload('web', { container: probe }), 'livenessProbe', 'error: probe-kills-slow-start'),
      slow,
    ));
  test('silent behind a startup probe', () =>
    void checkFindings(
      workload('web', { container: `${probe}, startupProbe: { tcpSocket: { port: 80 }, failureThreshold: 30 }` }),
      slow,
    ));
});

describe('claim-never-binds', () => {
  const claim = (more = '') =>
    object(
      'v1',
      'PersistentVolumeClaim',
      'data',
      `spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } }${more} }`,
    );
  test('an empty class', () =>
    void checkFindings(mark(claim(', storageClassName: ""'), '""', 'warning: claim-never-binds')));
  test('with no volume in a known cluster', () =>
    void checkFindings(mark(claim(', storageClassName: ""'), '""', 'error: claim-never-binds'), { exact: true }));
  test('beside a volume that is too small', () => {
    const volume = object(
      'v1',
      'PersistentVolume',
      'disk',
      'spec: { storageClassName: manual, accessModes: [ReadWriteOnce], capacity: { storage: 500Mi }, hostPath: { path: /a } }',
    );
    checkFindings(volume + mark(claim(', storageClassName: manual'), 'resources', 'warning: claim-never-binds'));
  });
  test('silent for the default class', () => void checkFindings(claim()));
});

describe('autoscalers', () => {
  const autoscaler = (kind: string, name: string) =>
    object(
      'autoscaling/v2',
      'HorizontalPodAutoscaler',
      'auto',
      `spec: { maxReplicas: 9, scaleTargetRef: { apiVersion: apps/v1, kind: ${kind}, name: ${name} } }`,
    );
  test('a misspelt target', () =>
    void checkFindings(
      workload('shop') + mark(autoscaler('Deployment', 'shpo'), 'shpo', 'warning: autoscaler-target-missing'),
    ));
  test('a target of another kind', () =>
    void checkFindings(
      workload('shop') + mark(autoscaler('StatefulSet', 'shop'), 'StatefulSet', 'warning: autoscaler-target-missing'),
    ));
  test('`replicas` beside one', () =>
    void checkFindings(
      mark(workload('shop', { spec: 'replicas: 2' }), 'replicas: «2»', 'warning: replicas-fight-autoscaler') +
        autoscaler('Deployment', 'shop'),
    ));
  test('a target in a group that it has left is not fought over', () => {
    const stale = autoscaler('Deployment', 'shop').replace('apps/v1', 'extensions/v1beta1');
    checkFindings(
      workload('shop', { spec: 'replicas: 2' }) + mark(stale, 'extensions/v1beta1', 'error: autoscaler-target-missing'),
    );
  });
  test('silent for a kind in lower case', () =>
    void checkFindings(workload('shop') + autoscaler('deployment', 'shop')));
  test('silent without `replicas`', () => void checkFindings(workload('shop') + autoscaler('Deployment', 'shop')));
  test('silent for a target from elsewhere', () =>
    void checkFindings(workload('shop', { spec: 'replicas: 2' }) + autoscaler('Deployment', 'gateway')));
});

describe('budget-blocks-drain', () => {
  const budget = object(
    'policy/v1',
    'PodDisruptionBudget',
    'web',
    'spec: { minAvailable: 1, selector: { matchLabels: { app: web } } }',
  );
  test('one replica', () =>
    void checkFindings(workload('web') + mark(budget, 'minAvailable: «1»', 'warning: budget-blocks-drain')));
  test('silent with two', () => void checkFindings(workload('web', { spec: 'replicas: 2' }) + budget));
});

describe('job-overshoots-backoff', () => {
  const job = (parallelism: number) =>
    workload('batch', { kind: 'Job', spec: `backoffLimit: 1\nparallelism: ${parallelism}` });
  test('more at once than may fail', () =>
    void checkFindings(mark(job(5), 'backoffLimit: «1»', 'information: job-overshoots-backoff')));
  test('silent one at a time', () => void checkFindings(job(1)));
});
