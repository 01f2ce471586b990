import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Source } from '../../../../src/manifest';
import { isInstalled } from '../../../support/folder';
import { block } from '../../../support/manifests';
import { disk, repository, yaml } from '../flux/support';
import { application, applicationOf, FINALIZED, note, REPO } from './support';

const namesIn = (bodies) => bodies.map(({ metadata }) => metadata.name);
const sourced = (source, files) =>
  repository({ 'argo/shop.yaml': application('shop', { path: 'shop', ...source }), ...files });

test("a route that names another application's Service is marked, although an Application has that name", () => {
  const backend = { service: { name: 'till', port: { number: 80 } } };
  const repo = repository({
    'argo/all.yaml': application('shop', { path: 'shop' }) + application('till', { path: 'till' }),
    'shop/a.yaml': yaml(
      'networking.k8s.io/v1',
      'Ingress',
      'a',
      { spec: { defaultBackend: backend } },
      { namespace: 'shop' },
    ),
    'till/a.yaml': yaml(
      'v1',
      'Service',
      'till',
      { spec: { type: 'ExternalName', externalName: 'a.test' } },
      { namespace: 'till' },
    ),
  });
  expect(repo.marks()).toEqual(['backend-missing shop/a.yaml: name: till']);
});

describe('a directory', () => {
  const FILES = {
    'shop/a.yaml': note('a'),
    'shop/deep/b.yml': note('b'),
    'shop/deep/c.json': JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' } }),
    'shop/skipped.yaml': `# +argocd:skip-file-rendering\n${note('skipped')}`,
    'shop/settings.yaml': 'colour: blue\n',
  };

  test.each([
    [{}, ['a']],
    [{ recurse: true }, ['a', 'b', 'c']],
    [{ recurse: true, include: '{*.yml,*.json}' }, ['b', 'c']],
    [{ recurse: true, exclude: 'deep/*' }, ['a']],
  ])('with %j', (directory, names) => {
    expect(namesIn(sourced({ directory }, FILES).sent('shop'))).toEqual(names);
  });

  test('an include that matches nothing is marked', () => {
    expect(sourced({ directory: { include: 'deep/*' } }, FILES).marks()).toEqual([
      'path-missing argo/shop.yaml: include: deep/*',
    ]);
  });

  test('a kustomization that it would send as an object is an error', () => {
    const files = {
      ...FILES,
      'shop/deep/kustomization.yaml':
        'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [b.yml]\n',
    };
    expect(sourced({ directory: { recurse: true } }, files).marks()).toContain(
      'render-failed argo/shop.yaml: path: shop',
    );
  });

  test('Jsonnet and plugins are named as not played', () => {
    expect(sourced({}, { 'shop/main.jsonnet': '{}' }).unplayed()).toEqual([expect.stringContaining('Jsonnet')]);
    const files = { 'shop/kustomization.yaml': 'resources: [written-by-the-plugin.yaml]\n' };
    const { unplayed, marks } = sourced({ plugin: { name: 'own' } }, files);
    expect([unplayed(), marks()]).toEqual([[expect.stringContaining('A plugin renders it')], []]);
  });

  test.runIf(isInstalled('kustomize'))("a plugin's kustomization is played as its Application would send it", () => {
    const files = { 'shop/kustomization.yaml': 'resources: [a.yaml]\n', 'shop/a.yaml': note('a') };
    const { deployed, unplayed } = sourced({ plugin: { name: 'own' } }, files);
    expect(deployed('shop').simulation.current.objects).toMatchObject([{ metadata: { name: 'a', namespace: 'shop' } }]);
    expect(unplayed()).toEqual([expect.stringContaining('A plugin renders it')]);
  });

  test('a source has one type, but a block that sets nothing does not count', () => {
    const helm = { releaseName: 'a' };
    expect(sourced({ helm, directory: { recurse: true } }, FILES).marks()).toEqual([
      'render-failed argo/shop.yaml: directory:',
    ]);
    expect(sourced({ helm: {}, directory: { recurse: true } }, FILES).marks()).toEqual([]);
  });
});

