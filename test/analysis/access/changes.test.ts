import { expect, test } from 'vitest';
import { permissionChangesIn } from '../../../src/analysis/access/changes';
import { account, binding, clusterBinding, clusterRole, READ_PODS, role, runningAs } from '../../support/rbac';
import { load, upgrade } from '../fixture';

const changesOf = (old: string, next: string, prune = true) =>
  JSON.parse(JSON.stringify(permissionChangesIn(load(upgrade(old, next), { delivery: { prune } }).simulation.current)));
const bound = runningAs('bot') + binding('reader', 'Role/reader', 'bot');
const onPods = (verb: string) => ({ verb, group: '', resource: 'pods', namespace: 'default' });
const bot = { kind: 'ServiceAccount', namespace: 'default', name: 'bot' };

test('a changed rule gives what is gained and lost, as plain data', () =>
  expect(changesOf(bound + role('reader'), bound + role('reader', READ_PODS.replace('list', 'delete')))).toEqual([
    {
      subject: bot,
      workloads: [expect.objectContaining({ kind: 'Deployment', name: 'web' })],
      gained: [onPods('delete')],
      lost: [onPods('list')],
      unknownRoles: [],
    },
  ]));

test('a workload that changes its account has a change of its own', () =>
  expect(
    changesOf(
      bound + role('reader'),
      account('bot') + runningAs('agent') + binding('reader', 'Role/reader', 'bot') + role('reader'),
    ),
  ).toMatchObject([{ subject: { name: 'agent' }, formerly: bot, gained: [], lost: [onPods('get'), onPods('list')] }]));

test('a role that is aggregated reaches the groups that have `view`', () => {
  const viewers = clusterBinding('viewers', 'view', 'kind: Group, name: staff');
  const part = clusterRole(
    'nodes',
    '{ apiGroups: [""], resources: [nodes], verbs: [get] }',
    'labels: { rbac.authorization.k8s.io/aggregate-to-view: "true" }',
  );
  expect(changesOf(viewers, viewers + part)).toMatchObject([
    { subject: { kind: 'Group', name: 'staff' }, gained: [{ verb: 'get', resource: 'nodes' }], lost: [] },
  ]);
});

test('a role with unknown rules is named', () =>
  expect(changesOf(runningAs('bot'), bound)).toMatchObject([
    { gained: [], unknownRoles: [{ kind: 'Role', name: 'reader' }] },
  ]));

test('a binding that is left behind takes nothing away', () =>
  expect(changesOf(bound + role('reader'), runningAs('bot'), false)).toEqual([]));
