import { expect, test } from 'vitest';
import { formatPath } from '../../src/base';
import {
  allReferencesOf,
  kindOf,
  objectKey,
  podSelectorsOf,
  podShapeOf,
  SCALABLE_KINDS,
  traitsOf,
} from '../../src/kube';

function object(apiVersion: string, kind: string, spec: object) {
  return { apiVersion, kind, metadata: { name: 'web', namespace: 'shop', uid: '1' }, spec };
}

const referencesIn = (holder: ReturnType<typeof object>) =>
  allReferencesOf(holder).map(({ ref, path }) => [objectKey(ref), formatPath(path)]);

test('the kinds with the scale subresource come from the traits', () => {
  expect(SCALABLE_KINDS).toEqual([
    'Deployment',
    'StatefulSet',
    'ReplicaSet',
    'ReplicationController',
    'Rollout.argoproj.io',
  ]);
});

test('a custom kind does not get the traits of the built-in kind of its name', () => {
  const spec = { selector: { app: 'web' }, template: { spec: { containers: [] } } };
  expect(podShapeOf(object('apps.kruise.io/v1beta1', 'StatefulSet', spec))).toBeUndefined();
  expect(podSelectorsOf(object('serving.knative.dev/v1', 'Service', spec))).toEqual([]);
  expect(podSelectorsOf(object('v1', 'Service', spec))).toMatchObject([
    { role: 'service', selector: { matchLabels: { app: 'web' } }, labelsPath: ['spec', 'selector'] },
  ]);
});

test("a pod template's references have paths from their holder, and leave out volumes that are never set up", () => {
  const spec = {
    containers: [{ name: 'app', volumeMounts: [{ name: 'mounted' }, { name: 'data' }] }],
    priorityClassName: 'high',
    volumes: [
      { name: 'mounted', secret: { secretName: 'tls' } },
      { name: 'unmounted', configMap: { name: 'unused' } },
      { name: 'data', persistentVolumeClaim: { claimName: 'replaced' } },
    ],
  };
  const set = object('apps/v1', 'StatefulSet', {
    template: { spec },
    volumeClaimTemplates: [{ metadata: { name: 'data' } }],
  });
  expect(referencesIn(set)).toEqual([
    ['Secret shop tls', 'spec.template.spec.volumes[0].secret.secretName'],
    ['PriorityClass  high', 'spec.template.spec.priorityClassName'],
  ]);
});

test("a route's backend is a Service beside it, unless it says otherwise, and a malformed one is none", () => {
  const backendRefs = [
    { name: 'a' },
    { name: 'b', namespace: 'other', group: 'example.com', kind: 'Bucket' },
    'c',
    null,
  ];
  expect(referencesIn(object('gateway.networking.k8s.io/v1', 'HTTPRoute', { rules: [{ backendRefs }] }))).toEqual([
    ['Service shop a', 'spec.rules[0].backendRefs[0].name'],
    ['Bucket.example.com other b', 'spec.rules[0].backendRefs[1].name'],
  ]);
});

test.each([
  ['secrets.hashicorp.com/v1beta1', 'VaultStaticSecret', ['tls']],
  ['example.com/v1', 'Database', ['web', 'tls']],
  ['operator.victoriametrics.com/v1beta1', 'VMServiceScrape', undefined],
])('the Secrets that the operator of a %s %s may make', (apiVersion, kind, names) => {
  const custom = object(apiVersion, kind, { secretName: 'tls' });
  expect(
    traitsOf(kindOf(custom))
      .mayMake?.(custom)
      .map(({ name }) => name),
  ).toEqual(names);
});