describe('its repository and destination', () => {
  test.each([
    [{}, ['path-missing argo/shop.yaml: path: shop']],
    [{ targetRevision: 'v1.0.0' }, []],
    [{ repoURL: 'https://git.example.test/other.git' }, []],
  ])('a missing folder with %j', (source, marks) => {
    const repo = sourced(source, {});
    repo.commit();
    repo.git('remote', 'add', 'origin', REPO);
    expect(repo.marks()).toEqual(marks);
  });

  test('an Application that is commented out of its kustomization is not played', () => {
    const files = { 'argo/kustomization.yaml': 'resources: []\n# - shop.yaml\n' };
    const repo = sourced({}, files);
    repo.commit();
    repo.git('remote', 'add', 'origin', REPO);
    expect([repo.marks(), repo.unplayed()]).toEqual([[], [expect.stringContaining('commented out')]]);
  });

  test("a hydrator's dry source is played", () => {
    const sourceHydrator = {
      drySource: { repoURL: REPO, path: 'shop' },
      syncSource: { targetBranch: 'live', path: 'out' },
    };
    const repo = repository({
      'argo/shop.yaml': application('shop', undefined, { sourceHydrator }),
      'shop/a.yaml': note('a'),
    });
    expect(namesIn(repo.sent('shop'))).toEqual(['a']);
  });

  test.each([
    [{ name: 'in-cluster' }, 'argo'],
    [{ name: 'edge' }, 'argo → edge'],
    [{ server: 'https://edge.example.test:6443/' }, 'argo → edge.example.test:6443'],
  ])('%j is the cluster %s', (destination, label) => {
    const repo = repository({
      'argo/shop.yaml': application('shop', { path: 'shop' }, { destination }),
      'shop/a.yaml': note('a'),
    });
    expect(repo.deployed('shop').set.cluster.label).toBe(label);
  });
});

describe('several sources', () => {
  const FILES = {
    'base/a.yaml': note('a', { from: 'base' }) + note('b'),
    'extra/a.yaml': note('a', { from: 'extra' }),
  };
  const sentBy = (repo) => {
    const workspace = repo.open();
    const sets = workspace.sets().filter(({ deployer }) => deployer);
    return Object.fromEntries(
      sets.map((set) => [
        set.id.split('|').at(-1),
        namesIn(workspace.check(set).simulation.input.manifests.map(({ body }) => body)),
      ]),
    );
  };

  test('the last wins, and each keeps its name when they are reordered', () => {
    const repo = repository({
      ...FILES,
      'argo/shop.yaml': applicationOf('shop', [{ path: 'base' }, { path: 'extra' }]),
    });
    expect(sentBy(repo)).toEqual({ base: ['b'], extra: ['a'] });
    repo.commit();
    repo.write({ 'argo/shop.yaml': applicationOf('shop', [{ path: 'extra' }, { path: 'base' }]) });
    expect(sentBy(repo)).toEqual({ base: ['a', 'b'], extra: [] });
    expect(repo.checked().diagnostics).toEqual([]);
  });

  test('a second source beside the only one deletes nothing', () => {
    const repo = repository({
      ...FILES,
      'base/disk.yaml': disk(),
      'argo/shop.yaml': application('shop', { path: 'base' }),
    });
    repo.commit();
    repo.write({ 'argo/shop.yaml': applicationOf('shop', [{ path: 'base' }, { path: 'extra' }]) });
    expect(repo.checked().diagnostics).toEqual([]);
  });
});

describe('an app of apps', () => {
  test.each([
    [FINALIZED, true],
    [{}, false],
  ])('removing an Application with %j', (metadata, isDeleted) => {
    const repo = repository({
      'root.yaml': application('root', { path: 'apps' }),
      'apps/notes.yaml': application('notes', { path: 'notes' }),
      'apps/shop.yaml': application('shop', { path: 'shop' }, {}, metadata),
      'notes/a.yaml': note('a'),
      'shop/disk.yaml': disk(),
    });
    repo.commit();
    repo.write({ 'apps/shop.yaml': null, shop: null });
    expect(repo.marks().some((mark) => mark.startsWith('data-deleted'))).toBe(isDeleted);
  });
});

