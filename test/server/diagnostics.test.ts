import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pod } from '../support/manifests';
import { commit, connect, eventually, folderOf, WATCHING, write } from './client';
import { front, MISSPELT, shop, SHOP } from './shop';

const SELECTS_NOTHING = [expect.stringMatching(/^warning: .*shpo$/)];

test('opening one file reports on its whole set, with the page of the rule and the other party', async () => {
  const client = await connect(folderOf(MISSPELT));
  client.open('deployment.yaml');
  await eventually(() => client.marks('service.yaml')).toEqual(SELECTS_NOTHING);
  const [{ code, source, codeDescription, relatedInformation }] = client.diagnostics('service.yaml');
  expect({ code, source }).toEqual({ code: 'service-selects-nothing', source: 'Drydock' });
  expect(existsSync(new URL(codeDescription.href))).toBe(true);
  expect(relatedInformation[0].location.uri).toBe(client.uri('deployment.yaml'));
});

test('a refusal comes and goes as one types, with no save', async () => {
  const client = await connect(folderOf(SHOP));
  client.open('deployment.yaml');
  client.type('deployment.yaml', '3', '-3');
  await eventually(() => client.marks('deployment.yaml')).toEqual(['error: -3']);
  client.type('deployment.yaml', '-3', '4');
  await eventually(() => client.marks('deployment.yaml')).toEqual([]);
});

test('a refusal is shown once, and goes when it is mended elsewhere in the file', async () => {
  const client = await connect(
    folderOf({ 'service.yaml': front().replace('- port: 80', '- port: 80\n    - { name: b, port: 81 }') }),
  );
  client.open('service.yaml');
  await client.settled('service.yaml');
  await eventually(() => client.marks('service.yaml')).toEqual([expect.stringMatching(/^error/)]);
  client.type('service.yaml', '\n    - { name: b, port: 81 }', '');
  await eventually(() => client.marks('service.yaml')).toEqual([]);
});

test('a consequence follows its text, and waits for the save', async () => {
  const client = await connect(folderOf(MISSPELT));
  client.open('service.yaml');
  await eventually(() => client.marks('service.yaml')).toEqual(SELECTS_NOTHING);
  client.type('service.yaml', 'spec:', '# A comment\nspec:');
  await eventually(() => client.diagnostics('service.yaml')[0].range.start.line).toBe(7);
  expect((await client.status('service.yaml')).state).toBe('stale');
  client.type('service.yaml', 'shpo', 'shop');
  client.save('service.yaml');
  await client.settled('service.yaml');
  await eventually(() => client.marks('service.yaml')).toEqual([]);
});

test("half-typed YAML, even saved, keeps the other files' results", async () => {
  const client = await connect(folderOf(MISSPELT));
  client.open('deployment.yaml');
  await eventually(() => client.marks('service.yaml')).toEqual(SELECTS_NOTHING);
  client.type('deployment.yaml', 'nginx:1', '"nginx:1');
  client.save('deployment.yaml');
  await eventually(() => client.diagnostics('deployment.yaml').map(({ code }) => code)).toEqual(['syntax']);
  await eventually(async () => (await client.status('service.yaml')).state).not.toBe('running');
  expect(client.marks('service.yaml')).toEqual(SELECTS_NOTHING);
});

test('of many saves in a row, the last wins', async () => {
  const client = await connect(folderOf(SHOP));
  client.open('service.yaml');
  for (let i = 0; i < 100; i++) {
    client.change(client.uri('service.yaml'), [{ text: front(i % 2 ? 'shpo' : 'shop') }]);
    client.save('service.yaml');
  }
  await client.settled('service.yaml');
  await eventually(() => client.marks('service.yaml')).toEqual(SELECTS_NOTHING);
});

test('other YAML, templates and patches get no diagnostic at any time', async () => {
  const files = {
    'compose.yaml': 'services:\n  web: [\n',
    'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0\n',
    'chart/templates/service.yaml': front().replace('80', '{{ .Values.port }}'),
    'overlay/kustomization.yaml': 'resources: [shop.yaml]\npatches:\n  - path: patch.yaml\n',
    'overlay/shop.yaml': shop(),
    'overlay/patch.yaml': 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: shop\nspec:\n  replicas: 2\n',
  };
  const client = await connect(folderOf(files), { options: { trusted: false } });
  const quiet = ['compose.yaml', 'chart/templates/service.yaml', 'overlay/patch.yaml'];
  for (const path of quiet) client.open(path);
  client.type('overlay/patch.yaml', '2', '5');
  client.save('overlay/patch.yaml');
  await client.settled('overlay/patch.yaml');
  const marked = client.history.filter(({ diagnostics }) => diagnostics.length > 0).map(({ uri }) => uri);
  expect(quiet.filter((path) => marked.includes(client.uri(path)))).toEqual([]);
});

test.each([
  ['with no workspace folder', () => null],
  ['outside its workspace folder', () => [folderOf({})]],
])('a file %s is simulated with those beside it', async (_name, folders) => {
  const client = await connect(folderOf(MISSPELT), { folders: folders() });
  client.open('service.yaml');
  await eventually(() => client.marks('service.yaml')).toEqual(SELECTS_NOTHING);
});

test('an untitled buffer is simulated as it is typed, and forgotten when closed', async () => {
  const client = await connect(folderOf({}));
  const path = 'untitled:Untitled-1';
  client.open(path, '');
  client.change(path, [{ text: `${shop()}---\n${front('shpo')}` }]);
  await eventually(() => client.marks(path)).toEqual(SELECTS_NOTHING);
  client.close(path);
  await eventually(() => client.diagnostics(path)).toEqual([]);
});

