import { expect, test } from 'vitest';
import { workload } from '../../support/manifests';
import { account, binding, clusterBinding, clusterRole, role, runningAs } from '../../support/rbac';
import { expectSilence, warningOf } from '../access/support';
import { upgrade } from '../fixture';

const found = (text: string, settings?: object) => warningOf('binding-subject-missing', text, settings);
const granted = (subjects: string | string[], name = 'reader') =>
  role('reader') + binding(name, 'Role/reader', subjects);
const everywhere = (subjects: string | string[]) =>
  clusterRole('reader') + clusterBinding('reader', 'reader', subjects);
const TOOLS = 'namespace: tools';

test('a typo', () =>
  expect(found(runningAs('sweeper') + granted('sweepre'))).toEqual({
    marked: 'sweepre',
    message:
      'Deployment `web` does not get Role `reader`: ServiceAccount `sweepre` is not in the workspace. Did you mean ServiceAccount `sweeper`?',
    fix: 'Bind ServiceAccount sweeper',
  }));

test('another namespace', () =>
  expect(found(runningAs('mirror', TOOLS) + everywhere('default/mirror'))).toEqual({
    marked: 'default',
    message:
      'Deployment `web` does not get ClusterRole `reader`: ServiceAccount `mirror` of namespace `default` is not in the workspace. Did you mean ServiceAccount `mirror` of namespace `tools`?',
    fix: 'Bind ServiceAccount tools/mirror',
  }));

test.each([
  ['a namespace that is left out', runningAs('bot', TOOLS) + granted('bot'), 'tools/bot'],
  ["Kustomize's prefix", runningAs('prod-bot') + granted('bot', 'prod-reader'), 'prod-bot'],
  ["Kustomize's suffix", runningAs('bot-v2') + granted('bot', 'reader-v2'), 'bot-v2'],
  [
    'a prefix and a namespace',
    runningAs('prod-bot', TOOLS) + everywhere('system/bot').replace(/(Binding\nmetadata: \{ name: )/, '$1prod-'),
    'tools/prod-bot',
  ],
  ["another release's name", runningAs('shop-bot') + granted('demo-bot', 'shop-reader'), 'shop-bot'],
  [
    "another release's name, in one binding of two",
    runningAs('shop-bot') + granted('demo-bot', 'shop-bot-reader') + binding('view', 'ClusterRole/view', 'shop-bot'),
    'shop-bot',
  ],
  ['a word for the kind', runningAs('bot') + granted('bot-sa'), 'bot'],
  ["the workload's name", runningAs('custom') + granted('web'), 'custom'],
  ['a user name', runningAs('bot', TOOLS) + granted('kind: User, name: "system:serviceaccount:tool:bot"'), 'tools/bot'],
  ['an account as a User', runningAs('bot') + granted('kind: User, name: bot'), 'bot'],
  [
    'an account as a Group',
    runningAs('bot') + granted('kind: Group, name: "system:serviceaccounts:default:bot"'),
    'bot',
  ],
  ['the wrong `default`', workload('web', { metadata: TOOLS }) + everywhere('default/default'), 'tools/default'],
  ['a typo of an account in another folder', `${granted('sweepre')}#- other/a.yaml\n${account('sweeper')}`, 'sweeper'],
  [
    'an account that this change renames',
    upgrade(runningAs('bot') + granted('bot'), runningAs('agent') + granted('bot')),
    'agent',
  ],
])('%s', (_, text, meant) => expect(found(text).fix).toBe(`Bind ServiceAccount ${meant}`));

test.each(['kind: Group, name: "system:serviceaccount:tools"', 'kind: User, name: "system:serviceaccounts:tools"'])(
  'a group of accounts as `%s`',
  (subject) => expect(found(granted(subject)).fix).toBe('Bind Group system:serviceaccounts:tools'),
);

test('two accounts fit equally, so there is no fix', () =>
  expect(
    found(account('bot', TOOLS) + account('bot', 'namespace: shop') + everywhere('default/bot')).fix,
  ).toBeUndefined());

test('pods that name no account are not offered the role', () =>
  expect(found(workload('web') + granted('web'))).toMatchObject({ marked: 'web', fix: undefined }));

test('an account that names no namespace goes to that of the set, once that is declared', () => {
  const text = runningAs('bot') + everywhere('tools/bot');
  expectSilence(text);
  expect(found(text, { delivery: { namespace: 'shop' } }).fix).toBe('Bind ServiceAccount shop/bot');
});

test.each([
  ['the right account', runningAs('bot') + granted('bot')],
  ['an account from elsewhere', runningAs('bot') + granted('monitoring/prometheus')],
  [
    'one that the workspace has',
    `${runningAs('bot', TOOLS)}${everywhere('shop/bot')}#- other/a.yaml\n${account('bot', 'namespace: shop')}`,
  ],
  [
    'one that pods of another set run as',
    `${runningAs('bots')}${granted('bot')}#- other/a.yaml\n${workload('job', { pod: 'serviceAccountName: bot' })}`,
  ],
  ['a namesake that has the role too', runningAs('bot', TOOLS) + everywhere(['tools/bot', 'shop/bot'])],
  [
    'a longer name that has its own binding',
    runningAs('prometheus-adapter') + granted('prometheus') + binding('own', 'ClusterRole/view', 'prometheus-adapter'),
  ],
  [
    'a second account that is made elsewhere',
    runningAs('shop') + granted('shop-worker', 'shop-worker') + binding('view', 'ClusterRole/view', 'shop'),
  ],
  ['a numbered sibling', runningAs('bot-1') + granted('bot-2')],
  ['`default` in another namespace', workload('web', { metadata: TOOLS }) + everywhere('kube-system/default')],
  ['a person', runningAs('bot') + granted(['bot', 'kind: User, name: bot', 'kind: User, name: ann'])],
  ['a group of accounts', granted('kind: Group, name: "system:serviceaccounts:tools"')],
  ['a placeholder', runningAs('bot', TOOLS) + granted('"${NAMESPACE}"/bot')],
])('silent for %s', (_, text) => expectSilence(text));

test('silent for an account that is absent, with nothing like it', () =>
  expectSilence(granted('later'), { exact: true }));

test('silent for what is declared to exist', () =>
  expectSilence(runningAs('sweeper') + granted('sweepers'), {
    existing: [{ kind: 'ServiceAccount', name: 'sweepers' }],
  }));