describe.runIf(isInstalled('kustomize'))('Kustomize', () => {
  const FILES = {
    'shop/kustomization.yaml':
      'resources: [../common/web.yaml]\ncommonAnnotations: { team: a }\nimages: [{ name: nginx, newName: mirror/web }]\n',
    'common/web.yaml': block.deployment('web'),
    'extra/kustomization.yaml': 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [a.yaml]\n',
    'extra/a.yaml': note('a'),
  };

  test('its options edit the kustomization', () => {
    const kustomize = {
      ...{ namePrefix: 'eu-', namespace: 'north', images: ['nginx=*:2'], replicas: [{ name: 'web', count: '5' }] },
      ...{ commonLabels: { release: '$ARGOCD_APP_NAME' }, labelWithoutSelector: true },
      ...{ components: ['../extra', '../absent'], ignoreMissingComponents: true },
    };
    const [config, deployment] = sourced({ kustomize }, FILES).sent('shop');
    expect(config.metadata.name).toBe('eu-a');
    expect(deployment).toMatchObject({
      metadata: { name: 'eu-web', namespace: 'north', labels: { release: 'shop' } },
      spec: { replicas: 5, template: { spec: { containers: [{ image: 'mirror/web:2' }] } } },
    });
    expect(deployment.spec.selector.matchLabels).toEqual({ app: 'web' });
  });

  test.each([
    [{ images: ['nginx:3'] }, 'set image nginx:3'],
    [
      { images: [`nginx=host:5000/web@sha256:${'a'.repeat(64)}`] },
      `set image nginx=host:5000/web@sha256:${'a'.repeat(64)}`,
    ],
    [{ commonLabels: { tier: 'a' } }, 'add label tier:a'],
    [
      { commonLabels: { tier: 'a' }, labelWithoutSelector: true, labelIncludeTemplates: true },
      'add label --without-selector --include-templates tier:a',
    ],
    [{ commonAnnotations: { team: 'b' }, forceCommonAnnotations: true }, 'add annotation --force team:b'],
  ])('%j builds what `kustomize edit` does', (kustomize, edit) => {
    const repo = sourced({ kustomize }, FILES);
    const sent = repo.sent('shop');
    const run = (line) =>
      execFileSync('kustomize', line.split(' '), { cwd: `${repo.root}/shop`, encoding: 'utf8', stdio: 'pipe' });
    run(`edit ${edit}`);
    const built = new Source('built', run('build --load-restrictor=LoadRestrictionsNone'));
    expect(sent).toEqual(built.manifests.map(({ body }) => body));
  });

  test.each([
    [{ replicas: [{ name: 'web', count: -1 }] }, /argo\/shop.yaml: count: -1/],
    [{ commonAnnotations: { team: 'b' } }, /render-failed argo\/shop.yaml: team: b/],
    [{ components: ['../extr'] }, /path-missing argo\/shop.yaml: - \.\.\/extr/],
  ])('%j is marked in the Application', (kustomize, mark) => {
    expect(sourced({ kustomize }, FILES).marks()).toEqual([expect.stringMatching(mark)]);
  });

  test('a file in the folder overrides them, and is marked', () => {
    const override = { 'shop/.argocd-source-shop.yaml': 'kustomize:\n  replicas:\n    - name: web\n      count: -2\n' };
    expect(sourced({}, { ...FILES, ...override }).marks()).toEqual([
      expect.stringContaining('.argocd-source-shop.yaml: count: -2'),
    ]);
  });
});

describe('what Argo CD refuses before it renders', () => {
  const FILES = { 'shop/a.yaml': note('a') };
  const sentTo = (destination) =>
    repository({ 'argo/shop.yaml': application('shop', { path: 'shop' }, { destination }), ...FILES });

  test.each(['/shop', '../shop'])('the path %s', (path) => {
    const repo = sourced({ path }, { ...FILES, 'argo/b.yaml': application('b', { path: 'argo/../shop' }) });
    expect(repo.marks()).toEqual([`path-missing argo/shop.yaml: path: ${path}`]);
  });

  test('a destination with both a name and a server', () =>
    expect(sentTo({ name: 'in-cluster', server: 'https://kubernetes.default.svc' }).marks()).toEqual([
      'render-failed argo/shop.yaml: name: in-cluster',
    ]));

  test('a destination is named without its credentials', () =>
    expect(sentTo({ server: 'https://me:hunter2@far.example.test/?token=hunter2' }).deployed('shop').set.label).toBe(
      'argo → far.example.test: Application shop',
    ));
});

test('a moved folder is suggested before an older one of the same name', () => {
  const repo = sourced({ path: 'apps/shop' }, { 'apps/shop/a.yaml': note('a'), 'secrets/shop/b.yaml': note('b') });
  repo.commit();
  execFileSync('git', ['mv', 'apps/shop', 'apps/store'], { cwd: repo.root });
  expect(repo.checked('.', 'git:HEAD').diagnostics).toMatchObject([{ fix: { title: 'Change to `apps/store`' } }]);
});

test('a folder whose manifests are all in subfolders needs `recurse`', () => {
  expect(sourced({}, { 'shop/deep/a.yaml': note('a') }).marks()).toEqual(['path-missing argo/shop.yaml: path: shop']);
  expect(sourced({}, { 'shop/docs/colours.yaml': 'sky: blue\n' }).marks()).toEqual([]);
});

test('a removed Application is told where its lines were', () => {
  const [first, last] = [application('a', { path: 'a' }), application('z', { path: 'z' })];
  const repo = repository({
    'root.yaml': application('root', { path: 'apps' }),
    'apps/all.yaml': first + application('shop', { path: 'shop' }, {}, FINALIZED) + last,
    ...{ 'a/a.yaml': note('a'), 'z/z.yaml': note('z'), 'shop/disk.yaml': disk() },
  });
  repo.commit();
  writeFileSync(`${repo.root}/apps/all.yaml`, first + last);
  expect(repo.marks('git:HEAD')).toEqual(['data-deleted apps/all.yaml: name: z']);
});