test('a watching client gets new results when files are changed and deleted', async () => {
  const folder = folderOf(SHOP);
  const client = await connect(folder, { capabilities: WATCHING });
  const changed = (type) =>
    client.connection.sendNotification('workspace/didChangeWatchedFiles', {
      changes: [{ uri: client.uri('service.yaml'), type }],
    });
  client.open('deployment.yaml');
  await client.settled('deployment.yaml');
  write(folder, 'service.yaml', front('shpo'));
  changed(2);
  await eventually(() => client.marks('service.yaml')).toEqual(SELECTS_NOTHING);
  rmSync(join(folder, 'service.yaml'));
  changed(3);
  await eventually(() => client.diagnostics('service.yaml')).toEqual([]);
});

test('a client that does not watch gets them at the next save', async () => {
  const folder = folderOf(SHOP);
  const client = await connect(folder);
  client.open('deployment.yaml');
  await client.settled('deployment.yaml');
  write(folder, 'new.yaml', front('shpo').replace('front', 'back'));
  client.save('deployment.yaml');
  await eventually(() => client.marks('new.yaml')).toEqual(SELECTS_NOTHING);
});

test('a changed selector is refused against git HEAD, until the baseline is switched or moves', async () => {
  const folder = folderOf({ 'deployment.yaml': shop() });
  commit(folder);
  const client = await connect(folder, { answers: ['empty'] });
  const errors = () => client.diagnostics('deployment.yaml').filter(({ severity }) => severity <= 2);
  client.open('deployment.yaml');
  client.change(client.uri('deployment.yaml'), [{ text: shop('store') }]);
  client.save('deployment.yaml');
  await eventually(errors).toEqual([expect.objectContaining({ message: expect.stringMatching(/selector/) })]);

  await client.execute('drydock.switchBaseline', client.uri('deployment.yaml'));
  await eventually(errors).toEqual([]);
  await client.execute('drydock.switchBaseline', client.uri('deployment.yaml'), 'git:HEAD');
  await eventually(errors).toHaveLength(1);

  await client.execute('drydock.switchBaseline', client.uri('deployment.yaml'), 'git:--all');
  expect(client.messages.at(-1)).toMatch(/^git:--all is not/);

  commit(folder);
  client.save('deployment.yaml');
  await eventually(errors).toEqual([]);
});

test('a bad setting is a diagnostic in .drydockrc', async () => {
  const client = await connect(folderOf({ ...SHOP, '.drydockrc': 'baselin: empty\n' }));
  client.open('.drydockrc');
  await eventually(() => client.marks('.drydockrc')).toEqual([expect.stringMatching(/baselin$/)]);
});

test('an open file that a checkout replaces is simulated again, with no save', async () => {
  const folder = folderOf(SHOP);
  const client = await connect(folder, { capabilities: WATCHING });
  client.open('service.yaml');
  await client.settled('service.yaml');
  write(folder, 'service.yaml', front('shpo'));
  client.type('service.yaml', 'shop', 'shpo');
  await eventually(() => client.marks('service.yaml')).toEqual(SELECTS_NOTHING);
});

test('a commit in a repository above the workspace counts from the next save', async () => {
  const folder = folderOf({ 'k8s/deployment.yaml': shop() });
  commit(folder);
  write(folder, 'k8s/deployment.yaml', shop('store'));
  const client = await connect(folder, { capabilities: WATCHING, folders: [join(folder, 'k8s')] });
  client.open('k8s/deployment.yaml');
  await eventually(() => client.marks('k8s/deployment.yaml')).toEqual(['warning: store']);
  commit(folder);
  client.save('k8s/deployment.yaml');
  await eventually(() => client.marks('k8s/deployment.yaml')).toEqual([]);
});

test('each of several workspace folders has its own sets, until their last file is closed', async () => {
  const folder = folderOf({
    'a/shop.yaml': shop(),
    'a/front.yaml': front('shpo'),
    'b/shop.yaml': shop('shop', -1),
  });
  const client = await connect(folder, { folders: [join(folder, 'a'), join(folder, 'b')] });
  client.open('a/shop.yaml');
  client.open('b/shop.yaml');
  await eventually(() => client.marks('a/front.yaml')).toEqual(SELECTS_NOTHING);
  await eventually(() => client.marks('b/shop.yaml')).toEqual(['error: -1']);
  client.close('a/shop.yaml');
  await eventually(() => client.marks('a/front.yaml')).toEqual([]);
  expect(client.marks('b/shop.yaml')).toEqual(['error: -1']);
});

test('the version of Kubernetes can be switched, for runs and for keystrokes', async () => {
  const text = (name: string) => pod(name, 'a: b', { pod: 'hostUsers: false' });
  const client = await connect(folderOf({ 'pod.yaml': text('a') }), { answers: ['1.32'] });
  const rules = () => client.diagnostics('pod.yaml').map(({ code }) => code);
  client.open('pod.yaml');
  await client.execute('drydock.switchKubernetesVersion', client.uri('pod.yaml'));
  await eventually(rules).toEqual(['dropped-field']);
  client.change(client.uri('pod.yaml'), [{ text: text('a') + text('b') }]);
  await eventually(rules).toEqual(['dropped-field', 'dropped-field']);

  await client.execute('drydock.switchKubernetesVersion', client.uri('pod.yaml'), '1.12');
  expect(client.messages.at(-1)).toMatch(/^1\.12 is not a version/);
  await client.execute('drydock.switchKubernetesVersion', client.uri('pod.yaml'), '');
  await eventually(rules).toEqual([]);
});
