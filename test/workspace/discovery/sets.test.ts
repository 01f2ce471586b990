import { describe, expect, test } from 'vitest';
import { Source } from '../../../src/manifest';
import { checkSource, relative } from '../../../src/workspace';
import { block } from '../../support/manifests';
import { memoryWorkspace } from '../../support/memory-host';
import { check, findings } from '../support';

const setsOf = (files) =>
  memoryWorkspace(files)
    .workspace.sets()
    .map(({ type, label, files }) => `${type} ${label}: ${files.map((file) => relative('/repo', file)).join(' ')}`);
describe('what is applied together', () => {
  test('each folder, in order, without what is ignored', () => {
    const files = {
      'k8s/b.yaml': block.configMap('b'),
      'k8s/a.yml': block.configMap('a'),
      'k8s/more/c.yaml': block.configMap('c'),
    };
    const ignored = {
      'node_modules/x.yaml': block.configMap('x'),
      '.archive/x.yaml': block.configMap('x'),
      'out/x.yaml': block.configMap('x'),
      'k8s/x.tmp.yaml': block.configMap('x'),
    };
    const rules = {
      '.gitignore': 'out/\nc.yaml',
      'k8s/more/.gitignore': '!c.yaml',
      '.drydockrc': 'ignore: ["*.tmp.yaml"]',
    };
    expect(setsOf({ ...files, ...ignored, ...rules })).toEqual([
      'plain k8s: k8s/a.yml k8s/b.yaml',
      'plain k8s/more: k8s/more/c.yaml',
    ]);
  });

  test('the same object in two files makes alternatives', () => {
    expect(
      setsOf({
        'k/a.yaml': block.deployment('web'),
        'k/b.yaml': block.deployment('web'),
        'k/s.yaml': block.service('web'),
      }),
    ).toEqual(['plain k: k/a.yaml k/s.yaml', 'plain k with b.yaml: k/b.yaml k/s.yaml']);
  });

  test('a base belongs to its overlays, of which one is active', () => {
    const { workspace } = memoryWorkspace({
      'base/kustomization.yaml': 'resources: [web.yaml]',
      'base/web.yaml': block.deployment('web'),
      'dev/kustomization.yaml': 'resources: [../base]',
      'prod/kustomization.yaml': 'resources: [../base]\npatches: [{ path: more.yaml }]',
      'prod/more.yaml': 'apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }',
      'extra/kustomization.yaml': 'kind: Component',
    });
    expect(workspace.sets().map(({ label }) => label)).toEqual(['dev', 'prod']);
    expect(workspace.editor.activeSet('/repo/base/web.yaml').label).toBe('dev');
    workspace.editor.chooseSet('kustomize:/repo/prod');
    expect(workspace.editor.activeSet('/repo/base/web.yaml').label).toBe('prod');
    expect(['base/web.yaml', 'prod/more.yaml'].map((file) => workspace.editor.contextOf(`/repo/${file}`).role)).toEqual(
      ['resource', 'input'],
    );
  });

  test('a template with no action in it still belongs to its chart', () => {
    expect(setsOf({ 'Chart.yaml': 'name: shop', 'templates/a.yaml': block.configMap('a') })).toEqual([
      'helm repo: Chart.yaml templates/a.yaml',
    ]);
  });

  test('a dependency and a library are no charts of their own', () => {
    const files = {
      'shop/Chart.yaml': 'name: shop',
      'shop/charts/db/Chart.yaml': 'name: db',
      'lib/Chart.yaml': 'type: library',
    };
    expect(setsOf(files)).toEqual(['helm shop: shop/Chart.yaml shop/charts/db/Chart.yaml']);
  });

  test.each([
    ['compose.yaml', 'services:\n  web: { image: nginx }', 'not a manifest'],
    ['broken.yaml', 'on: [push', 'not a manifest'],
    [
      'spec.json',
      '{"apiVersion":"tanka.dev/v1alpha1","kind":"Environment","metadata":{"name":"envs/a"}}',
      'not a manifest',
    ],
    ['skaffold.yaml', 'apiVersion: skaffold/v4beta1\nkind: Config\nmetadata: { name: a }', 'not a manifest'],
    ['kubeconfig.yaml', 'apiVersion: v1\nkind: Config\nclusters: []', 'not a manifest'],
    ['datasource.yaml', 'apiVersion: 1\ndatasources: []', 'not a manifest'],
    ['jinja.yaml', `${block.configMap('a')}{% if x %}\ndata: {}\n{% endif %}\n`, 'a template'],
    [
      'dump.yaml',
      'apiVersion: v1\nkind: List\nitems:\n- { apiVersion: v1, kind: Node, metadata: { name: a, uid: b, resourceVersion: c } }',
      'a snapshot',
    ],
    ['go.yaml', block.configMap('{{ .Release.Name }}'), 'a template'],
    [
      'web-patch.yaml',
      'apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\nspec: { replicas: 3 }',
      'a patch',
    ],
  ])('%s is left alone, and counted', (name, text, reason) => {
    const { workspace } = memoryWorkspace({ [name]: text });
    expect(findings(workspace)).toEqual([]);
    expect(checkSource(new Source(`/repo/${name}`, text), workspace.editor.contextOf(`/repo/${name}`))).toEqual([]);
    expect(workspace.coverage([]).skipped).toEqual([{ file: `/repo/${name}`, reason }]);
  });

  test('an unfinished object among the patches of a kustomization is one that is not in use', () => {
    const patch = 'apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\nspec: { replicas: 3 }';
    const skippedUnder = (kustomization) =>
      memoryWorkspace({ 'kustomization.yaml': kustomization, 'more/a.yaml': patch, 'more/b.yaml': patch })
        .workspace.coverage([])
        .skipped.filter(({ reason }) => reason === 'a patch');
    expect(skippedUnder('patches: [{ path: more/a.yaml }]')).toEqual([
      { file: '/repo/more/b.yaml', reason: 'a patch' },
    ]);
    expect(skippedUnder('resources: [more/a.yaml]')).toEqual([]);
  });

  test('a broken manifest is no template for having braces in a string', () => {
    expect(check({ 'a.yaml': `${block.configMap('a')}data:\n  a: "{{ x }}"\n b: c\n` })).toEqual([
      'a.yaml:7 error syntax',
    ]);
  });

  test('what a set lacks is sought in the other folders', () => {
    expect(
      check({
        'a/web.yaml': `${block.deployment('shop1')}---\n${block.service('two', 'shop2')}`,
        'b/web.yaml': block.deployment('shop2'),
      }),
    ).toEqual([]);
  });

  test('where one that names the namespace comes before one that names none', () => {
    const reader = `${block.deployment('web')}          env: [{ name: A, valueFrom: { configMapKeyRef: { name: settings, key: a } } }]`;
    const files = {
      'a/loose.yaml': `${block.configMap('settings')}data: { b: c }`,
      'b/placed.yaml': `${block.configMap('settings')}  namespace: default\ndata: { a: c }`,
    };
    expect(check({ ...files, 'c/web.yaml': reader })).toEqual([]);
  });

  test("but not in the set's own bases", () => {
    const kustomize = () => ({ stdout: `${block.deployment('new-web', 'other')}---\n${block.service('web', 'shop')}` });
    const files = {
      'k/kustomization.yaml': 'resources: [a.yaml]',
      'k/a.yaml': `${block.deployment('web', 'shop')}---\n${block.service('web', 'shop')}`,
    };
    const { workspace } = memoryWorkspace(files, { run: { kustomize } });
    const { current } = workspace.check(workspace.sets()[0]).simulation;
    expect(current.find({ kind: 'Deployment', namespace: 'default', name: 'web' })).toBeUndefined();
    expect(current.sources.capturesUnseen('default', { matchLabels: { app: 'shop' } })).toBe(false);
  });

  test('all sets search one list, and a missing program is started once', () => {
    const { workspace, host } = memoryWorkspace({
      'a/a.yaml': block.configMap('a'),
      'b/b.yaml': block.configMap('b'),
      'c/Chart.yaml': '',
      'd/Chart.yaml': '',
    });
    const [a, b] = workspace.sets().flatMap((set) => workspace.check(set).simulation?.input ?? []);
    expect(a.elsewhere()).toBe(b.elsewhere());
    expect(host.commands).toHaveLength(1);
    workspace.invalidate();
    findings(workspace);
    expect(host.commands).toHaveLength(2);
  });

  test('and in the charts', () => {
    const reader = `${block.deployment('web')}          env: [{ name: A, valueFrom: { configMapKeyRef: { name: settings, key: a } } }]`;
    const helm = () => ({ stdout: `${block.configMap('settings')}data: { b: c }` });
    expect(check({ 'a/web.yaml': reader, 'chart/Chart.yaml': 'name: a' }, { run: { helm } })).toEqual([
      'a/web.yaml:18 warning missing-key',
    ]);
  });

  test('a set knows what comes after it, and a fix may move that', () => {
    const { workspace } = memoryWorkspace({
      '.drydockrc': 'sets: [{ name: pods, path: a }, { name: services, path: b, after: pods }]',
      'a/web.yaml': `${block.deployment('web')}          args: [$(DB_SERVICE_HOST)]\n`,
      'b/db.yaml': `${block.service('db')}---\n${block.configMap('db')}`,
    });
    const { diagnostics, simulation, textEdits } = workspace.check(workspace.sets()[0]);
    expect(diagnostics).toMatchObject([{ related: [{ file: '/repo/b/db.yaml' }] }]);
    const move = {
      action: 'move-before',
      at: simulation.input.later[0].origin,
      before: simulation.input.manifests[0].origin,
    } as const;
    expect(textEdits([move]).map(({ file }) => file)).toEqual(['/repo/a/web.yaml', '/repo/b/db.yaml']);
  });

  test('a long name of a folder does not become that of the release', () => {
    const { workspace, host } = memoryWorkspace(
      {
        'shop/Chart.yaml': '',
        'the-admission-webhook-of-a-shop/Chart.yaml': '',
      },
      { run: { helm: () => ({}) } },
    );
    findings(workspace);
    expect(host.commands.flatMap(({ args }) => (args[0] === 'template' ? args.at(-2) : []))).toEqual([
      'shop',
      'release',
    ]);
  });

  test('each of many alternatives gets its turn', () => {
    const files = Array.from({ length: 25 }, (_, index) => [`${index + 10}.yaml`, block.configMap('a')]);
    const sets = setsOf({ ...Object.fromEntries(files), 'shared.yaml': block.configMap('b') });
    expect([sets.length, sets[1], sets[24]]).toEqual([
      25,
      'plain repo with 11.yaml: 11.yaml shared.yaml',
      'plain repo with 34.yaml: 34.yaml',
    ]);
  });
});
