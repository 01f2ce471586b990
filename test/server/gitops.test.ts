import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isInstalled } from '../support/folder';
import { CHART, disk, kustomization, release, source, web } from '../workspace/gitops/flux/support';
import { commit, connect, eventually, example, folderOf, git, WATCHING, write } from './client';

const APPS = 'clusters/production/apps.yaml';
const SYNC = 'clusters/prod/sync.yaml';

async function opened(folder: string, path: string, options?) {
  const client = await connect(folder, options);
  client.open(path);
  await client.settled(path);
  return {
    ...client,
    subject: async (file = path) => (await client.status(file)).subject,
    lenses: async () => (await client.ask('codeLens', path)).map(({ command }) => command.title),
    preview: async () => {
      const request = { type: 'open', uri: client.uri(path), whatIf: { images: [], moves: [] } };
      return (await client.connection.sendRequest('drydock/preview', request)).result;
    },
  };
}

test("a deployer's file says what it deploys, and its paths and references are links", async () => {
  const client = await opened(example('flux'), APPS);
  expect(await client.subject()).toMatchObject({
    set: { label: 'production: Kustomization flux-system/library', cluster: 'production' },
    details: expect.arrayContaining([
      'Flux deploys it to production through Kustomization flux-system/library.',
      'It prunes what leaves the files.',
    ]),
  });
  expect(await client.lenses()).toEqual(['deploys 2 objects to production']);
  expect(await client.preview()).toMatchObject({ labels: { set: 'production: Kustomization flux-system/library' } });

  const [infrastructure, catalogue] = ['clusters/production/infrastructure.yaml', 'apps/library/catalogue.yaml'];
  expect(await client.ask('documentLink', APPS)).toEqual([
    { range: client.find(APPS, './apps/library'), target: client.uri(catalogue) },
  ]);
  const [definition] = await client.askAt('definition', APPS, 'infrastructure');
  expect(definition.uri).toBe(client.uri(infrastructure));
  client.open(infrastructure);
  expect(await client.ask('references', infrastructure, { position: definition.range.start })).toEqual([
    { uri: client.uri(APPS), range: client.find(APPS, 'infrastructure') },
  ]);

  client.type(APPS, 'infrastructure', 'infrastucture');
  client.save(APPS);
  await eventually(() => client.marks(APPS)).toEqual(['warning: infrastucture']);
  expect(await client.lenses()).toEqual(['deploys 2 objects to production · names what is not there']);
  client.apply((await client.actions(APPS, 'infrastucture'))[0].edit);
  client.save(APPS);
  await eventually(() => client.marks(APPS)).toEqual([]);
});

test('under Flux, an annotation may be a number, and a label that is no string costs the others', async () => {
  const settings = `apiVersion: v1
kind: ConfigMap
metadata: { name: a, namespace: shop, annotations: { port: 9090 }, labels: { backup: true } }
`;
  const client = await opened(folderOf({ [SYNC]: kustomization('app'), 'app/a.yaml': settings }), 'app/a.yaml');
  await eventually(() => client.marks('app/a.yaml')).toEqual(['warning: true']);
  client.type('app/a.yaml', '9090', '9091');
  await eventually(() => client.marks('app/a.yaml')).toEqual(['warning: true']);
  client.apply((await client.actions('app/a.yaml', 'true'))[0].edit);
  client.save('app/a.yaml');
  await eventually(() => client.marks('app/a.yaml')).toEqual([]);
});

test('the cluster of the file that was opened last is the active one', async () => {
  const client = await opened(example('flux'), 'apps/library/catalogue.yaml');
  expect((await client.subject()).set.cluster).toBe('production');
  client.open('clusters/staging/infrastructure.yaml');
  await eventually(async () => (await client.subject()).set.cluster).toBe('staging');
});

