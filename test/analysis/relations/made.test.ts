import { describe, expect, test } from 'vitest';
import { completionsAt, linksOf } from '../../../src/analysis';
import { formatPath } from '../../../src/base';
import {
  certificate,
  certificateDefinition,
  database,
  externalSecret,
  issuer,
  reading,
  scaledObject,
  sealedSecret,
  serviceMonitor,
} from '../../support/add-ons';
import { budget, object, secret, service, workload } from '../../support/manifests';
import { apply } from '../../support/play';
import { hover } from '../explain/support';
import { checkFindings, load, mark, snapshotAfter, upgrade } from '../fixture';

const vault = (more = '') => externalSecret('db', `data: [{ secretKey: password, remoteRef: { key: db } }]${more}`);
const SECRET_NAME = 'spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef.name';

describe('a key of a Secret that an operator makes', () => {
  test.each([
    [vault(), 'db', 'password', 'error'],
    [sealedSecret('db', 'encryptedData: { password: AgB }'), 'db', 'password', 'error'],
    [certificate('a', 'secretName: tls'), 'tls', 'tls.crt', 'warning'],
    [database('db'), 'db-app', 'uri', 'warning'],
  ])('is there, or is missed: %#', (maker, name, key, severity) => {
    checkFindings(maker + reading(name, key));
    const [{ related }] = checkFindings(maker + mark(reading(name, 'token'), 'token', `${severity}: missing-key`));
    expect(related).toMatchObject([{ at: { document: 0 } }]);
  });

  test('names its maker', () => {
    const [{ message }] = checkFindings(vault() + mark(reading('db', 'pasword'), 'pasword', 'error: missing-key'));
    expect(message).toBe(
      'The container never starts: Secret `db`, which External Secrets makes for ExternalSecret `db`, will have no key `pasword`. Did you mean `password`?',
    );
  });

  test.each([
    ['fetched whole', vault(', dataFrom: [{ extract: { key: db } }]')],
    ['only added to', vault(', target: { creationPolicy: Merge }')],
    ['also written', vault() + secret('db', 'token: x')],
    [
      'added to by another',
      vault() + externalSecret('more', 'target: { name: db, creationPolicy: Merge }, data: [{ secretKey: token }]'),
    ],
    ['given a key that is yet to be filled in', vault().replace('password', '"${KEY}"')],
    ['written by an unknown operator too', vault() + object('example.com/v1', 'Account', 'db')],
  ])('may be there if the Secret is %s', (_, makers) => void checkFindings(makers + reading('db', 'token')));

  test('is missed by a maker elsewhere only as a typo', () => {
    checkFindings(`${reading('db', 'token')}#- other/a.yaml\n${vault()}`);
    checkFindings(`${mark(reading('db', 'pasword'), 'pasword', 'warning: missing-key')}#- other/a.yaml\n${vault()}`);
  });

  test('is missed by an operator too', () =>
    void checkFindings(
      vault() +
        mark(
          serviceMonitor('a', 'endpoints: [{ basicAuth: { username: { name: db, key: user } } }]'),
          'key: «user»',
          'warning: missing-key',
        ),
    ));
});

test('a Secret that is made is no typo of another, and one that is not made is', () => {
  checkFindings(secret('web-shop') + externalSecret('webshop') + reading('webshop', 'password'));
  checkFindings(
    secret('web-shop') +
      externalSecret('webshop', 'target: { name: other }') +
      mark(reading('webshop', 'password'), 'webshop', 'warning: missing-object'),
  );
});

describe('the run', () => {
  const assumed = ({ current }) => current.assumptions('exists').map(({ assumption }) => assumption.text);

  test('says who makes a Secret, though its maker is applied later', () =>
    expect(assumed(load(reading('db', 'password') + vault()).simulation)).toEqual([
      'Secret `db` is made by External Secrets for ExternalSecret `db`.',
    ]));

  test('says which add-on the cluster must have', () => {
    const [{ assumption }] = load(vault()).simulation.current.assumptions('kind-served');
    expect(assumption.text).toMatch(/^The cluster has External Secrets, and serves `ExternalSecret`/);
  });

  test('does not credit a maker that has stopped', () => {
    const text = upgrade(vault(), reading('db', 'password') + vault(', target: { name: other }'));
    expect(assumed(load(text).simulation)).toEqual(['Secret `db` exists in the cluster.']);
  });

  test.each(['unrelated', 'db'])('starts the pods on a snapshot whose only Secret is %s', (name) => {
    const { current } = load(
      reading('db', 'password') + vault(),
      snapshotAfter(apply(secret(name, 'old: x'))),
    ).simulation;
    expect(current.all('Deployment')[0].status?.readyReplicas).toBe(1);
  });
});

test('a route is held to the ports of a Service that is made', () => {
  const route = (port: number) =>
    object(
      'gateway.networking.k8s.io/v1alpha2',
      'TCPRoute',
      'a',
      `spec: { rules: [{ backendRefs: [{ name: db-rw, port: ${port} }] }] }`,
    );
  checkFindings(database('db') + route(5432));
  checkFindings(database('db') + mark(route(5433), '5433', 'warning: backend-missing'));
});

