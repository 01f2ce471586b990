import fc from 'fast-check';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { formatPath } from '../../../src/base';
import {
  ADD_ON_KINDS,
  addOnShapeAt,
  addOnShapeOf,
  allReferencesOf,
  matches,
  objectKey,
  podSelectorsOf,
  traitsOf,
} from '../../../src/kube';
import { kindTable } from '../../../src/kube/add-ons/shape-tables';
import { isNamedClusterWide } from '../../../src/kube/traits/reference-fields';

function objectOf(id: string, spec: string, metadata = {}) {
  const [kind, ...group] = id.split('.');
  const namespace = ADD_ON_KINDS.get(id)?.isClusterScoped ? undefined : 'shop';
  return {
    apiVersion: `${group.join('.')}/v1`,
    kind,
    metadata: { name: 'a', namespace, uid: '1', ...metadata },
    spec: load(`{ ${spec} }`),
  };
}

test.each([
  [
    'HTTPRoute.gateway.networking.k8s.io',
    'parentRefs: [{ name: g, namespace: edge }, { group: "", kind: Service, name: s }]',
    ['Gateway.gateway.networking.k8s.io edge g', 'Service shop s'],
  ],
  [
    'Gateway.gateway.networking.k8s.io',
    'gatewayClassName: c, listeners: [{ tls: { certificateRefs: [{ name: t }] } }]',
    ['GatewayClass.gateway.networking.k8s.io  c', 'Secret shop t'],
  ],
  ['Certificate.cert-manager.io', 'issuerRef: { name: i }', ['Issuer.cert-manager.io shop i']],
  ['Certificate.cert-manager.io', 'issuerRef: { name: i, kind: ClusterIssuer }', ['ClusterIssuer.cert-manager.io  i']],
  ['Certificate.cert-manager.io', 'issuerRef: { name: i, kind: Pca, group: example.com }', ['Pca.example.com shop i']],
  [
    'Issuer.cert-manager.io',
    'acme: { privateKeySecretRef: { name: own, key: k }, solvers: [{ dns01: { cloudflare: { apiTokenSecretRef: { name: dns, key: token } } } }] }',
    ['Secret shop dns token'],
  ],
  [
    'ExternalSecret.external-secrets.io',
    'secretStoreRef: { name: v, kind: ClusterSecretStore }',
    ['ClusterSecretStore.external-secrets.io  v'],
  ],
  [
    'ClusterSecretStore.external-secrets.io',
    'provider: { vault: { caProvider: { type: ConfigMap, name: ca, key: pem, namespace: pki }, auth: { tokenSecretRef: { name: anywhere, key: t } } } }',
    ['ConfigMap pki ca pem'],
  ],
  [
    'ServiceMonitor.monitoring.coreos.com',
    'endpoints: [{ tlsConfig: { ca: { configMap: { name: ca, key: pem } } }, basicAuth: { password: { name: s, key: p } } }]',
    ['ConfigMap shop ca pem', 'Secret shop s p'],
  ],
  [
    'ScaledObject.keda.sh',
    'scaleTargetRef: { name: w }, triggers: [{ authenticationRef: { name: t } }]',
    ['Deployment shop w', 'TriggerAuthentication.keda.sh shop t'],
  ],
  [
    'ScaledObject.keda.sh',
    'scaleTargetRef: { name: w, kind: Rollout, apiVersion: argoproj.io/v1alpha1 }',
    ['Rollout.argoproj.io shop w'],
  ],
  [
    'VirtualService.networking.istio.io',
    'gateways: [mesh, edge/g, h], http: [{ route: [{ destination: { host: s } }, { destination: { host: t.other.svc.cluster.local } }, { destination: { host: example.com } }] }]',
    ['Gateway.networking.istio.io edge g', 'Gateway.networking.istio.io shop h', 'Service shop s', 'Service other t'],
  ],
  ['Pooler.postgresql.cnpg.io', 'cluster: { name: db }', ['Cluster.postgresql.cnpg.io shop db']],
  [
    'HelmRelease.helm.toolkit.fluxcd.io',
    'chartRef: { kind: OCIRepository, name: c, namespace: flux }, valuesFrom: [{ kind: Secret, name: v, valuesKey: k }]',
    ['OCIRepository.source.toolkit.fluxcd.io flux c', 'Secret shop v k'],
  ],
  ['Application.argoproj.io', 'project: p', ['AppProject.argoproj.io shop p']],
])('what a %s with { %s } refers to', (id, spec, expected) => {
  const references = allReferencesOf(objectOf(id, spec));
  expect(references.map(({ ref, keys }) => [objectKey(ref), ...keys.map(({ key }) => key)].join(' '))).toEqual(
    expected,
  );
});

