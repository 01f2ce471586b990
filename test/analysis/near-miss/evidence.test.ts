import { describe, expect, test } from 'vitest';
import { findingsOf, fixesFor } from '../../../src/analysis';
import { certificate, externalSecret, issuer, reading, scaledObject, sealedSecret } from '../../support/add-ons';
import { claim, configMap, namespace, object, secret, workload } from '../../support/manifests';
import { apply } from '../../support/play';
import { inShop, within } from '../../workspace/siblings/support';
import { load, type Settings, snapshotAfter, upgrade } from '../fixture';

/** Each warning or error as its message, and then the title of each fix that is proved. */
function told(text: string, settings?: Settings) {
  const { simulation } = load(text, settings);
  const { findings, faults } = findingsOf(simulation);
  expect(faults).toEqual([]);
  return findings
    .filter(({ severity }) => severity !== 'information')
    .flatMap((finding) => [finding.message, ...fixesFor(simulation, finding).map(({ title }) => title)]);
}

const taking = (field: string, name: string, more = '') =>
  workload('web', { container: `envFrom: [{ ${field}: { name: ${name}${more} } }]` });
const mounting = (volume: string) =>
  workload('web', {
    pod: `volumes: [{ name: v, ${volume} }]`,
    container: 'volumeMounts: [{ name: v, mountPath: /v }]',
  });
const writes = (name: string) => certificate('gate', `secretName: ${name}, issuerRef: { name: own }`);
const fetches = (name: string) => externalSecret('till', `target: { name: ${name} }, dataFrom: [{}]`);
const KUSTOMIZED = { files: ['kustomization.yaml', 'main.yaml'] };

describe('this change', () => {
  const user = taking('secretRef', 'db');

  test('renames a claim that lingers', () => {
    const mounter = mounting('persistentVolumeClaim: { claimName: books }');
    expect(told(upgrade(claim('books') + mounter, claim('ledger') + mounter))).toEqual([
      'The pod is never scheduled on a new cluster: this change takes PersistentVolumeClaim `books` out of the files, so it only lingers where it was applied before. `ledger` takes its place.',
      'Change to ledger',
    ]);
  });

  test('renames two, which are told apart by their content', () => {
    const both = (a: string, b: string) => secret(a, 'a: x') + secret(b, 'b: y') + user;
    expect(told(upgrade(both('db', 'mail'), both('postgres', 'smtp')))).toContain('Change to postgres');
  });

  test('renames what several use, and one fix mends them all', () => {
    const users = user + user.replaceAll('web', 'api');
    expect(told(upgrade(secret('db') + users, secret('pg') + users))).toContain('Change all 2 to pg');
  });

  test('removes one and adds another that is nothing like it', () =>
    expect(told(upgrade(secret('db') + user, secret('mail', 'token: x') + user))).toEqual([
      expect.stringMatching(/only lingers where it was applied before\.$/),
    ]));

  test('moves it to another namespace', () =>
    expect(told(upgrade(secret('db') + user, inShop(secret('db')) + user))).toEqual([
      expect.stringContaining('It moves to namespace `shop`.'),
    ]));

  test.each([
    ['a Certificate', writes],
    ['an ExternalSecret', fetches],
    ['a SealedSecret', (name: string) => sealedSecret(name, 'encryptedData: { a: b }')],
    [
      'a VaultStaticSecret',
      (name: string) =>
        object('secrets.hashicorp.com/v1beta1', 'VaultStaticSecret', 'v', `spec: { destination: { name: ${name} } }`),
    ],
  ])('has %s make another', (_, maker) =>
    expect(told(upgrade(maker('db') + user, maker('postgres') + user))).toEqual([
      expect.stringMatching(/after this change, Secret `db` is no longer made for .* `postgres` takes its place/),
      'Change to postgres',
    ]),
  );

  test("renames an add-on's issuer", () =>
    expect(
      told(upgrade(issuer('own', 'selfSigned: {}') + writes('a'), issuer('ca', 'selfSigned: {}') + writes('a'))),
    ).toEqual([
      expect.stringMatching(/^Certificate `gate` does not work on a new cluster: this change takes Issuer `own` out/),
      'Change to ca',
    ]));

  test('renames what Kustomize generates, so that the field loses its prefix and hash', () => {
    const reader = (name: string) => taking('configMapRef', name).replace('name: web }', 'name: prod-web }');
    const text = upgrade(
      configMap('prod-rates-7g9k2h5bcd') + reader('prod-rates-7g9k2h5bcd'),
      configMap('prod-taxes-7g9k2h5bcd') + reader('rates'),
    );
    expect(told(text, KUSTOMIZED)).toEqual([expect.stringContaining('`taxes` takes its place'), 'Change to taxes']);
  });

  test('renames a key that is optional', () => {
    const reader = reading('db', 'password, optional: true');
    const holding = (key: string) => object('v1', 'Secret', 'db', `data: { ${key}: YQ== }`);
    expect(told(upgrade(holding('password') + reader, holding('token') + reader))).toEqual([
      'The variable stays unset: Secret `db` has no key `password`. This change renames it to `token`.',
      'Change to token',
      expect.stringContaining('this change restarts nothing'),
    ]);
  });

  test('takes the last key, which leaves no placeholder', () =>
    expect(
      told(upgrade(secret('db') + reading('db', 'password'), secret('db', '') + reading('db', 'password'))),
    ).toContain('The container never starts: Secret `db` has no key `password`. This change removes it.'));

  test('is seen on a snapshot that holds the maker and its Secret', () => {
    const live = snapshotAfter(apply(secret('db')) + apply(user));
    const maker = load(writes('db')).simulation.current.objects;
    const baseline = { ...live.baseline, objects: [...live.baseline.objects, ...maker] };
    expect(told(writes('postgres') + user, { baseline })).toContain('Change to postgres');
  });

  test.each([
    ['hands it to an operator', secret('db') + user, fetches('db') + user],
    ['takes it back from one', fetches('db') + user, secret('db') + user],
    ['renames only the maker', fetches('db') + user, fetches('db').replace('till', 'shop') + user],
    ['renames its user too', secret('db') + user, secret('pg') + taking('secretRef', 'pg')],
    ['removes an optional one', secret('db') + user, taking('secretRef', 'db', ', optional: true')],
  ])('is innocent if it %s', (_, old, next) => expect(told(upgrade(old, next))).toEqual([]));
});

