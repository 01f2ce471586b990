import { describe, expect, test } from 'vitest';
import { claim, namespace, object, pod, quota, workload } from '../../support/manifests';
import { apply, play } from '../../support/play';

function applied(...texts: string[]) {
  const { steps, final } = play(texts.map((text) => apply(text)).join(''));
  return { store: final.store, refusal: steps.at(-1)!.outcomes.at(-1)!.refusal };
}

const podWith = (spec: string) => pod('web', 'app: web', { pod: spec });
const specAfter = (text: string) => applied(text).store.get('Pod', 'default', 'web')!.spec;

describe('RuntimeClass', () => {
  const body = 'handler: kata\noverhead: { podFixed: { cpu: 250m } }\nscheduling: { nodeSelector: { pool: kata } }';
  const kata = object('node.k8s.io/v1', 'RuntimeClass', 'kata', body);
  test('gives a pod its overhead and its nodes', () =>
    expect(specAfter(kata + podWith('runtimeClassName: kata'))).toMatchObject({
      overhead: { cpu: '250m' },
      nodeSelector: { pool: 'kata' },
    }));
  test.each([
    ['runtimeClassName: gvisor', ['spec', 'runtimeClassName']],
    ['runtimeClassName: kata, nodeSelector: { pool: plain }', ['spec', 'nodeSelector', 'pool']],
    ['overhead: { cpu: 1 }', ['spec', 'overhead']],
  ])('refuses %s', (spec, path) => expect(applied(kata + podWith(spec)).refusal).toMatchObject({ path }));
});

describe('ServiceAccount', () => {
  const account = object(
    'v1',
    'ServiceAccount',
    'robot',
    'automountServiceAccountToken: false\nimagePullSecrets: [{ name: hub }]',
  );
  test('lends a pod its pull secrets and its choice about the token', () => {
    const { imagePullSecrets, volumes } = specAfter(account + podWith('serviceAccountName: robot'));
    expect([imagePullSecrets, volumes]).toEqual([[{ name: 'hub' }], undefined]);
  });
  test("yields to the pod's own", () =>
    expect(
      specAfter(
        account +
          podWith('serviceAccountName: robot, automountServiceAccountToken: true, imagePullSecrets: [{ name: own }]'),
      ),
    ).toMatchObject({
      imagePullSecrets: [{ name: 'own' }],
      volumes: [{ name: expect.stringMatching(/^kube-api-access-/) }],
    }));
});

test('an Ingress gets the default class', () => {
  const marked = 'annotations: { ingressclass.kubernetes.io/is-default-class: "true" }';
  const { store } = applied(
    object('networking.k8s.io/v1', 'IngressClass', 'edge', 'spec: { controller: example.com/edge }', marked),
    object(
      'networking.k8s.io/v1',
      'Ingress',
      'in',
      'spec: { defaultBackend: { service: { name: web, port: { number: 80 } } } }',
    ),
  );
  expect(store.get('Ingress', 'default', 'in')!.spec.ingressClassName).toBe('edge');
});

test('a claim grows only if its class allows it', () => {
  const { provisioner } = play('').final.store.get('StorageClass', undefined, 'standard')!;
  const rigid = object('storage.k8s.io/v1', 'StorageClass', 'rigid', `provisioner: ${provisioner}`);
  const data = (name: string, size: string) => claim('data', { size, spec: `storageClassName: ${name}` });
  const refusalOn = (name: string) => applied(rigid + data(name, '1Gi'), data(name, '2Gi')).refusal?.reason;
  expect(['standard', 'rigid'].map(refusalOn)).toEqual([undefined, 'forbidden']);
});

test("Pod Security warns of a template's AppArmor annotation", () => {
  const key = 'container.apparmor.security.beta.kubernetes.io/main';
  const web = workload('web').replace('{ labels:', `{ annotations: { ${key}: unconfined }, labels:`);
  const { steps } = play(apply(namespace('shop', 'baseline')) + apply(web, '-n shop'));
  expect(steps[1].outcomes[0].warnings).toMatchObject([
    { reason: 'pod-security', path: ['spec', 'template', 'metadata', 'annotations', key] },
  ]);
});

test("a quota counts a custom kind by its definition's plural", () => {
  const spec = `spec:
  group: example.com
  scope: Namespaced
  names: { kind: Box, plural: boxes }
  versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }]`;
  const { store, refusal } = applied(
    object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'boxes.example.com', spec),
    quota('q', 'count/boxes.example.com: 1'),
    object('example.com/v1', 'Box', 'a') + object('example.com/v1', 'Box', 'b'),
  );
  expect(refusal?.reason).toBe('quota');
  expect(store.get('ResourceQuota', 'default', 'q')?.status?.used).toEqual({ 'count/boxes.example.com': '1' });
});