test('each lens of a file with several deployers leads to its own set, or says why there is none', async () => {
  const remote = kustomization('tenant', { sourceRef: { kind: 'GitRepository', name: 'tenant' } });
  const sync = [kustomization('web'), kustomization('db', { suspend: true }), kustomization('gone'), remote, disk()];
  const client = await opened(folderOf({ [SYNC]: sync.join(''), 'web/a.yaml': web(), 'db/a.yaml': web('db') }), SYNC);
  const lenses = await client.ask('codeLens', SYNC);
  expect(lenses.map(({ command }) => command.title)).toEqual([
    'deploys 1 object to prod',
    'suspended, or it would deploy 1 object to prod',
    'deploys nothing (path-missing)',
    expect.stringMatching(/^not played: its source, GitRepository tenant, /),
    expect.stringMatching(/Pending|Bound/),
  ]);
  await client.execute('drydock.switchApplySet', client.uri(SYNC), lenses[1].command.arguments[2]);
  expect((await client.preview()).labels.set).toBe('prod: Kustomization flux-system/db');
  expect(await client.lenses()).toHaveLength(5);
});

test('a client that has only buttons is asked for the cluster first', async () => {
  const sync = Array.from({ length: 6 }, (_, i) => kustomization(`web-${i}`, { path: './web' })).join('');
  const folder = folderOf({ [SYNC]: sync, 'clusters/staging/sync.yaml': sync, 'web/a.yaml': web() });
  const client = await opened(folder, 'web/a.yaml', {
    answers: ['staging', 'staging: Kustomization flux-system/web-4'],
  });
  await client.execute('drydock.switchApplySet', client.uri('web/a.yaml'));
  expect((await client.subject()).set.label).toBe('staging: Kustomization flux-system/web-4');
});

test('a removed set is offered, and its preview shows what is deleted', async () => {
  const kept = kustomization('web') + kustomization('shop');
  const files = { 'web/a.yaml': web(), 'shop/a.yaml': web('shop'), 'db/a.yaml': disk() };
  const folder = folderOf({ ...files, [SYNC]: kept + kustomization('db') });
  commit(folder);
  write(folder, SYNC, kept);
  const client = await opened(folder, SYNC, { answers: ['prod: Kustomization flux-system/db (removed)'] });
  expect(client.diagnostics(SYNC).map(({ code }) => code)).toContain('data-deleted');
  await client.execute('drydock.switchApplySet', client.uri(SYNC));
  expect((await client.subject()).details.join(' ')).toMatch(/^Flux deployed it to prod .* has left the files/);
  expect(JSON.stringify((await client.preview()).summary.verdict)).toMatch(/deleted.*books|books.*deleted/);
});

test('a rename is marked where the old name is used, although that file is not open', async () => {
  const folder = folderOf({
    [SYNC]: kustomization('db') + kustomization('apps'),
    'apps/web.yaml': kustomization('web', { dependsOn: [{ name: 'db' }] }),
    'web/a.yaml': web(),
    'db/a.yaml': web('db'),
  });
  commit(folder);
  write(folder, SYNC, kustomization('database', { path: './db' }) + kustomization('apps'));
  expect((await opened(folder, 'db/a.yaml')).marks('apps/web.yaml')).toEqual(['error: db']);
});

test('a source, a `.sourceignore` and a git remote take effect without a restart', async () => {
  const sync = kustomization('web', { sourceRef: { kind: 'GitRepository', name: 'shop' } });
  const repository = (branch) =>
    source('GitRepository', 'shop', { url: 'https://git.example.com/shop', ref: { branch } });
  const files = { 'web/a.yaml': web(), 'web/b.yaml': web('b'), 'clusters/prod/source.yaml': repository('main') };
  const folder = folderOf({ ...files, [SYNC]: sync });
  commit(folder);
  git(folder, 'remote', 'add', 'origin', 'https://git.example.com/other');
  const client = await opened(folder, SYNC, { capabilities: WATCHING });
  const says = (text) => eventually(client.lenses).toEqual([expect.stringContaining(text)]);
  await says('another repository');
  git(folder, 'remote', 'set-url', 'origin', 'git@git.example.com:shop.git');
  await says('deploys 2 objects');
  write(folder, '.sourceignore', 'b.yaml\n');
  client.report(1, '.sourceignore');
  await says('deploys 1 object');
  write(folder, 'clusters/prod/source.yaml', repository('release'));
  client.report(2, 'clusters/prod/source.yaml');
  await says('pinned to release');
});

