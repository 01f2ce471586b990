import { expect, test } from 'vitest';
import { binding, clusterBinding, clusterRole, role, runningAs } from '../../support/rbac';
import { expectSilence, warningOf } from '../access/support';
import { upgrade } from '../fixture';

const found = (text: string, settings?: object) => warningOf('binding-role-missing', text, settings);
const bound = (roleRef: string, metadata?: string) => binding('access', roleRef, 'kind: User, name: ann', metadata);

test('a typo', () =>
  expect(found(role('pod-reader') + bound('Role/pod-raeder'))).toEqual({
    marked: 'pod-raeder',
    message: 'The binding grants nothing: Role `pod-raeder` is not in the workspace. Did you mean Role `pod-reader`?',
    fix: 'Change to pod-reader',
  }));

test.each([
  ['a ClusterRole as a Role', clusterRole('reader') + bound('Role/reader'), 'Role', 'ClusterRole'],
  ['a built-in ClusterRole as a Role', bound('Role/view'), 'Role', 'ClusterRole'],
  ['a Role as a ClusterRole', role('reader') + bound('ClusterRole/reader'), 'ClusterRole', 'Role'],
  ['a typo of a built-in role', bound('ClusterRole/cluster-admn'), 'cluster-admn', 'cluster-admin'],
  ['a prefix', role('prod-reader') + bound('Role/reader'), 'reader', 'prod-reader'],
  [
    'a typo of a role in another folder',
    `${bound('Role/raeder')}#- other/a.yaml\n${role('reader')}`,
    'raeder',
    'reader',
  ],
])('%s', (_, text, marked, meant) => expect(found(text)).toMatchObject({ marked, fix: `Change to ${meant}` }));

test.each([
  [
    role('reader', undefined, 'namespace: shop') + bound('Role/reader', 'namespace: tools'),
    '`shop`, but a RoleBinding finds only those of its own, `tools`.',
  ],
  [
    bound('Role/extension-apiserver-authentication-reader', 'namespace: tools'),
    '`kube-system`, but a RoleBinding finds only',
  ],
  [
    role('reader') + clusterBinding('access', 'reader', 'kind: User, name: ann'),
    'but only a RoleBinding can grant a Role.',
  ],
])('a role that is out of reach has no single fix', (text, says) =>
  expect(found(text)).toMatchObject({ message: expect.stringContaining(says), fix: undefined }),
);

test('a role that is known to be absent', () =>
  expect(found(bound('Role/reader'), { exact: true }).message).toBe(
    'The binding grants nothing: Role `reader` does not exist.',
  ));

test('a role that this change renames is told once, though a workload loses it', () => {
  const rest = runningAs('bot') + binding('access', 'Role/reader', 'bot');
  const text = upgrade(role('reader') + rest, role('watcher') + rest);
  expect([found(text).message, found(text, { delivery: { prune: true } }).message]).toEqual([
    'The binding works only while the old role lingers: Role `reader` has left the files with this change. Did you mean Role `watcher`?',
    'The binding grants nothing: Role `reader` has left the files with this change. Did you mean Role `watcher`?',
  ]);
});

test.each([
  ['a role of the set', role('reader') + bound('Role/reader')],
  ['a built-in Role, from a set that may go to its namespace', bound('Role/extension-apiserver-authentication-reader')],
  ['a role from elsewhere', role('reader') + bound('ClusterRole/crossplane-view')],
  ['one that the workspace has', `${role('readers')}${bound('Role/reader')}#- other/a.yaml\n${role('reader')}`],
  [
    'one that moves to another folder',
    `${upgrade(role('reader') + bound('Role/reader'), bound('Role/reader'))}#- other/a.yaml\n${role('reader')}`,
  ],
  [
    'a namesake that has its own binding',
    role('reader') + bound('Role/reader') + clusterBinding('all', 'reader', 'kind: User, name: ann'),
  ],
  [
    'a longer name that is aggregated',
    clusterRole('shop-reader', undefined, 'labels: { rbac.authorization.k8s.io/aggregate-to-view: "true" }') +
      bound('ClusterRole/reader'),
  ],
])('silent for %s', (_, text) => expectSilence(text));

test('a cluster of which all is known has the built-in roles', () =>
  expectSilence(bound('ClusterRole/system:auth-delegator'), { exact: true }));