describe('another namespace', () => {
  const user = inShop(taking('configMapRef', 'rates'));
  const annotated = (key: string) =>
    within('ops', object('v1', 'ConfigMap', 'rates', '', `annotations: { ${key}: a }`));
  const policy = (generate: string) =>
    `#- other/a.yaml\n${object('kyverno.io/v1', 'ClusterPolicy', 'copy', `spec: { rules: [{ generate: { ${generate} } }] }`)}`;
  const original = within('ops', configMap('rates'));

  test('that is merely omitted', () =>
    expect(told(namespace('shop') + configMap('rates') + user)).toEqual([
      'The container never starts: there is no ConfigMap `rates` in namespace `shop`. ConfigMap `rates` names no namespace, so it lands in `default`.',
      'Put ConfigMap rates in namespace shop',
    ]));

  test('that the user of the object omits', () =>
    expect(told(inShop(configMap('rates')) + taking('configMapRef', 'rates'))).toContain(
      'Put Deployment web in namespace shop',
    ));

  test('in which it is used, so that it cannot be moved', () =>
    expect(told(original + within('ops', taking('configMapRef', 'rates')) + user)).toEqual([
      expect.stringContaining('There is one in `ops`.'),
    ]));

  test.each([
    ['Reflector', annotated('reflector.v1.k8s.emberstack.com/reflection-allowed')],
    ['kubernetes-replicator', annotated('replicator.v1.mittwald.de/replicate-to')],
    ['kubed', annotated('kubed.appscode.com/sync')],
    ["Kyverno's clone", original + policy('kind: ConfigMap, name: rates, clone: { namespace: ops, name: rates }')],
    ["Kyverno's cloneList", original + policy('cloneList: { namespace: ops, kinds: [v1/ConfigMap] }')],
    [
      'trust-manager',
      original +
        object(
          'trust.cert-manager.io/v1alpha1',
          'Bundle',
          'rates',
          'spec: { sources: [], target: { configMap: { key: a } } }',
        ),
    ],
  ])('is innocent if %s copies it', (_, copied) => expect(told(user + copied)).toEqual([]));

  test.each([
    ['a sync wave', annotated('argocd.argoproj.io/sync-options')],
    [
      'a policy for other labels',
      original + policy('cloneList: { kinds: [ConfigMap], selector: { matchLabels: { a: b } } }'),
    ],
  ])('%s copies nothing', (_, text) => expect(told(user + text)[0]).toContain('There is one in `ops`.'));

  test("is innocent if a maker's template asks for copies", () => {
    const template = 'secretTemplate: { annotations: { reflector.v1.k8s.emberstack.com/reflection-allowed: "true" } }';
    const maker = within('ops', certificate('a', `secretName: tls, issuerRef: { name: own }, ${template}`));
    expect(told(maker + inShop(taking('secretRef', 'tls')))).toEqual([]);
  });

  test('is innocent if an Application that was not followed may send the set there', () => {
    const application = object(
      'argoproj.io/v1alpha1',
      'Application',
      'a',
      'spec: { destination: { namespace: shop } }',
    );
    expect(told(`${configMap('rates')}${user}#- other/a.yaml\n${application}`)).toEqual([]);
  });

  test("is innocent if it is only a release's guessed one", () =>
    expect(told(configMap('rates') + user, { delivery: { method: 'helm' } })).toEqual([]));
});

