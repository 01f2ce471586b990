// Names in a chart's values and in objects of unknown kinds, and the evidence that a whole cluster gives.
import { describe, expect, test } from 'vitest';
import { claim, configMap, object, secret, service, workload } from '../../support/manifests';
import { kustomization, repository } from '../../workspace/gitops/flux/support';
import { summariesOf } from '../fixture';

const inShop = (text: string) => text.replace(/^metadata: \{/gm, 'metadata: { namespace: shop,');
/** The messages for a set that Flux deploys, beside another. */
const told = (app: string, base = configMap('base')) =>
  repository({
    'sync/a.yaml': kustomization('base') + kustomization('app'),
    'base/a.yaml': inShop(base),
    'app/a.yaml': inShop(app),
  })
    .checked()
    .diagnostics.map(({ message }) => message);

const release = (values: string, name = 'web') =>
  object(
    'helm.toolkit.fluxcd.io/v2',
    'HelmRelease',
    name,
    `spec: { chart: { spec: { chart: far, sourceRef: { kind: Bucket, name: far } } }, values: { ${values} } }`,
  );
const custom = (spec: string) => object('example.test/v1', 'Backup', 'nightly', `spec: { ${spec} }`);
const gateway = (name: string) =>
  object(
    'gateway.networking.k8s.io/v1',
    'Gateway',
    name,
    'spec: { gatewayClassName: a, listeners: [{ name: http, port: 80, protocol: HTTP }] }',
  );
const ingress = (backend: string, metadata = '') =>
  object(
    'networking.k8s.io/v1',
    'Ingress',
    'web',
    `spec: { defaultBackend: { service: { name: ${backend}, port: { number: 80 } } } }`,
    metadata,
  );
const WEB = workload('web') + service('web', 'app: web');

describe('a field that is named by convention', () => {
  test.each([
    [secret('db-password') + release('envFrom: [{ secretRef: { name: db-pasword } }]'), 'mean `db-password`?'],
    [secret('web-env') + release('auth: { existingSecret: web-secret }'), 'mean `web-env`?'],
    [claim('web-files') + release('persistence: { data: { existingClaim: web-config } }'), 'mean `web-files`?'],
    [configMap('web-conf') + release('persistence: { a: { type: configMap, name: web-config } }'), 'mean `web-conf`?'],
    [secret('db') + custom('passwordSecretRef: { name: db, key: pass }'), 'has no key `pass`'],
    [secret('web-restic') + custom('restic: { repository: web-backup }'), 'mean `web-restic`?'],
    [
      secret('alerts', 'PUSH_USER_KEY: a') +
        custom('a: { secretRef: { name: alerts } }, b: { secretKeyRef: { name: pager, key: PUSH_USER_KEY } }'),
      'That has the key `PUSH_USER_KEY`',
    ],
  ])('%s', (app, hint) => expect(told(app)).toEqual([expect.stringContaining(hint)]));

  test.each([
    ['what is nowhere', release('auth: { existingSecret: by-hand }')],
    ['what is switched off', secret('web-env') + release('auth: { enabled: false, existingSecret: web-secret }')],
    ['what the chart makes', secret('web-env') + release('secrets: { a: {} }, existingSecret: web-secret')],
    ['a template', secret('web-env') + release('existingSecret: "{{ .Release.Name }}-env"')],
    ['several of one family', secret('web-a') + release('a: { existingSecret: web-x }, b: { existingSecret: web-y }')],
    ['a common key', secret('db') + custom('secretRef: { name: mail, key: password }')],
  ])('is silent for %s', (_, app) => expect(told(app)).toEqual([]));

  test('counts only for a typo, where no deployer says what goes with it', () => {
    expect(summariesOf(secret('web-env') + custom('existingSecret: web-secret'))).toEqual([]);
    expect(summariesOf(secret('web-secrets') + custom('existingSecret: web-secret'))).toHaveLength(1);
  });
});

describe('a cluster whose files hold the others', () => {
  const CLAIMS = ['a', 'b', 'c', 'd', 'e'].map((name) => claim(name)).join('');
  const USER = release('persistence: { data: { existingClaim: web } }');

  test('lacks a claim that none of them holds', () =>
    expect(told(USER, CLAIMS)).toEqual([expect.stringContaining('The files create the others of its kind.')]));

  test.each([
    ['there are few', claim('a')],
    ['an operator has that name', CLAIMS + object('example.test/v1', 'Volume', 'web')],
    [
      'a template writes claims',
      CLAIMS + object('fluxcd.controlplane.io/v1', 'ResourceSet', 'a', 'spec: { a: PersistentVolumeClaim }'),
    ],
  ])('may have it if %s', (_, base) => expect(told(USER, base)).toEqual([]));

  test('has no other Gateway or issuer', () => {
    const routed = release('route: { app: { parentRefs: [{ name: external }] } }');
    expect(told(routed, gateway('envoy-external'))).toEqual([expect.stringContaining('only `envoy-external`')]);
    const issuer = object('cert-manager.io/v1', 'ClusterIssuer', 'acme-production', 'spec: { selfSigned: {} }');
    const secured = WEB + ingress('web', 'annotations: { cert-manager.io/cluster-issuer: acme }');
    expect(told(secured, issuer)).toEqual([expect.stringContaining('only `acme-production`')]);
    expect([told(routed), told(secured)]).toEqual([[], []]);
  });

  test("may have one that a chart's values hold", () => {
    const raw = release('extra: [{ kind: Gateway, metadata: { name: external } }]', 'raw');
    expect(told(release('parentRefs: [{ name: external }]'), gateway('inside') + raw)).toEqual([]);
  });
});

describe('a route', () => {
  const traefik = (entry: string) =>
    object('traefik.io/v1alpha1', 'IngressRoute', 'web', `spec: { routes: [{ match: a, services: [{ ${entry} }] }] }`);
  const openShift = (port: string) =>
    object('route.openshift.io/v1', 'Route', 'web', `spec: { to: { name: web }, port: { targetPort: ${port} } }`);

  test.each([
    [ingress('tunnel'), 'Did you mean `web`? No route leads to that.'],
    [traefik('name: web, port: 8080'), 'has no port `8080`'],
    [openShift('metrics'), 'has no port `metrics`'],
  ])('%s', (route, hint) => expect(summariesOf(WEB + route)).toEqual([expect.stringContaining(hint)]));

  test.each([
    ingress('tunnel') + traefik('name: web, port: 80'),
    traefik('name: api@internal, kind: TraefikService'),
    openShift('8080'),
  ])('silent for %s', (route) => expect(summariesOf(WEB + route)).toEqual([]));
});
