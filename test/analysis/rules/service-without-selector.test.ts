import { describe, test } from 'vitest';
import { object, service, workload } from '../../support/manifests';
import { checkFindings, mark } from '../fixture';

test('beside its namesake', () =>
  void checkFindings(workload('shop') + mark(service('shop', undefined), 'spec', 'warning: service-without-selector')));

test('silent with Endpoints', () =>
  void checkFindings(
    workload('shop') +
      service('shop', undefined) +
      object('v1', 'Endpoints', 'shop', 'subsets: [{ addresses: [{ ip: 10.1.1.1 }], ports: [{ port: 80 }] }]'),
  ));

describe('a Service without a selector, beside roles', () => {
  const RBAC = 'rbac.authorization.k8s.io';
  const db = workload('db', { kind: 'StatefulSet', pod: 'serviceAccountName: db' });
  const WRITES = 'apiGroups: [""], resources: [endpoints], verbs: [create]';
  const role = ({ kind = 'Role', rule = WRITES, metadata = '' } = {}) =>
    object(`${RBAC}/v1`, kind, 'writer', `rules: [{ ${rule} }]`, metadata);
  const binding = ({
    kind = 'RoleBinding',
    to = 'kind: Role, name: writer',
    subject = 'kind: ServiceAccount, name: db, namespace: default',
    metadata = '',
  } = {}) =>
    object(`${RBAC}/v1`, kind, 'writer', `roleRef: { apiGroup: ${RBAC}, ${to} }\nsubjects: [{ ${subject} }]`, metadata);
  const away = { metadata: 'namespace: other' };
  const toClusterRole = 'kind: ClusterRole, name: writer';

  test.each([
    ['a role that is bound to nobody', role()],
    ['a role that is bound to another account', role() + binding({ subject: 'kind: ServiceAccount, name: backup' })],
    ['a namesake of the account', role() + binding({ subject: 'kind: ServiceAccount, name: db, namespace: other' })],
    ['a role in another namespace', role(away) + binding(away)],
    [
      'a ClusterRole that is bound in another namespace',
      role({ kind: 'ClusterRole' }) + binding({ ...away, to: toClusterRole }),
    ],
    ['a role that only reads', role({ rule: WRITES.replace('create', 'get') }) + binding()],
    ['a role in another API group', role({ rule: WRITES.replace('""', 'example.com') }) + binding()],
    ['a role for other endpoints', role({ rule: `${WRITES}, resourceNames: [lock]` }) + binding()],
    ['the role `edit`', binding({ to: 'kind: ClusterRole, name: edit' })],
  ])(
    '%s writes none',
    (_, access) =>
      void checkFindings(db + mark(service('db', undefined), 'spec', 'warning: service-without-selector') + access),
  );

  test.each([
    ['a bound role', role() + binding({ subject: 'kind: ServiceAccount, name: db' })],
    ['a ClusterRole', role({ kind: 'ClusterRole' }) + binding({ kind: 'ClusterRoleBinding', to: toClusterRole })],
    ['wildcards', role({ rule: 'apiGroups: ["*"], resources: ["*"], verbs: ["*"]' }) + binding()],
    [
      'a role for slices',
      role({ rule: 'apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [create]' }) + binding(),
    ],
    ["the account's group", role() + binding({ subject: 'kind: Group, name: "system:serviceaccounts:default"' })],
    [
      'a controller beside it',
      workload('elector') + role() + binding({ subject: 'kind: ServiceAccount, name: default' }),
    ],
    ['a role that is unknown', binding({ to: toClusterRole })],
    ['a binding in another set', `${role()}#- other/access.yaml\n${binding()}`],
  ])('silent with %s', (_, access) => void checkFindings(db + service('db', undefined) + access));
});
