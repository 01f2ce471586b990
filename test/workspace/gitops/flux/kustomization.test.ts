import { describe, expect, test } from 'vitest';
import { isInstalled } from '../../../support/folder';
import { disk, kustomization, repository, settings, source, web, yaml } from './support';

const names = (objects) => objects.map(({ metadata }) => metadata.name);

describe('a folder without a kustomization', () => {
  test('is played as Flux applies it, and not also by itself', () => {
    const { played, deployed } = repository({ 'sync/a.yaml': kustomization('app'), 'app/a/web.yaml': web() });
    expect(played()).toEqual(['Kustomization app', 'sync']);
    expect(deployed('app').simulation.input.delivery).toMatchObject({ tool: 'flux', prune: true });
  });

  test('cannot be built with other YAML in it', () => {
    const files = { 'sync/a.yaml': kustomization('app'), 'app/web.yaml': web(), 'app/values.yaml': 'replicas: 2\n' };
    expect(repository(files).marks()).toEqual(['render-failed app/values.yaml: replicas: 2']);
    expect(repository({ ...files, '.sourceignore': 'values.yaml\n' }).marks()).toEqual([]);
  });

  test('holds only what the source lets in', () => {
    const own = source('GitRepository', 'flux-system', {
      url: 'https://example.com/a',
      ignore: '/*\n!/app\n/app/old\n!/app/old/b.yaml\n',
    });
    const { sent } = repository({
      'sync/a.yaml': own + kustomization('app'),
      ...Object.fromEntries(
        ['app/a', 'app/old/b', 'app/old/c', 'app/local'].map((path) => [`${path}.yaml`, web(path.split('/').at(-1))]),
      ),
      '.gitignore': 'local.yaml\n',
    });
    expect(names(sent('app'))).toEqual(['a', 'b']);
  });
});

test('a server-side apply tells each unknown field, under the rule that kubectl would', () => {
  const typos = `${web()}  pasued: false\n  minReadySecond: 1\n`;
  expect(
    repository({ 'sync/a.yaml': kustomization('app'), 'app/web.yaml': typos })
      .marks()
      .sort(),
  ).toEqual(['unknown-field app/web.yaml: minReadySecond: 1', 'unknown-field app/web.yaml: pasued: false']);
});

describe('variables', () => {
  const postBuild = (...substituteFrom) => ({ postBuild: { substituteFrom } });

  test('come from a ConfigMap that a later Kustomization deploys', () => {
    const { sent } = repository({
      'sync/a.yaml': kustomization('app', postBuild({ kind: 'ConfigMap', name: 'vars' })) + kustomization('vars'),
      'vars/a.yaml': settings('vars', { COUNT: '4' }),
      'app/web.yaml': web('web', '${COUNT}'),
    });
    expect(sent('app')[0].spec.replicas).toBe(4);
  });

  test("never carry a Secret's value into another object", () => {
    const { sent, marks } = repository({
      'sync/a.yaml':
        kustomization('app', postBuild({ kind: 'Secret', name: 'vars' })) +
        settings('vars', { KEY: 'hunter2' }, 'Secret'),
      'app/a.yaml': settings('config', { key: '${KEY}' }),
    });
    expect(JSON.stringify(sent('app'))).not.toContain('hunter2');
    expect(marks()).toEqual([]);
  });

  test('lose their quotes, so a number is refused where text is wanted', () => {
    const { marks, checked } = repository({
      'sync/a.yaml': kustomization('app', { postBuild: { substitute: { PORT: '80' } } }),
      'app/a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: shop}\ndata:\n  port: "${PORT}"\n',
    });
    expect(marks()).toEqual(['wrong-type app/a.yaml: port: "${PORT}"']);
    expect(checked().diagnostics).toMatchObject([
      { message: expect.stringContaining('drops the quotes'), fix: undefined },
    ]);
  });
});

