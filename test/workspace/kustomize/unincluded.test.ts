import { describe, expect, test } from 'vitest';
import { isInstalled } from '../../support/folder';
import { block } from '../../support/manifests';
import { memoryWorkspace } from '../../support/memory-host';
import { kustomization } from '../gitops/flux/support';
import { marked } from '../marked';

const HEAD = 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n';
const component = (text: string) => ({
  'extra/kustomization.yaml': text.includes('kind: Component') ? text : `${HEAD}${text}\n`,
  'extra/web.yaml': block.deployment('web', 'web', 3),
});
const INCLUDER = {
  'app/kustomization.yaml': 'resources: [web.yaml]\ncomponents: [../extra]\n',
  'app/web.yaml': block.deployment('web'),
};
const messagesIn = (files) =>
  memoryWorkspace(files)
    .workspace.diagnostics()
    .map(({ rule, severity, message }) => `${severity} ${rule} ${message}`);

const REFUSED = [
  ['patches: [web.yaml]', 'web.yaml', '`patches[0]` must be a map, not a string. Since Kustomize 5'],
  ['resources: web.yaml', 'web.yaml', '`resources` must be a list, not a string.'],
  ['images: [{ name: web, newTag: 1.5 }]', '1.5', '`images[0].newTag` must be a string, not a number.'],
  ['commonLabels: { public: yes }', 'yes', 'must be a string, not a boolean.'],
  ['replicas: [{ name: web, count: "2" }]', '"2"', 'must be a number, not a string.'],
  ['patchs: [{ path: web.yaml }]', undefined, 'knows no field `patchs` here. Did you mean `patches`?'],
  ['patches: [{ file: web.yaml }]', undefined, 'knows no field `file` here.'],
  ['patches: [{ path: wbe.yaml }]', 'wbe.yaml', 'There is no `wbe.yaml`.'],
  [`${HEAD.replace('alpha', 'beta')}namePrefix: a-\n`, 'kustomize.config.k8s.io/v1beta1', 'of a Component must be'],
];
const TAKEN = [
  'patches: [{ path: web.yaml }]',
  'Patches: [{ Path: web.yaml, target: { kind: Deployment }, options: { allowNameChange: true } }]',
  'resources:\nnamePrefix: a-',
  'labels: [{ pairs: { a: b }, includeSelectors: true }]\nimages: [{ name: web, newTag: "1.5" }]',
  'configMapGenerator: [{ name: a, literals: [a=b], options: { disableNameSuffixHash: true } }]',
];

describe('a Component that nothing includes', () => {
  test.each(REFUSED)('%j is told', (text, _, says) => {
    expect(messagesIn(component(text))).toEqual([expect.stringContaining(says)]);
    expect(messagesIn(component(text))[0]).toMatch(/^warning render-failed Any build that includes this Component/);
  });

  test.each([
    ...TAKEN,
    'replicas: [{ name: absent, count: 2 }]',
    'configMapGenerator: [{ name: absent, behavior: merge, literals: [a=b] }]',
    'secretGenerator: [{ name: db, envs: [db.env] }]',
    'resources: [https://git.example.test/ops/base.git]',
    'resources: ["${STAGE}.yaml"]',
    'namespace: {{ name }}',
    'resources: [later.yaml] # drydock-ignore render-failed',
  ])('%j is not', (text) => expect(messagesIn(component(text))).toEqual([]));

  test('what it includes is read too', () =>
    expect(
      messagesIn({ ...component('resources: [in]'), 'extra/in/kustomization.yaml': 'resources: [a.yaml]\n' }),
    ).toEqual([expect.stringContaining('There is no `a.yaml`.')]));

  test("a Secret's value is not shown", () =>
    expect(messagesIn(component('secretGenerator: [{ name: db, hunter2: a, literals: [{ a: hunter2 }] }]'))).toEqual(
      Array(2).fill(expect.not.stringContaining('hunter2')),
    ));

  test('a check reports it, with the fix', () => {
    const { diagnostics, afterFix } = marked(component('patchs: [{ path: web.yaml }]'));
    expect(diagnostics).toHaveLength(1);
    expect(afterFix()).toEqual([]);
  });
});

describe.runIf(isInstalled('kustomize'))('once it is included', () => {
  test.each(REFUSED)('Kustomize refuses %j, which is told once', (text, mark) => {
    const { diagnostics, marks } = marked({ ...component(text), ...INCLUDER });
    expect(diagnostics).toMatchObject([{ rule: 'render-failed', severity: 'error' }]);
    expect(marks[0]).toContain(`extra/kustomization.yaml: ${mark ?? ''}`);
  });

  test.each(TAKEN)('Kustomize takes %j', (text) =>
    expect(marked({ ...component(text), ...INCLUDER }).diagnostics.map(({ rule }) => rule)).not.toContain(
      'render-failed',
    ),
  );

  test('by Flux, only the build tells', () => {
    const sync = {
      'sync/app.yaml': kustomization('app', { components: ['../extra'] }),
      'app/web.yaml': block.deployment('web'),
    };
    expect(marked({ ...component('patches: [web.yaml]'), ...sync }).diagnostics).toMatchObject([{ severity: 'error' }]);
  });
});
