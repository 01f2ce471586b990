import { expect, test } from 'vitest';
import { configMap, workload } from '../../support/manifests';
import { definition, dependsOn, diagnosticsOf, fleet, inShop } from './support';

function messagesFor(kind: string, name: string, namespace = 'shop') {
  const checks = `healthChecks: [{ apiVersion: apps/v1, kind: ${kind}, name: ${name}, namespace: ${namespace} }]`;
  const sets = {
    app: [inShop(workload('frontend')), checks],
    base: inShop(workload('database')),
    next: [inShop(configMap('a')), dependsOn('app')],
  };
  return diagnosticsOf(fleet(sets)).map(({ rule, file, message }) => `${rule} ${file} ${message}`);
}

test.each([
  ['its own object', 'Deployment', 'fronted', 'frontend'],
  ["another set's object", 'Deployment', 'databse', 'database'],
  ['a kind', 'StatefulSet', 'frontend', 'Deployment'],
])('a health check that misses %s is told once, with what waits', (_, kind, name, meant) => {
  const ending = `Did you mean \`${meant}\`. Kustomization \`next\` waits for Kustomization \`app\`, and so is never deployed or updated.$`;
  expect(messagesFor(kind, name)).toEqual([
    expect.stringMatching(`^health-check-misspelt /repo/cluster/all.yaml .*${ending}`),
  ]);
});

test.each(['operator', 'database'])('it may name `%s`, which something else deploys', (name) =>
  expect(messagesFor('Deployment', name)).toEqual([]),
);

function withoutNamespace(apiVersion: string, kind: string, { wait = false, base = inShop(configMap('a')) } = {}) {
  const checks = `healthChecks: [{ apiVersion: ${apiVersion}, kind: ${kind}, name: frontend }]`;
  const sets = { app: [inShop(workload('frontend')), checks, `wait: ${wait}`], base };
  return diagnosticsOf(fleet(sets)).map(({ rule, message }) => `${rule} ${message}`);
}
const NEEDS_NAMESPACE = [expect.stringMatching(/^health-check-misspelt .* needs a `namespace`/)];

test.each([
  ['apps/v1', 'Deployment'],
  ['helm.toolkit.fluxcd.io/v2', 'HelmRelease'],
  ['ceph.rook.io/v1', 'CephFilesystem'],
])('a health check of %s %s needs a namespace', (apiVersion, kind) =>
  expect(withoutNamespace(apiVersion, kind)).toEqual(NEEDS_NAMESPACE),
);

test.each([
  ['apiextensions.k8s.io/v1', 'CustomResourceDefinition'],
  ['cert-manager.io/v1', 'ClusterIssuer'],
  ['example.com/v1', 'Widget'],
])('one of %s %s may have none', (apiVersion, kind) => expect(withoutNamespace(apiVersion, kind)).toEqual([]));

test("a kind's definition tells whether it needs one", () => {
  expect(withoutNamespace('example.com/v1', 'Widget', { base: definition() })).toEqual(NEEDS_NAMESPACE);
  expect(withoutNamespace('example.com/v1', 'Widget', { base: definition().replace('Namespaced', 'Cluster') })).toEqual(
    [],
  );
});

test('under `wait`, none is needed', () =>
  expect(withoutNamespace('apps/v1', 'Deployment', { wait: true })).toEqual([]));