describe.runIf(isInstalled('kustomize'))('a finding in what the Kustomization adds', () => {
  const patched = (patch, target = { kind: 'Deployment' }) =>
    repository({
      'sync/a.yaml': kustomization('app', { patches: [{ patch, target }] }),
      'app/web.yaml': web(),
    }).marks();

  test('is on the line of its patch', () =>
    expect(patched('- op: replace\n  path: /spec/replicas\n  value: -1\n')).toEqual([
      'invalid-field sync/a.yaml: value: -1',
    ]));

  test('is on the target that selects nothing', () =>
    expect(patched('- op: remove\n  path: /spec/replicas\n', { kind: 'Deployment', name: 'wbe' })).toEqual([
      'patch-selects-nothing sync/a.yaml: name: wbe',
    ]));

  test("leaves one in the folder's own kustomization on its line", () => {
    const { marks } = repository({
      'sync/a.yaml': kustomization('app', { targetNamespace: 'shop' }),
      'app/kustomization.yaml': '# The shop\n\nresources:\n  - web.yaml\n  - gone.yaml\n',
      'app/web.yaml': web(),
    });
    expect(marks()).toEqual(['render-failed app/kustomization.yaml: - gone.yaml']);
  });
});

describe('an ArtifactGenerator', () => {
  const generated = (copy, path) => ({
    'sync/a.yaml':
      kustomization('app', { path, sourceRef: { kind: 'ExternalArtifact', name: 'apps' } }) +
      yaml('source.extensions.fluxcd.io/v1beta1', 'ArtifactGenerator', 'all', {
        spec: {
          sources: [{ alias: 'repo', kind: 'GitRepository', name: 'flux-system' }],
          artifacts: [{ name: 'apps', copy }],
        },
      }),
    'apps/a.yaml': web('a'),
    'apps/deep/b.yaml': web('b'),
  });

  const generator = (kind, ...folders) =>
    yaml('source.extensions.fluxcd.io/v1beta1', 'ArtifactGenerator', 'all', {
      spec: {
        sources: [{ alias: 'repo', kind, name: 'flux-system' }],
        artifacts: folders.map((name) => ({ name, copy: [{ from: `@repo/${name}/**`, to: '@artifact/' }] })),
      },
    });

  test.each([
    ['GitRepository', ['gone'], 1],
    ['OCIRepository', ['a', 'b', 'gone'], 1],
    ['OCIRepository', ['a', 'gone', 'lost'], 0],
  ])('of a %s is marked for a lost folder that nothing uses: %j', (kind, folders, count) => {
    const files = {
      'sync/a.yaml': kustomization('a') + generator(kind, ...folders),
      'a/a.yaml': web('a'),
      'b/b.yaml': web('b'),
    };
    expect(repository(files).marks()).toEqual(Array(count).fill(expect.stringMatching(/^path-missing .*gone/)));
  });

  test('cannot be deployed after a user of its artifact', () => {
    const user = kustomization('a', { path: './', sourceRef: { kind: 'ExternalArtifact', name: 'a' } });
    const files = {
      'sync/a.yaml': user + kustomization('makers', { dependsOn: [{ name: 'a' }] }),
      'makers/all.yaml': generator('GitRepository', 'a'),
      'a/a.yaml': web('a'),
    };
    expect(repository(files).marks()).toEqual(['dependency-cycle sync/a.yaml: - name: a']);
  });

  test('that fails does not leave its other files to kubectl', () => {
    const copy = ['gone', 'apps'].map((folder) => ({ from: `@repo/${folder}/**`, to: '@artifact/' }));
    const { played, marks } = repository(generated(copy, './'));
    expect(played()).toEqual(['sync']);
    expect(marks()).toEqual([expect.stringMatching(/^path-missing .*gone/)]);
  });

  test.each([
    [{ from: '@repo/apps/**', to: '@artifact/x/' }, './x/deep', ['b']],
    [{ from: '@repo/apps/', to: '@artifact/x/' }, './x/apps', ['a', 'b']],
    [{ from: '@repo/apps/*.yaml', to: '@artifact/' }, './apps', ['a']],
    [{ from: '@repo/apps/deep/b.yaml', to: '@artifact/x/c.yaml' }, './x', ['b']],
    [{ from: '@repo/apps/**', to: '@artifact/', exclude: ['b.*'] }, './', ['a']],
  ])('copies %j', (copy, path, expected) =>
    expect(names(repository(generated([copy], path)).sent('app'))).toEqual(expected),
  );

  test('leads a finding back to the original', () => {
    const files = { ...generated([{ from: '@repo/apps/**', to: '@artifact/' }], './'), 'apps/a.yaml': web('a', -1) };
    expect(repository(files).marks()).toEqual(['invalid-field apps/a.yaml: replicas: -1']);
  });

  test('fails on a glob that fits nothing', () =>
    expect(repository(generated([{ from: '@repo/app/**', to: '@artifact/' }], './')).marks()).toEqual([
      'path-missing sync/a.yaml: - from: "@repo/app/**"',
    ]));
});