test('a half typed deployer raises nothing in other files, also once it is opened anew', async () => {
  const folder = example('flux');
  commit(folder);
  const catalogue = 'apps/library/catalogue.yaml';
  const client = await opened(folder, APPS);
  client.open(catalogue);
  client.type(APPS, 'prune: true', 'prune: [');
  // As in an editor, the server has the edit before the disk does. Otherwise it may read the file while that is empty.
  await eventually(() => client.diagnostics(APPS).map(({ code }) => code)).toEqual(['syntax']);
  client.save(APPS);
  await eventually(async () => (await client.status(catalogue)).state).not.toBe('running');
  expect(client.diagnostics(APPS).map(({ code }) => code)).toEqual(['syntax']);
  client.close(APPS);
  await client.settled(catalogue);
  client.open(APPS, readFileSync(join(folder, APPS), 'utf8'));
  await client.settled(catalogue);
  const raised = client.history.flatMap(({ uri, diagnostics }) => diagnostics.map(({ code }) => `${code} ${uri}`));
  expect([...new Set(raised)]).toEqual([`syntax ${client.uri(APPS)}`]);
});

describe.runIf(isInstalled('helm'))('inline values', () => {
  const [RELEASE, TEMPLATE] = ['web/release.yaml', 'chart/templates/web.yaml'];
  const application = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web, namespace: argocd }
spec:
  project: default
  destination: { server: https://kubernetes.default.svc, namespace: shop }
  source:
    repoURL: https://git.example.com/shop
    path: chart
    helm:
      values: |
        replicas: two
`;
  const FLUX = { ...CHART, [SYNC]: kustomization('web'), [RELEASE]: release('web', { values: { replicas: 'two' } }) };

  test.each([
    ['the HelmRelease', RELEASE, FLUX],
    ['the template', TEMPLATE, FLUX],
    ['the Application', RELEASE, { ...CHART, [RELEASE]: application }],
  ])('a wrong one is marked on its line while only %s is open', async (_, path, files) => {
    const client = await opened(folderOf(files), path);
    expect(client.marks(RELEASE)).toEqual(['error: two']);
  });

  test.runIf(isInstalled('kustomize'))('one in a patch is marked while only that is open', async () => {
    const files = {
      'web/kustomization.yaml': 'resources: [release.yaml]\npatches: [{ path: values.yaml }]\n',
      'web/values.yaml': FLUX[RELEASE],
      [RELEASE]: release('web'),
    };
    const client = await opened(folderOf({ ...FLUX, ...files }), 'web/values.yaml');
    expect(client.marks('web/values.yaml')).toEqual(['error: two']);
  });

  test('a key says what it sets, and links to the template and back', async () => {
    const client = await opened(folderOf({ ...FLUX, [RELEASE]: release('web', { values: { replicas: 2 } }) }), RELEASE);
    expect(await client.hover(RELEASE, 'replicas')).toMatch(/Deployment `web`: `spec.replicas`/);
    expect(await client.askAt('definition', RELEASE, 'replicas')).toMatchObject([{ uri: client.uri(TEMPLATE) }]);
    client.open(TEMPLATE);
    const [winner] = await client.askAt('definition', TEMPLATE, 'replicas');
    expect(winner).toEqual({ uri: client.uri(RELEASE), range: client.find(RELEASE, 'replicas') });
  });
});
