import { describe, expect, test } from 'vitest';
import { configMap, object, secret, workload } from '../../support/manifests';
import { checkFindings, mark, summariesOf } from '../fixture';

const reading = (name: string, key: string, more = '') =>
  workload('web', {
    container: `env: [{ name: P, valueFrom: { secretKeyRef: { name: ${name}, key: ${key}${more} } } }]`,
  });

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

describe('a Secret that is nearly named, beside a custom object', () => {
  const nearMiss = object('v1', 'Secret', 'web-shop');
  const reader = workload('web', { container: 'envFrom: [{ secretRef: { name: webshop } }]' });

  test.each([
    ['monitoring.coreos.com/v1', 'ServiceMonitor', ''],
    ['monitoring.coreos.com/v1', 'PrometheusRule', ''],
    ['gateway.networking.k8s.io/v1', 'HTTPRoute', ''],
    ['networking.istio.io/v1', 'VirtualService', ''],
    ['keda.sh/v1alpha1', 'ScaledObject', ''],
    ['cert-manager.io/v1', 'Certificate', 'secretName: tls'],
    ['external-secrets.io/v1', 'ExternalSecret', 'target: { name: db }'],
  ])(
    '%s %s {%s} makes none of its own name',
    (apiVersion, kind, spec) =>
      void checkFindings(
        nearMiss +
          object(apiVersion, kind, 'webshop', `spec: { ${spec} }`) +
          mark(reader, 'webshop', 'warning: missing-object'),
      ),
  );

  test.each([
    ['external-secrets.io/v1', 'ExternalSecret', 'webshop', ''],
    ['kafka.strimzi.io/v1beta2', 'KafkaUser', 'webshop', ''],
    ['example.com/v1', 'Database', 'webshop', 'secretName: admin'],
    ['cert-manager.io/v1', 'Certificate', 'tls', 'secretName: webshop'],
    ['secrets.hashicorp.com/v1beta1', 'VaultStaticSecret', 'vault', 'destination: { name: webshop }'],
    ['secrets-store.csi.x-k8s.io/v1', 'SecretProviderClass', 'vault', 'secretObjects: [{ secretName: webshop }]'],
  ])(
    '%s %s %s {%s} may make it',
    (apiVersion, kind, name, spec) =>
      void checkFindings(nearMiss + object(apiVersion, kind, name, `spec: { ${spec} }`) + reader),
  );
});

describe("an operator's Secret", () => {
  test('may be asked for by an Ingress', () => {
    const spec =
      'spec: { tls: [{ secretName: shops-tls }], defaultBackend: { service: { name: web, port: { number: 80 } } } }';
    const ingress = (metadata?: string) => object('networking.k8s.io/v1', 'Ingress', 'web', spec, metadata);
    const sibling = object('v1', 'Secret', 'shop-tls');
    checkFindings(sibling + ingress('annotations: { cert-manager.io/cluster-issuer: acme }'));
    checkFindings(sibling + mark(ingress(), 'shops-tls', 'warning: missing-object'));
  });
});

describe('puzzles that people have reported', () => {
  test('told once: a PriorityClass is missing', () =>
    expect(summariesOf(workload('web', { pod: 'priorityClassName: urgent' }), { exact: true })).toEqual([
      'error missing-object at spec.template.spec.priorityClassName: No pod is created: PriorityClass `urgent` does not exist.',
    ]));

  test('told once: an init container misspells a ConfigMap twice', () =>
    expect(
      summariesOf(
        configMap('settings') +
          workload('web', {
            pod: 'initContainers: [{ name: a, image: a, envFrom: [{ configMapRef: { name: setings } }, { prefix: B, configMapRef: { name: setings } }] }]',
          }),
      ),
    ).toEqual([
      'warning missing-object at spec.template.spec.initContainers[0].envFrom[0].configMapRef.name: The container never starts: ConfigMap `setings` is not in the workspace. Did you mean `settings`?',
    ]));

  test('told once: a ConfigMap in another folder is misspelt', () =>
    expect(
      summariesOf(
        `${workload('web', { container: 'envFrom: [{ configMapRef: { name: setings } }]' })}#- other/a.yaml\n${configMap('settings')}`,
      ),
    ).toEqual([
      'warning missing-object at spec.template.spec.containers[0].envFrom[0].configMapRef.name: The container never starts: ConfigMap `setings` is not in the workspace. Did you mean `settings`?',
    ]));
});

describe('a Secret that leaves the files while a workload needs it', () => {
  const reader = reading('db', 'password');
  const before = `#- old/main.yaml\n${secret('db')}${reader}`;
  const pruning = { delivery: { prune: true } };

  test('is reported if it is pruned', () =>
    expect(summariesOf(reader + before, pruning)).toEqual([
      expect.stringMatching(/^warning missing-object .* `db` is deleted, as this change takes it out of the files/),
    ]));

  test('is reported if it lingers', () =>
    expect(summariesOf(reader + before)).toContainEqual(
      expect.stringMatching(/^warning missing-object .* never starts on a new cluster: .* only lingers/),
    ));

  test.each([
    ['has moved to another folder', `${before}#- other/a.yaml\n${secret('db')}`, pruning],
    ['is now made by an operator', object('bitnami.com/v1alpha1', 'SealedSecret', 'db') + before, pruning],
  ])('is not if it %s', (_, rest, settings) =>
    expect(summariesOf(reader + rest, settings).join()).not.toContain('missing-object'),
  );
});