test('`helmCharts` fails under Flux', () =>
  expect(
    repository({
      'sync/a.yaml': kustomization('app'),
      'app/kustomization.yaml': 'helmCharts:\n  - {name: db, repo: "https://charts.example.com", version: 1.0.0}\n',
    }).marks(),
  ).toContain('render-failed app/kustomization.yaml: helmCharts:'));

test('a FluxInstance syncs its path', () => {
  const sync = { kind: 'GitRepository', url: 'https://example.com/a', ref: 'refs/heads/main', path: 'cluster' };
  const { played } = repository({
    'setup/a.yaml': yaml('fluxcd.controlplane.io/v1', 'FluxInstance', 'flux', { spec: { sync } }),
    'cluster/a.yaml': kustomization('app'),
    'app/web.yaml': web(),
  });
  expect(played()).toEqual(['FluxInstance flux', 'Kustomization app', 'setup']);
});

test('a change that prunes what a workload of the same Kustomization needs is a warning', () => {
  const account = yaml('v1', 'ServiceAccount', 'robot', {}, { namespace: 'shop' });
  const user = web().replace(/^( +)containers:/m, '$1serviceAccountName: robot\n$&');
  const { commit, write, marks } = repository({ 'sync/a.yaml': kustomization('app'), 'app/a.yaml': user + account });
  commit();
  write({ 'app/a.yaml': user, 'unused/a.yaml': account });
  expect(marks('git:HEAD')).toEqual(['missing-object app/a.yaml: serviceAccountName: robot']);
});

test('a variable in an image is reported if nothing replaces it', () => {
  const files = { 'app/web.yaml': web().replace(/image: .*/, 'image: web:${TAG}') };
  const marksWith = (spec: object) => repository({ ...files, 'sync/a.yaml': kustomization('app', spec) }).marks();
  expect(marksWith({})).toEqual([expect.stringMatching(/^unset-variable .*image: web/)]);
  expect(marksWith({ postBuild: { substitute: { TAG: 'v1' } } })).toEqual([]);
});

test('an unset variable in names is one finding, which leads to its Kustomization, and deletes nothing', () => {
  const sync = (key: string) => ({
    'sync/a.yaml': kustomization('app', { postBuild: { substitute: { [key]: 'books' } } }),
  });
  const app = { 'app/a.yaml': disk().replace('books', '${APP}'), 'app/b.yaml': settings('${APP}', {}) };
  const { commit, write, checked } = repository({ ...sync('APP'), ...app });
  commit();
  write(sync('NAME'));
  expect(checked('.', 'git:HEAD').diagnostics).toMatchObject([
    {
      rule: 'unset-variable',
      related: [{ message: 'Kustomization `app` applies it' }, { message: 'It is used here too' }],
    },
  ]);
});

test.runIf(isInstalled('kustomize'))('a file that is not committed is an error, as no script makes it for Flux', () => {
  const { check } = repository({
    'sync/a.yaml': kustomization('app'),
    'app/kustomization.yaml': 'secretGenerator: [{ name: db, envs: [db.env] }]\n',
  });
  expect(check()).toEqual(['app/kustomization.yaml:1 error render-failed']);
});
