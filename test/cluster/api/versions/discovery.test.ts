import { expect, test } from 'vitest';
import { connect, definition, widget } from '../client';

test.each([
  ['extensions/v1beta1', 'Ingress', '1.22', 'networking.k8s.io/v1'],
  ['extensions/v1beta1', 'Deployment', '1.16', 'apps/v1'],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', '1.26', 'autoscaling/v2'],
  ['events.k8s.io/v1beta1', 'Event', '1.25', 'events.k8s.io/v1'],
  ['policy/v1beta1', 'PodSecurityPolicy', '1.25', undefined],
])('%s %s was removed in %s', (apiVersion, kind, release, replacement) => {
  expect(connect().server.resolve(apiVersion, kind).refusal).toMatchObject({
    reason: 'removed-api',
    message: expect.stringContaining(release),
    remedy: replacement && { action: 'replace', with: replacement },
  });
});

test.each([
  ['v1', 'Deployment', 'apiVersion', 'apps/v1'],
  ['app/v1', 'Deployment', 'apiVersion', 'apps/v1'],
  ['rbac.authorization.k8s/v1', 'Role', 'apiVersion', 'rbac.authorization.k8s.io/v1'],
  ['apps/v1', 'Deploymnet', 'kind', 'Deployment'],
  ['v1', 'svc', 'kind', 'Service'],
])('%s %s is a slip in %s', (apiVersion, kind, field, meant) => {
  const { refusal } = connect().server.resolve(apiVersion, kind);
  expect(refusal).toMatchObject({ reason: 'unknown-kind', path: [field], remedy: { with: meant } });
});

test.each([
  ['serving.knative.dev/v1', 'Service'],
  ['gateway.networking.k8s.io/v1', 'Gateway'],
  ['admissionregistration.k8s.io/v1', 'MutatingAdmissionPolicy'],
])('%s %s is assumed to be served, unless the cluster is exact', (apiVersion, kind) => {
  expect(connect().server.resolve(apiVersion, kind).resource?.source).toBe('assumed');
  expect(connect({ exact: true }).server.resolve(apiVersion, kind).refusal?.reason).toBe('unknown-kind');
});

test('an assumed kind takes any field, is noted, and can then be named', () => {
  const { cluster, server, send } = connect();
  expect(send('create', widget({ a: 1 })).object).toMatchObject({ spec: { a: 1 } });
  expect(cluster.endStep().notes).toMatchObject([{ assumption: { reason: 'kind-served' } }]);
  expect(server.resourceNamed('widgets')?.id).toBe('Widget.example.com');
});

test.each([
  ['ClusterIssuer', false],
  ['Issuer', true],
])('whether the assumed kind %s is namespaced', (kind, namespaced) => {
  expect(connect().server.resolve('cert-manager.io/v1', kind).resource).toMatchObject({ namespaced });
});

test('a kind is not assumed once its definition is known to be absent', () => {
  const { cluster, send } = connect();
  cluster.knowledge.close({ kind: 'CustomResourceDefinition', name: 'Widget.example.com' });
  expect(send('create', widget({})).refusal?.reason).toBe('unknown-kind');
});

test('a definition elsewhere in the workspace gives the schema', () => {
  const object = definition({ type: 'object', properties: { size: { type: 'integer' } } });
  const sighting = { object, origin: { source: 'crd.yaml', document: 0, path: [] } };
  const { send } = connect({ elsewhere: { find: () => undefined, definitionOf: () => sighting } });
  expect(send('create', widget({ siez: 1 })).refusal?.errors).toMatchObject([{ remedy: { to: 'size' } }]);
});

test('a pattern that would make a backtracking matcher hang is answered', () => {
  const { send } = connect();
  send('create', definition({ type: 'string', pattern: '^(a+)+$' }));
  expect(send('create', widget(`${'a'.repeat(5000)}b`)).refusal?.errors).toMatchObject([{ field: 'spec' }]);
});

test.each([
  ['deploy', 'apps/v1'],
  ['Deployment', 'apps/v1'],
  ['deployments.v1.apps', 'apps/v1'],
  ['hpa', 'autoscaling/v2'],
  ['hpa.v1.autoscaling', 'autoscaling/v1'],
  ['ingresses.networking', 'networking.k8s.io/v1'],
  ['wd', 'example.com/v1'],
  ['pods.apps', undefined],
])('the name %s stands for a kind in %s', (name, apiVersion) => {
  const { server, send } = connect();
  send('create', definition({ type: 'object' }));
  expect(server.resourceNamed(name)?.apiVersion).toBe(apiVersion);
});