describe('another kind', () => {
  test.each([
    ['variables', taking('configMapRef', 'db')],
    ['a volume', mounting('configMap: { name: db }')],
    ['a projection', mounting('projected: { sources: [{ configMap: { name: db } }] }')],
  ])('a Secret for the ConfigMap of %s', (_, user) =>
    expect(told(secret('db') + user)).toEqual([
      expect.stringContaining('the workspace has Secret `db`, but no ConfigMap `db`.'),
      'Read Secret db',
    ]),
  );

  test('a ClusterIssuer for an Issuer', () =>
    expect(
      told(
        `${writes('a')}#- other/a.yaml\n${object('cert-manager.io/v1', 'ClusterIssuer', 'own', 'spec: { selfSigned: {} }')}`,
      ),
    ).toEqual([expect.stringContaining('has ClusterIssuer `own`, but no Issuer `own`'), 'Change to ClusterIssuer']));

  test('a pair of which only the ConfigMap is in the files is innocent', () => {
    const container = 'envFrom: [{ configMapRef: { name: db } }, { secretRef: { name: db } }]';
    expect(told(configMap('db') + workload('web', { container }))).toEqual([]);
  });
});

describe('a name that Kustomize did not rewrite', () => {
  test('across namespaces', () =>
    expect(told(configMap('rates-7g9k2h5bcd') + inShop(taking('configMapRef', 'rates')), KUSTOMIZED)).toEqual([
      expect.stringMatching(/Kustomize names it `rates-7g9k2h5bcd`.* Give both the same namespace\.$/),
    ]));

  test("in an add-on's field", () => {
    const scaler = scaledObject('prod-scaler', 'scaleTargetRef: { name: web }, triggers: []');
    expect(told(workload('prod-web') + scaler, KUSTOMIZED)).toEqual([expect.stringContaining('`nameReference`')]);
  });

  test('as it is misspelt', () =>
    expect(told(configMap('settings-7g9k2h5bcd') + taking('configMapRef', 'setings'), KUSTOMIZED)).toEqual([
      expect.stringContaining('Did you mean `settings`?'),
      'Change to settings',
    ]));
});

describe('a like name', () => {
  const user = taking('configMapRef', 'forum-settings');

  test('that nothing uses', () =>
    expect(told(configMap('forum-env') + user)).toEqual([
      'The container never starts: ConfigMap `forum-settings` is not in the workspace. Did you mean `forum-env`? Nothing uses that.',
      'Change to forum-env',
    ]));

  test.each([
    ['gate-cert', writes('serving-keys')],
    ['till', fetches('serving-keys')],
  ])('%s, which is that of a maker whose Secret nothing uses', (name, maker) =>
    expect(told(maker + taking('secretRef', name))).toEqual([
      expect.stringContaining('makes `serving-keys`, which nothing uses.'),
      'Change to serving-keys',
    ]),
  );

  test.each([
    ['is for something else', configMap('forum-themes') + user],
    ['is used', configMap('forum-env') + user + taking('configMapRef', 'forum-env').replaceAll('web', 'api')],
    [
      'is named in an argument',
      configMap('forum-env') + user + workload('api', { container: 'args: [--from=ops/forum-env]' }),
    ],
    [
      'is used in another folder',
      `${configMap('forum-env')}${user}#- other/a.yaml\n${taking('configMapRef', 'forum-env').replaceAll('web', 'api')}`,
    ],
    ['is one of two', configMap('forum-env') + configMap('forum-config') + user],
    [
      'is found by its label',
      object('v1', 'ConfigMap', 'forum', 'data: { a: b }', 'labels: { grafana_dashboard: "1" }') + user,
    ],
    ['lacks the key', secret('db-secret', 'token: x') + reading('db-credentials', 'password')],
    [
      'stands beside an optional one',
      configMap('forum-env') + taking('configMapRef', 'forum-settings', ', optional: true'),
    ],
  ])('is innocent if it %s', (_, text) => expect(told(text)).toEqual([]));
});