const madeBy = (id: string, spec: string, metadata?: object) => traitsOf(id).makes!(objectOf(id, spec, metadata));
const fetching = 'data: [{ secretKey: x }]';

test.each([
  [
    'Certificate.cert-manager.io',
    'secretName: t, keystores: { jks: { create: true }, pkcs12: { create: false } }, additionalOutputFormats: [{ type: DER }]',
    ['Secret shop t: tls.crt tls.key ca.crt keystore.jks truststore.jks key.der'],
  ],
  [
    'Certificate.cert-manager.io',
    'secretName: t, additionalOutputFormats: [{ type: Future }]',
    ['Secret shop t: unknown'],
  ],
  ['Bundle.trust.cert-manager.io', 'target: { configMap: { key: pem } }', ['ConfigMap  a: pem']],
  ['ExternalSecret.external-secrets.io', fetching, ['Secret shop a: x']],
  [
    'ExternalSecret.external-secrets.io',
    `${fetching}, dataFrom: [{}], target: { name: t }`,
    ['Secret shop t: unknown'],
  ],
  [
    'ExternalSecret.external-secrets.io',
    `${fetching}, dataFrom: [{}], target: { template: { data: { z: "" } } }`,
    ['Secret shop a: z'],
  ],
  [
    'ExternalSecret.external-secrets.io',
    `${fetching}, target: { template: { mergePolicy: Merge, data: { z: "" } } }`,
    ['Secret shop a: x z'],
  ],
  ['ExternalSecret.external-secrets.io', `${fetching}, target: { template: { type: Opaque } }`, ['Secret shop a: x']],
  [
    'ExternalSecret.external-secrets.io',
    `${fetching}, target: { template: { templateFrom: [{}] } }`,
    ['Secret shop a: unknown'],
  ],
  ['ExternalSecret.external-secrets.io', 'target: { creationPolicy: None }', []],
  [
    'ClusterExternalSecret.external-secrets.io',
    `externalSecretName: e, externalSecretSpec: { ${fetching} }`,
    ['Secret  e: x'],
  ],
  [
    'SealedSecret.bitnami.com',
    'encryptedData: { x: A }, template: { metadata: { name: ignored }, data: { z: "" } }',
    ['Secret shop a: x z'],
  ],
  ['ScaledObject.keda.sh', '', ['HorizontalPodAutoscaler shop keda-hpa-a: unknown']],
  ['Prometheus.monitoring.coreos.com', 'thanos: {}', ['Service shop prometheus-operated: 9090 10901']],
  ['Alertmanager.monitoring.coreos.com', 'serviceName: own', []],
  [
    'Pooler.postgresql.cnpg.io',
    'serviceTemplate: { spec: { ports: [{ name: pgbouncer, port: 6432 }] } }',
    ['Service shop a: 6432'],
  ],
])('what a %s with { %s } makes', (id, spec, expected) => {
  const contentOf = ({ keys, service }) =>
    keys?.map(({ key }) => key) ?? service?.ports.map(({ port }) => port) ?? ['unknown'];
  expect(madeBy(id, spec).map((made) => `${objectKey(made.ref)}: ${contentOf(made).join(' ')}`)).toEqual(expected);
});

test('a database makes only what the user does not supply or switch off', () => {
  const namesOf = (spec: string) => madeBy('Cluster.postgresql.cnpg.io', spec).map(({ ref }) => ref.name);
  expect(namesOf('')).toEqual(['a-app', 'a-ca', 'a-server', 'a-replication', 'a-rw', 'a-ro', 'a-r']);
  const services =
    'disabledDefaultServices: [ro, r], additional: [{ selectorType: rw, serviceTemplate: { metadata: { name: lb } } }]';
  expect(
    namesOf(
      `enableSuperuserAccess: true, bootstrap: { initdb: { secret: { name: own } } }, managed: { services: { ${services} } }`,
    ),
  ).toEqual(['a-superuser', 'a-ca', 'a-server', 'a-replication', 'a-rw', 'lb']);
});

