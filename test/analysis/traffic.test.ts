import { describe, expect, test } from 'vitest';
import { checkFindings, mark, object, pod, service, workload } from './fixture';

const web = workload('web', { container: 'ports: [{ name: http, containerPort: 8080 }]' });
const toWeb = (port: string) => service('web', 'app: web', { ports: `{ ${port} }` });

describe('service-selects-nothing', () => {
  const finding = 'warning: service-selects-nothing';

  test('a misspelt selector is marked where it is written', () => {
    const [{ message }] = checkFindings(`${workload('shop')}---
apiVersion: v1
kind: Service
metadata: { name: shop }
spec: { ports: [{ port: 80 }], selector: { app: shpo } }
#                                               ^^^^ ${finding}
`);
    expect(message).toBe('Gets no traffic: no pod has `app: shpo`. Deployment `shop` has `app: shop`.');
  });

  test("the workload's labels in place of its template's", () =>
    void checkFindings(
      workload('shop', { metadata: 'labels: { team: red }' }) + mark(service('front', 'team: red'), 'red', finding),
    ));

  test('pods in another namespace', () =>
    void checkFindings(
      workload('shop', { metadata: 'namespace: prod' }) + mark(service('front', 'app: shop'), 'selector', finding),
    ));

  test('an ordinal beyond the replicas', () => {
    const set = workload('box', { kind: 'StatefulSet', spec: 'replicas: 2' });
    const forPod = (name: string) => service(name, `statefulset.kubernetes.io/pod-name: ${name}`);
    const [{ message }] = checkFindings(set + forPod('box-1') + mark(forPod('box-2'), 'box-2', finding));
    expect(message).toContain('StatefulSet `box` has 2 pods, `box-0` to `box-1`.');
  });

  test('a namesake whose labels are quite different', () =>
    void checkFindings(workload('shop') + mark(service('shop', 'app: storefront'), 'storefront', finding)));

  test('any selector that captures nothing, once the cluster is known', () =>
    void checkFindings(mark(service('db', 'app: db'), 'selector', finding), { exact: true }));

  test.each([
    ["an operator's pods", workload('operator') + service('db', 'cluster: main')],
    ['zero replicas', workload('shop', { spec: 'replicas: 0' }) + service('shop', 'app: shop')],
    ["a sibling's name", workload('app') + service('app', 'app: app') + service('api', 'app: api')],
    ['pods of another set', `${workload('shops')}${service('front', 'app: shop')}#- other/a.yaml\n${workload('shop')}`],
    [
      'a label that a database sets itself',
      workload('pg', { pod: 'serviceAccountName: pg' }) + service('pg', 'app: pg, role: master'),
    ],
  ])('silent for %s', (_, text) => void checkFindings(text));

  test('a refused workload is the one root cause', () =>
    void checkFindings(
      mark(workload('shop', { spec: 'replicas: -1' }), '-1', 'error: invalid-field') + service('shop', 'app: shop'),
      { exact: true },
    ));
});

describe('policy-selects-nothing', () => {
  const policy = (app: string) =>
    object('networking.k8s.io/v1', 'NetworkPolicy', 'deny', `spec: { podSelector: { matchLabels: { app: ${app} } } }`);
  test('a misspelt label', () =>
    void checkFindings(workload('shop') + mark(policy('shpo'), 'shpo', 'warning: policy-selects-nothing')));
  test('silent for pods from elsewhere', () => void checkFindings(workload('shop') + policy('database')));
});

describe('service-without-selector', () => {
  test('beside its namesake', () =>
    void checkFindings(
      workload('shop') + mark(service('shop', undefined), 'spec', 'warning: service-without-selector'),
    ));
  test('silent with Endpoints', () =>
    void checkFindings(
      workload('shop') +
        service('shop', undefined) +
        object('v1', 'Endpoints', 'shop', 'subsets: [{ addresses: [{ ip: 10.1.1.1 }], ports: [{ port: 80 }] }]'),
    ));
});

describe('target ports', () => {
  test('a name that no pod has', () =>
    void checkFindings(web + mark(toWeb('port: 80, targetPort: htpp'), 'htpp', 'warning: target-port-missing')));
  test('silent for a declared name', () => void checkFindings(web + toWeb('port: 80, targetPort: http')));
  test('a number that none declares', () =>
    void checkFindings(web + mark(toWeb('port: 80'), '80', 'warning: target-port-undeclared')));
  test('silent when no port is declared', () => void checkFindings(workload('web') + toWeb('port: 80')));
  test('silent for an extra port', () =>
    void checkFindings(web + toWeb('name: a, port: 8080 }, { name: b, port: 9090')));
});

describe('foreign-backend', () => {
  const served = mark(toWeb('port: 8080'), 'selector', 'warning: foreign-backend');
  test("a Job's pods", () =>
    void checkFindings(web + workload('migrate', { kind: 'Job', labels: 'app: web' }) + served));
  test('a pod of another program', () => {
    const cache = workload('cache', { labels: 'app: cache, part: shop' });
    const front = workload('web', { labels: 'app: web, part: shop', container: 'ports: [{ containerPort: 80 }]' });
    checkFindings(front + cache + mark(service('web', 'part: shop'), 'selector', 'warning: foreign-backend'));
  });
  test('silent for a canary', () => {
    const track = (name: string) => workload(name, { labels: `app: web, track: ${name}`, image: `web:${name}` });
    checkFindings(track('stable') + track('canary') + toWeb('port: 80'));
  });
});

describe('backend-missing', () => {
  const base = web + toWeb('port: 80, targetPort: http').replace('name: web', 'name: front');
  const ingress = (name: string, port: number) =>
    object(
      'networking.k8s.io/v1',
      'Ingress',
      'in',
      `spec: { defaultBackend: { service: { name: ${name}, port: { number: ${port} } } } }`,
    );
  test('a misspelt Service', () =>
    void checkFindings(base + mark(ingress('fornt', 80), 'fornt', 'warning: backend-missing')));
  test('a port that the Service lacks', () =>
    void checkFindings(base + mark(ingress('front', 81), '81', 'error: backend-missing')));
  test("an HTTPRoute's port", () => {
    const route = object(
      'gateway.networking.k8s.io/v1',
      'HTTPRoute',
      'in',
      'spec: { rules: [{ backendRefs: [{ name: front, port: 81 }] }] }',
    );
    checkFindings(base + mark(route, '81', 'error: backend-missing'));
  });
  test('silent for a Service from elsewhere', () =>
    void checkFindings(base + ingress('grafana', 3000) + ingress('front', 80).replace('name: in', 'name: two')));
});

describe('probe-port-missing', () => {
  const probed = (port: string) =>
    pod('web', 'app: web', {
      container: `ports: [{ name: http, containerPort: 80 }], readinessProbe: { httpGet: { port: ${port} } }`,
    });
  test('an undeclared name', () => void checkFindings(mark(probed('htp'), 'htp', 'error: probe-port-missing')));
  test('silent for an undeclared number', () => void checkFindings(probed('8081')));
});