test('a Service may select the pods that an operator runs', () => {
  const selecting = (name: string) => service('lb', `cnpg.io/cluster: ${name}, cnpg.io/instanceRole: primary`);
  const knowsPods = snapshotAfter(apply(workload('other')));
  checkFindings(database('db') + selecting('db'), knowsPods);
  checkFindings(database('db') + mark(selecting('pg'), 'selector', 'warning: service-selects-nothing'), knowsPods);
  expect(hover(database('db') + selecting('db'), 'spec.selector')).toContain('runs for Cluster `db`');
});

describe('a ScaledObject is an autoscaler', () => {
  const scaling = (more = '', metadata?: string) =>
    scaledObject('web', `scaleTargetRef: { name: web }${more}`, metadata);
  const two = workload('web', { spec: 'replicas: 2' });

  test('that `replicas` fights, unless it is paused', () => {
    const [{ message }] = checkFindings(
      mark(two, 'replicas: «2»', 'warning: replicas-fight-autoscaler') + scaling(', maxReplicaCount: 9'),
    );
    expect(message).toContain('whatever ScaledObject `web` has chosen between 0 and 9');
    checkFindings(two + scaling('', 'annotations: { autoscaling.keda.sh/paused: "true" }'));
  });

  test('whose fewest pods a budget must spare one of', () => {
    const keepOne = budget('web', 'minAvailable: 1');
    checkFindings(workload('web') + scaling(', minReplicaCount: 2') + keepOne);
    checkFindings(
      workload('web') +
        scaling(', minReplicaCount: 1') +
        mark(keepOne, 'minAvailable: «1»', 'warning: budget-blocks-drain'),
    );
  });

  test('that may miss its target', () =>
    void checkFindings(workload('wbe') + mark(scaling(), 'Ref: { name: «web»', 'warning: autoscaler-target-missing')));
});

test('a vertical autoscaler may miss its target, and fights no `replicas`', () => {
  const sizing = object(
    'autoscaling.k8s.io/v1',
    'VerticalPodAutoscaler',
    'a',
    'spec: { targetRef: { kind: Deployment, name: web } }',
  );
  checkFindings(workload('web', { spec: 'replicas: 2' }) + sizing);
  checkFindings(
    workload('web', { kind: 'DaemonSet' }) + mark(sizing, 'Deployment', 'warning: autoscaler-target-missing'),
  );
});

describe('the editor', () => {
  const monitored =
    service('web', undefined, { metadata: 'labels: { app: web }', ports: '{ name: http, port: 80 }' }) +
    serviceMonitor('a', 'selector: { matchLabels: { app: web } }, endpoints: [{ port: http }]');

  test('says who makes a thing, what an object makes, and what a monitor selects', () => {
    expect(hover(vault() + reading('db', 'password'), SECRET_NAME)).toBe(
      '**Secret `db`** is made by External Secrets for ExternalSecret `db`.\n\nKeys: `password`',
    );
    expect(hover(database('db'), 'metadata.name')).toContain('**Service `db-rw`**. Ports: `postgres` (5432).');
    expect(hover(issuer('own') + certificate('a', 'issuerRef: { name: own }'), 'spec.issuerRef.name')).toBe(
      '**Issuer `own`** is part of this apply.',
    );
    expect(hover(monitored, 'spec.selector')).toBe('**Selects 1 Service**\n\n- Service `web`, on `http`');
  });

  test('leads to the maker, to its key and to a scraped port', () => {
    const linksIn = (text: string) =>
      linksOf(load(text).simulation).map(
        ({ from, to }) => `${from.path.at(-1)} → ${to[0].document} ${formatPath(to[0].path)}`,
      );
    expect(linksIn(vault() + reading('db', 'password'))).toEqual(
      expect.arrayContaining(['name → 0 metadata.name', 'key → 0 spec.data[0].secretKey']),
    );
    expect(linksIn(monitored)).toContain('port → 0 spec.ports[0].name');
  });

  test('completes fields, choices, names and keys', () => {
    const offered = (text: string, body: object, path: string, isNewEntry = false) =>
      completionsAt(load(text).simulation, { ...body }, path.split('.'), isNewEntry).map(({ label }) => label);
    const typed = { apiVersion: 'cert-manager.io/v1', kind: 'Certificate', spec: { issuerRef: { name: 'x' } } };
    expect(offered('', typed, 'spec.issuerRef', true)).toEqual(['group:', 'kind:']);
    expect(offered('', typed, 'spec.privateKey.algorithm')).toEqual(['RSA', 'ECDSA', 'Ed25519']);
    expect(offered(issuer('own'), typed, 'spec.issuerRef.name')).toEqual(['own']);
    expect(offered(vault(), {}, 'secretKeyRef.name')).toEqual(['db']);
    expect(offered(vault(), { secretKeyRef: { name: 'db' } }, 'secretKeyRef.key')).toEqual(['password']);
    expect(offered(certificateDefinition('only: { type: string }'), typed, 'spec', true)).toEqual(['only:']);
  });
});