test('a Gateway has its certificates made only if it asks for an issuer', () => {
  const spec = 'listeners: [{ tls: { certificateRefs: [{ name: t }, { name: u, namespace: other }] } }]';
  const id = 'Gateway.gateway.networking.k8s.io';
  expect(madeBy(id, spec)).toEqual([]);
  const made = madeBy(id, spec, { annotations: { 'cert-manager.io/cluster-issuer': 'acme' } });
  expect(made.map(({ path }) => formatPath(path))).toEqual(['spec.listeners[0].tls.certificateRefs[0].name']);
});

test('each Service that is made selects pods that are run for the same object', () => {
  for (const [id, { makes, podLabels }] of [...ADD_ON_KINDS].filter(([, kind]) => kind.makes && kind.podLabels)) {
    const object = objectOf(id, '');
    const services = makes!(object).flatMap(({ service }) => service ?? []);
    expect(services, id).not.toEqual([]);
    for (const { selector } of services)
      expect(
        podLabels!(object).some((labels) => matches({ matchLabels: selector }, labels)),
        id,
      ).toBe(true);
  }
});

test('a kind that a field can name has no namespace exactly if its name says so', () => {
  const odd = [...ADD_ON_KINDS].filter(
    ([id, { isClusterScoped = false }]) => isClusterScoped !== isNamedClusterWide(id),
  );
  expect(odd.map(([id]) => id.split('.')[0])).toEqual(['Bundle', 'XMesh']);
});

const shapes = kindTable()
  .split('\n')
  .map((line) => line.split(' '))
  .map(([apiVersion, kind]) => ({
    id: `${kind}.${apiVersion.split('/')[0]}`,
    root: addOnShapeOf({ apiVersion, kind })!,
  }));

test('all but two of the kinds have a shape', () => {
  const shapeless = [...ADD_ON_KINDS.keys()].filter((id) => !shapes.some((each) => each.id === id));
  expect(shapeless).toEqual(['ArtifactGenerator.source.extensions.fluxcd.io', 'Route.route.openshift.io']);
});

test('a shape has the fields of the structs that it embeds, and of the Kubernetes types that it holds', () => {
  const at = (id: string, ...path: (string | number)[]) =>
    addOnShapeAt(shapes.find((each) => each.id === id)!.root, path);
  expect(at('Database.postgresql.cnpg.io', 'spec', 'extensions', 0, 'name')).toEqual({
    type: 'string',
    isRequired: true,
  });
  expect(at('Prometheus.monitoring.coreos.com', 'spec', 'resources', 'limits', 'cpu')?.type).toBe('quantity');
});

test('the traits take any value in any field', () => {
  const junk = fc.constantFrom(null, 1, -1, 1e12, 'x', '', true, [], {}, [null], [1], { name: 1 });
  const valuesOf = (shape, depth: number) => {
    if (depth === 0 || !(shape.fields ?? shape.item)) return junk;
    const fields = [...(shape.fields?.() ?? [['k', shape.item]])].map(([name, field]) => [
      name,
      valuesOf(field, depth - 1),
    ]);
    const whole =
      shape.type === 'list' ? fc.array(fields[0][1], { maxLength: 1 }) : fc.record(Object.fromEntries(fields));
    return fc.oneof({ arbitrary: junk, weight: 1 }, { arbitrary: whole, weight: 3 });
  };
  for (const [id, traits] of [...ADD_ON_KINDS].filter(([, kind]) => !kind.podTemplate)) {
    const shape = addOnShapeAt(shapes.find((each) => each.id === id)?.root, ['spec']) ?? {};
    for (const spec of fc.sample(valuesOf(shape, 4), { seed: 1, numRuns: 8 })) {
      const object = { ...objectOf(id, ''), spec };
      const readers = [traits.makes, traits.podLabels, traits.scaleTarget, traits.replicaRange, traits.serviceSelector];
      expect(() => [...readers, allReferencesOf, podSelectorsOf].map((read) => read?.(object)), id).not.toThrow();
    }
  }
});
