import { describe, expect, test } from 'vitest';
import { cronJob, workload } from '../../support/manifests';
import { apply } from '../../support/play';
import { account, binding, clusterBinding, clusterRole, LEASES, READ_PODS, role, runningAs } from '../../support/rbac';
import { fleet, inShop, toldAfter } from '../../workspace/siblings/support';
import { expectSilence, warningOf } from '../access/support';
import { NEXT, snapshotAfter, upgrade } from '../fixture';

const PRUNING = { delivery: { prune: true } };
const found = (old: string, next: string, settings: object = PRUNING) =>
  warningOf('permissions-lost', upgrade(old, next), settings);
const grant = (subject = 'bot', rules = READ_PODS, name = 'reader') =>
  role(name, rules) + binding(name, `Role/${name}`, subject);
const election = (subject = 'bot') => grant(subject, LEASES, 'election');
const web = runningAs('bot');

test('the binding is pruned', () =>
  expect(found(web + grant(), web)).toEqual({
    marked: 'bot',
    message:
      'Deployment `web` loses `get` and `list` on `pods`: RoleBinding `reader` is deleted, as it has left the files.',
    fix: undefined,
  }));

test('the binding leaves the files, and lingers', () =>
  expect(found(web + grant(), web, {}).message).toBe(
    'Deployment `web` loses `get` and `list` on `pods` on a new cluster, or once the old object is deleted: RoleBinding `reader` has left the files.',
  ));

test('the workload moves to another account, and its bindings do not', () =>
  expect(found(web + grant() + election(), account('bot') + runningAs('agent') + grant() + election())).toEqual({
    marked: 'agent',
    message: expect.stringContaining(
      ', and more: the pods now run as ServiceAccount `agent`, while RoleBinding `reader` names `bot`.',
    ),
    fix: 'Bind ServiceAccount agent',
  }));

test.each([
  [
    'the binding is retargeted',
    web + grant(),
    web + account('other') + grant('other'),
    'RoleBinding `reader` no longer names ServiceAccount `bot`',
  ],
  [
    'the workload moves to `default`',
    web + grant(),
    account('bot') + workload('web', { pod: 'serviceAccountName: default' }) + grant(),
    'now run as ServiceAccount `default`',
  ],
  ['the role is emptied', web + grant(), web + grant('bot', ''), 'Role `reader` now allows nothing'],
  [
    'one binding of two goes',
    web + grant() + election(),
    web + grant() + role('election', LEASES),
    '`update` on `leases.coordination.k8s.io`',
  ],
  ['the greater role of two goes with its binding', web + grant() + election(), web + election(), 'on `pods`'],
  ['all goes, with a new image', web + grant(), runningAs('bot', undefined, NEXT), 'is deleted'],
  ['a built-in role goes', web + binding('view', 'ClusterRole/view', 'bot'), web, '`configmaps`'],
  [
    'an unknown role goes',
    web + binding('x', 'ClusterRole/theirs', 'bot'),
    web,
    'loses what ClusterRole `theirs` allows',
  ],
  ['a CronJob loses it', cronJob('night') + grant('default'), cronJob('night'), 'CronJob `night` loses'],
])('%s', (_, old, next, says) => expect(found(old, next).message).toContain(says));

test('an account that goes too is told once', () =>
  void warningOf('missing-object', upgrade(web + grant(), workload('web', { pod: 'serviceAccountName: bot' }))));

test('on a snapshot, the workload need not be in the files', () =>
  expect(warningOf('permissions-lost', grant('other'), snapshotAfter(apply(web + grant()))).marked).toBe('other'));

test.each([
  ['a rule is narrowed', web + grant(), web + grant('bot', READ_PODS.replace(', list', ''))],
  ['a rule is dropped', web + grant('bot', `${READ_PODS}, ${LEASES}`), web + grant()],
  ['role and binding are renamed', web + grant(), web + grant('bot', READ_PODS, 'watcher')],
  ['the account is renamed throughout', web + grant(), runningAs('agent') + grant('agent')],
  [
    'a broad role gives way to a narrow one',
    web + clusterBinding('all', 'cluster-admin', 'default/bot'),
    web + grant(),
  ],
  [
    'a broad role goes, and a narrow one stays',
    web + grant() + clusterBinding('all', 'cluster-admin', 'default/bot'),
    web + grant(),
  ],
  [
    'a grant is confined to a namespace',
    web + clusterRole('reader') + clusterBinding('all', 'reader', 'default/bot'),
    web + grant(),
  ],
  ['an unknown role takes its place', web + grant(), web + binding('x', 'ClusterRole/theirs', 'bot')],
  ['two roles are merged', web + grant() + election(), web + grant('bot', `${READ_PODS}, ${LEASES}`)],
  [
    'a new version needs less',
    web + grant() + election(),
    runningAs('bot', undefined, NEXT) + grant() + role('election', LEASES),
  ],
  [
    'another namespace is closed to it',
    web + grant() + binding('far', 'ClusterRole/view', 'default/bot', 'namespace: far'),
    web + grant(),
  ],
  ['the lesser role of two goes with its binding', web + grant() + election(), web + grant()],
  ['the workload goes too', web + grant(), account('bot')],
  ['it is scaled to zero', web + grant(), runningAs('bot', undefined, { spec: 'replicas: 0' })],
  [
    'it gives up its token',
    web + grant(),
    account('bot') + workload('web', { pod: 'serviceAccountName: bot, automountServiceAccountToken: false' }),
  ],
  [
    'it moves to an account from elsewhere',
    web + grant(),
    account('bot') + workload('web', { pod: 'serviceAccountName: terraformed' }) + grant(),
  ],
  [
    'a PodSecurityPolicy goes',
    web + grant('bot', '{ apiGroups: [policy], resources: [podsecuritypolicies], verbs: [use] }'),
    web,
  ],
])('silent when %s', (_, old, next) => {
  for (const settings of [PRUNING, {}]) expectSilence(upgrade(old, next), settings);
});

describe('across the sets of a cluster', () => {
  const [app, access] = [inShop(web), inShop(grant())];
  const warnings = (old: Record<string, string>, next: Record<string, string>) =>
    toldAfter(fleet(old), fleet({ ...old, ...next })).filter((finding) => !finding.includes('information'));

  test('one set takes the binding from the workload of another', () =>
    expect(warnings({ app, access }, { access: inShop(role('reader')) })).toEqual(['access warning permissions-lost']));

  test('one set takes the role from the binding of another', () =>
    expect(
      warnings(
        { app: app + inShop(binding('reader', 'Role/reader', 'bot')), roles: inShop(role('reader')) },
        { roles: inShop(role('other')) },
      ),
    ).toEqual(['roles warning permissions-lost']));

  test('a workload leaves the account that another set binds', () =>
    expect(warnings({ app, access }, { app: inShop(account('bot') + runningAs('agent')) })).toEqual([
      'app warning permissions-lost',
    ]));

  test('silent when the binding moves to another set', () =>
    expect(
      warnings(
        { app, access: access + inShop(account('spare')) },
        { app: app + access, access: inShop(account('spare')) },
      ),
    ).toEqual([]));

  test('silent when both sets rename the account', () =>
    expect(warnings({ app, access }, { app: inShop(runningAs('agent')), access: inShop(grant('agent')) })).toEqual([]));
});
