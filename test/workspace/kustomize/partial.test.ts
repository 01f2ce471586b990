import { describe, expect, test } from 'vitest';
import { folderWith, isInstalled } from '../../support/folder';
import { block, secret } from '../../support/manifests';
import { CHART, kustomization, repository, web } from '../gitops/flux/support';
import { marked } from '../marked';

const BASE = 'https://git.example.invalid/acme/deploy//base?ref=v1.0.0';
const QUEUE = 'helmCharts: [{ name: queue, repo: https://charts.example.invalid, version: 2.0.1 }]';
const patch = (name, replicas) =>
  `apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: ${name}\nspec:\n  replicas: ${replicas}\n`;
const overlay = (settings = '', files = {}, base = BASE) => ({
  'kustomization.yaml': `resources:\n- web.yaml\n- ${base}\n${settings}\n`,
  'web.yaml': block.deployment('web'),
  ...files,
});
const unplayed = ({ notSimulated }) =>
  notSimulated.map(({ kind, name, range }) => `${range.start.line + 1} ${kind} ${name}`);

describe.runIf(isInstalled('kustomize'))('a kustomization whose remote parts are not fetched', () => {
  test('names each of them, without its credentials, and builds the rest', () => {
    const checked = folderWith({
      'web.yaml': block.deployment('web'),
      'kustomization.yaml': [
        'resources: [web.yaml]',
        'bases: ["https://me:hunter2@git.example.invalid/acme/deploy.git/base?ref=main"]',
        'components: ["git@git.example.invalid:acme/parts//tls"]',
        'patches: [{ path: "https://files.example.invalid/patch.yaml?token=hunter2" }]',
        QUEUE,
      ].join('\n'),
    }).checked();
    expect([checked.diagnostics, checked.shortfalls, checked.sets[0].objects]).toEqual([[], [], 1]);
    expect(unplayed(checked)).toEqual([
      '2 remote base git.example.invalid/acme/deploy.git main',
      '3 Component git.example.invalid:acme/parts',
      '4 remote file files.example.invalid/patch.yaml',
      '5 chart charts.example.invalid/queue 2.0.1',
    ]);
  });

  test('a misplaced field in a patch for one of their objects is marked', () => {
    const files = { 'far.yaml': `${patch('far', 2)}  spec: { containers: [{ name: far }] }\n  $patch: merge\n` };
    expect(folderWith(overlay('patches: [{ path: far.yaml }]', files)).check()).toEqual([
      'far.yaml:7 warning unknown-field',
    ]);
  });

  test.each([
    ['db-pasword', ['user.yaml:9 warning missing-object']],
    ['db-secret', []],
  ])('only a plain slip counts against a name that they may hold: %s', (name, found) => {
    const user = `apiVersion: v1\nkind: Pod\nmetadata:\n  name: user\nspec:\n  containers:\n    - name: a\n      image: a\n      envFrom: [{ secretRef: { name: ${name} } }]\n`;
    const files = { 'user.yaml': user + secret('db-password') + secret('db-env') };
    expect(folderWith(overlay('- user.yaml', files)).check()).toEqual(found);
  });

  test('what is meant for their objects neither fails nor is reported', () => {
    const settings = `- service.yaml
patches:
- path: far.yaml
- { target: { kind: Deployment, name: far }, patch: '[{ "op": "remove", "path": "/spec/replicas" }]' }
patchesStrategicMerge: [far.yaml]
replicas: [{ name: far, count: 2 }]
configMapGenerator: [{ name: far, behavior: merge, literals: [a=b] }]
vars: [{ name: FAR, objref: { apiVersion: v1, kind: Service, name: farther } }]
replacements:
- path: replacements.yaml
- source: { kind: ConfigMap, name: far, fieldPath: data.name }
  targets: [{ select: { name: web }, fieldPaths: [spec.template.spec.serviceAccountName] }]`;
    const files = {
      'web.yaml': block.deployment('web').replace('      containers:', '      serviceAccountName: TO_BE_REPLACED\n$&'),
      'far.yaml': patch('far', 3),
      'service.yaml': block.service('front', 'webs'),
      'replacements.yaml': '- source: { kind: Secret, name: far }\n  targets: [{ select: { name: far } }]\n',
    };
    const { diagnostics, sets } = folderWith(overlay(settings, files)).checked();
    expect([diagnostics, sets[0].objects]).toEqual([[], 2]);
  });

  test('a patch may rest on what an earlier remote patch adds', () => {
    const remote = '{ target: { name: web }, path: "https://files.example.invalid/patch.yaml" }';
    const replace = `{ target: { name: web }, patch: '[{ "op": "replace", "path": "/spec/a/b", "value": 1 }]' }`;
    expect(marked(overlay(`patches: [${remote}, ${replace}]`)).marks).toEqual([]);
    expect(marked(overlay(`patches: [${replace}, ${remote}]`)).diagnostics).toMatchObject([{ rule: 'render-failed' }]);
  });

  test('a patch may rest on what a remote Component adds', () => {
    const replace = `patches: [{ target: { name: web }, patch: '[{ "op": "replace", "path": "/spec/a/b", "value": 1 }]' }]`;
    expect(marked(overlay(`components: ["${BASE}"]\n${replace}`)).marks).toEqual([]);
    expect(marked(overlay(replace)).diagnostics).toMatchObject([{ rule: 'render-failed' }]);
  });

  test.each([
    ['a file that is not there', overlay('- quota.yaml'), 'kustomization.yaml: quota.yaml'],
    [
      'a patch beside one for the base',
      overlay('patches: [{ path: p.yaml }]', { 'p.yaml': `${patch('far', 1)}---\n${patch('web', -1)}` }),
      'p.yaml: -1',
    ],
    [
      'a file of a generator that is left out',
      overlay('configMapGenerator: [{ name: far, behavior: merge, files: [a.conf] }]'),
      'kustomization.yaml: a.conf',
    ],
    ['an unknown setting', overlay('namspace: a'), 'kustomization.yaml: a'],
    [
      'a count in a base that has no remote part',
      {
        'prod/kustomization.yaml': `resources: [../base, "${BASE}"]`,
        'base/kustomization.yaml': 'resources: []\nreplicas: [{ name: far, count: 1 }]',
      },
      'base/kustomization.yaml: far',
    ],
  ])('a local mistake is still an error: %s', (_, files, mark) => {
    const { diagnostics, marks } = marked(files);
    expect([marks, diagnostics[0].severity]).toEqual([[mark], 'error']);
  });

  test('under Flux, whose own patches may be for them too', () => {
    const { marks, unplayed } = repository({
      'clusters/prod/apps.yaml': kustomization('apps', {
        targetNamespace: 'shop',
        patches: [{ patch: patch('far', 1) }, { patch: patch('web', -1) }],
      }),
      'apps/kustomization.yaml': `resources: [web.yaml, "${BASE}"]`,
      'apps/web.yaml': block.deployment('web'),
    });
    expect(marks()).toEqual(['invalid-field clusters/prod/apps.yaml: replicas: -1']);
    expect(unplayed()).toEqual([expect.stringContaining('remote base')]);
  });

  describe.runIf(isInstalled('git'))('against a named baseline', () => {
    const image = (name) => `images: [{ name: ${name}, newTag: "2" }]`;
    test.each([
      ['a local object changes', overlay('', { 'web.yaml': block.deployment('web', 'web', 3) }), 0],
      ['its ref changes', overlay('', {}, BASE.replace('v1', 'v2')), 1],
      ['it is patched', overlay('replicas: [{ name: far, count: 2 }]'), 1],
      ['an image that is not local changes', overlay(image('registry.example/far')), 1],
      ['it is taken out', { 'kustomization.yaml': 'resources: [web.yaml]' }, 1],
    ])('%s', (_, changes, shortfalls) => {
      const { commit, write, checked } = folderWith(overlay());
      commit();
      write(changes);
      expect(checked('.', 'git:HEAD').shortfalls).toHaveLength(shortfalls);
    });

    test('an object that leaves is left behind, unless a new base may send it', () => {
      const { commit, write, check } = folderWith(overlay('- a.yaml', { 'a.yaml': web('a') }));
      commit();
      write({ ...overlay(), 'a.yaml': null });
      expect(check()).toEqual([expect.stringContaining('left-behind')]);
      write(overlay(`- ${BASE.replace('deploy', 'other')}`));
      expect(check()).toEqual([]);
    });
  });
});

describe.runIf(isInstalled('kustomize') && isInstalled('helm'))('a local chart in helmCharts', () => {
  const inflating = (entry, more = '') =>
    marked({
      ...CHART,
      'app/kustomization.yaml': `helmGlobals: { chartHome: .. }\nhelmCharts:\n- name: chart\n  releaseName: web\n${entry}\n${more}`,
      'app/values.yaml': 'replicas: -2\n',
    }).marks;

  test.each([
    ['  valuesInline:\n    replicas: -1', '', ['app/kustomization.yaml: -1']],
    ['  valuesFile: values.yaml', '', ['app/values.yaml: -2']],
    ['  valuesFile: values.yaml\n  valuesInline: { replicas: 1 }', '', []],
    ['  valuesFile: values.yaml\n  valuesInline: { replicas: 1 }\n  valuesMerge: merge', '', ['app/values.yaml: -2']],
    ['', 'replicas: [{ name: web, count: -3 }]', ['app/kustomization.yaml: -3']],
    ['', 'replicas: [{ name: wbe, count: 3 }]', ['app/kustomization.yaml: wbe']],
  ])('is rendered, and a finding is on the line that causes it, case %#', (entry, more, marks) => {
    expect(inflating(entry, more)).toEqual(marks);
  });
});
