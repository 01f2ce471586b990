import { expect, test } from 'vitest';
import { lensesOf, linksOf } from '../../../src/analysis';
import { formatPath } from '../../../src/base';
import { workload } from '../../support/manifests';
import { account, binding, clusterBinding, clusterRole, LEASES, READ_PODS, role, runningAs } from '../../support/rbac';
import { load } from '../fixture';
import { hover } from './support';

const web = workload('web', { pod: 'serviceAccountName: bot' });
const reader =
  role('reader', `${READ_PODS}, { apiGroups: [""], resources: [secrets], resourceNames: [db], verbs: [get] }`) +
  binding('read', 'Role/reader', 'bot');

test('an account says what it may do, and by which binding', () =>
  expect(
    hover(
      web +
        reader +
        clusterBinding('all', 'cluster-admin', 'kind: Group, name: "system:serviceaccounts"') +
        account('bot'),
      'metadata.name',
      { exact: true },
    ),
  ).toBe(
    [
      '**ServiceAccount `bot` of namespace `default` · 2 bindings**',
      'Used by Deployment `web`.',
      '**In namespace `default`**, RoleBinding `read` grants Role `reader`:',
      '- `get` and `list` on `pods`\n- `get` on `secrets` named `db`',
      '**Across the cluster**, ClusterRoleBinding `all` grants ClusterRole `cluster-admin` to the group `system:serviceaccounts`:',
      '- every verb on every resource and every URL',
    ].join('\n\n'),
  ));

test('it says what is unknown, and what comes from elsewhere', () => {
  const text = hover(`${account('bot')}#- other/a.yaml\n${binding('far', 'Role/theirs', 'bot')}`, 'kind');
  expect(text).toContain('RoleBinding `far` (elsewhere in the workspace) grants Role `theirs`');
  expect(text).toContain('Role `theirs` is not in the workspace, so its rules are unknown.');
  expect(text).toContain('The cluster may have bindings that are not in the workspace.');
});

test('a workload that mounts no token is named', () =>
  expect(
    hover(
      workload('web', { pod: 'serviceAccountName: bot, automountServiceAccountToken: false' }) + account('bot'),
      'kind',
    ),
  ).toContain('No token is mounted for Deployment `web`.'));

test('a binding shows the rules of its role, and the roles that it gathers', () => {
  const part = clusterRole('leases', LEASES, 'labels: { rbac.authorization.k8s.io/aggregate-to-view: "true" }');
  const text = hover(part + binding('view', 'ClusterRole/view', 'bot'), 'roleRef.name');
  expect(text).toMatch(/^\*\*ClusterRole `view`\*\* \(built in\) · granted in namespace `default`/);
  expect(text).toContain('- `update` on `leases.coordination.k8s.io`');
  expect(text).toContain('It gathers the rules of ClusterRole `leases`.');
});

test('the lens of an account names its roles', () => {
  const lenses = lensesOf(load(runningAs('bot') + reader + account('idle')).simulation, 'main.yaml');
  expect(lenses.filter(({ ref }) => ref.kind === 'ServiceAccount').map(({ text }) => text)).toEqual([
    'bound to Role reader, used by 1 workload',
    'no binding found',
  ]);
});

test('a binding leads to its role and its accounts', () =>
  expect(
    linksOf(load(account('bot') + reader).simulation).map(
      ({ from, to }) => `${formatPath(from.path)} → ${to[0].document}`,
    ),
  ).toEqual(['roleRef.name → 1', 'subjects[0].name → 0']));
