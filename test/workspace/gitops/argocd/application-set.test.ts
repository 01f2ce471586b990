import { describe, expect, test } from 'vitest';
import { RUNS_ALL } from '../../../support/runs';
import { disk, repository } from '../flux/support';
import { applicationSet, note, REPO } from './support';

const FOLDERS = { 'apps/shop/disk.yaml': disk(), 'apps/Old_Wiki/a.yaml': note('a'), 'apps/.hidden/a.yaml': note('b') };
const GO = { goTemplate: true, goTemplateOptions: ['missingkey=error'] };

const list = (...elements) => ({ list: { elements } });
const git = (settings) => ({ git: { repoURL: REPO, revision: 'HEAD', ...settings } });
const ALL_FOLDERS = git({ directories: [{ path: 'apps/*' }] });

const withSet = (set, files = {}) => repository({ 'argo/all.yaml': set, ...FOLDERS, ...files });
const generated = (set, files?) => withSet(set, files).sent('all');
const names = (set, files?) => generated(set, files).map(({ metadata }) => metadata.name);

test.runIf(RUNS_ALL)('ApplicationSets that together make too many Applications are all refused', () => {
  const many = (key, length) => list(...Array.from({ length }, (_, i) => ({ [key]: `${key}${i}` })));
  const sets = Array.from({ length: 6 }, (_, i) =>
    applicationSet(
      [{ matrix: { generators: [many('a', 40), many('b', 50)] } }],
      `set${i}-{{a}}-{{b}}`,
      'apps/shop',
    ).replace(/\ball\b/, `set${i}`),
  );
  const { marks, played } = withSet(sets.join('\n---\n'));
  expect(marks().filter((mark) => mark.startsWith('input-limit'))).toHaveLength(6);
  expect(played().filter((label) => label.includes('Application'))).toEqual([]);
});

describe('generators', () => {
  test('a list, with a selector and elementsYaml', () => {
    const generator = {
      list: {
        elements: [{ app: 'a', values: { on: 'yes' } }, { app: 'b' }],
        elementsYaml: '- { app: c, values.on: "yes" }',
      },
      selector: { matchExpressions: [{ key: 'values.on', operator: 'In', values: ['yes'] }] },
    };
    expect(names(applicationSet([generator], '{{ app }}', 'apps/shop'))).toEqual(['a', 'c']);
  });

  test('git directories, with an exclusion and values', () => {
    expect(names(applicationSet([ALL_FOLDERS], '{{path[0]}}-{{path.basenameNormalized}}', '{{path}}'))).toEqual([
      'apps-old-wiki',
      'apps-shop',
    ]);
    const directories = [{ path: 'apps/Old*', exclude: true }, { path: 'apps/*' }];
    const generator = git({ directories, values: { name: 'eu-{{ .path.basename }}' } });
    expect(names(applicationSet([generator], '{{ .values.name }}', '{{ .path.path }}', GO))).toEqual(['eu-shop']);
  });

  test('a matrix fills the second generator from the first', () => {
    const files = { 'stages/eu/prod/config.json': '[{ "stage": { "name": "prod", "apps": "s*" } }]' };
    const generators = [
      git({ files: [{ path: 'stages/*/config.json' }], pathParamPrefix: 'file' }),
      git({ directories: [{ path: 'apps/{{stage.apps}}' }] }),
    ];
    const set = applicationSet(
      [{ matrix: { generators } }],
      '{{stage.name}}-{{file.path[1]}}-{{path.basename}}',
      '{{path}}',
    );
    expect(names(set, files)).toEqual(['prod-eu-shop']);
  });

  test("a generator's template wins, and templatePatch over both", () => {
    const generator = {
      list: { elements: [{ app: 'a', manual: true }], template: { spec: { destination: { namespace: 'own' } } } },
    };
    const templatePatch = '{{ if .manual }}spec: { project: other, syncPolicy: { automated: null } }{{ end }}';
    const [{ metadata, spec }] = generated(
      applicationSet([generator], '{{ .app }}', 'apps/shop', { ...GO, templatePatch }),
    );
    expect(metadata.finalizers).toEqual(['resources-finalizer.argocd.argoproj.io']);
    expect([spec.project, spec.destination.namespace, spec.syncPolicy.automated]).toEqual([
      'default',
      'own',
      undefined,
    ]);
  });

  test('generators that multiply past the limit are refused', () => {
    const many = (key) => list(...Array.from({ length: 100 }, (_, i) => ({ [key]: `${i}` })));
    const generators = [many('a'), { matrix: { generators: [many('b'), many('c')] } }];
    expect(withSet(applicationSet([{ matrix: { generators } }], 'a', 'apps/shop')).marks()).toEqual([
      'input-limit argo/all.yaml: - matrix:',
    ]);
  });

  const numbered = (key, length) => list(...Array.from({ length }, (_, i) => ({ [key]: `${i}` })));
  const matrix = (...generators) => ({ matrix: { generators } });
  const dropped = (generator) => ({ ...generator, selector: { matchLabels: { no: 'such' } } });
  const LARGE = matrix(list({ text: 'x'.repeat(100_000) }), numbered('n', 50));

  test.each([
    ['100000 sets of parameters', matrix(numbered('a', 400), dropped(numbered('b', 400))), 'a', {}],
    ['32 MB of generated text', LARGE, '{{text}}'.repeat(9), {}],
    ['32 MB of generated text', LARGE, '{{.text}}'.repeat(9), GO],
    ['nested only once', matrix(list({}), matrix(list({}), matrix(list({}), list({})))), 'a', {}],
  ])('refused past a limit: %s', (limit, generator, name, rest) => {
    const { diagnostics } = withSet(applicationSet([generator], name, 'apps/shop', rest)).checked();
    expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining(limit)]);
  });
});

describe('findings', () => {
  test.each([
    [
      'a repeated name',
      applicationSet([list({ app: 'shop' }, { app: 'shop', n: '2' })], '{{app}}', 'apps/shop'),
      'render-failed',
      '- app: shop',
    ],
    [
      'a glob that matches nothing',
      applicationSet([git({ directories: [{ path: 'apps/x*' }] })], 'a', 'b'),
      'path-missing',
      '- path: apps/x*',
    ],
    [
      'a missing key',
      applicationSet([list({ app: 'a' })], '{{ .ap }}', 'apps/shop', GO),
      'render-failed',
      'name: "{{ .ap }}"',
    ],
    [
      'a tag with no dot',
      applicationSet([ALL_FOLDERS], '{{path.basename}}', 'apps/shop', GO),
      'render-failed',
      'name: "{{path.basename}}"',
    ],
    [
      'a dot with no goTemplate',
      applicationSet([list({ app: 'a' })], '{{.app}}', 'apps/shop'),
      'render-failed',
      'name: "{{.app}}"',
    ],
    [
      'a number with no goTemplate',
      applicationSet([list({ app: 'a', count: 1 })], '{{app}}', 'apps/shop'),
      'render-failed',
      'count: 1',
    ],
    [
      "an element's folder",
      applicationSet([list({ app: 'shop' }, { app: 'shpo' })], '{{app}}', 'apps/{{app}}'),
      'path-missing',
      '- app: shpo',
    ],
  ])('%s', (_, set, rule, line) => {
    expect(withSet(set).marks()).toEqual([`${rule} argo/all.yaml: ${line}`]);
  });

  test('a file of parameters is marked, also when it is checked alone', () => {
    const set = applicationSet([git({ files: [{ path: 'configs/*.yaml' }] })], '{{name}}', 'apps/{{folder}}');
    const repo = withSet(set, { 'configs/a.yaml': 'name: a\nfolder: shpo\n' });
    repo.commit();
    expect(repo.check('configs/a.yaml')).toEqual(['configs/a.yaml:2 error path-missing']);
  });

  test('a function that is not known is never guessed', () => {
    const repo = withSet(applicationSet([ALL_FOLDERS], '{{ .path.basename | slugify }}', '{{ .path.path }}', GO));
    expect([repo.marks(), repo.unplayed()]).toEqual([[], [expect.stringContaining('the function `slugify`')]]);
  });
});

describe('removal', () => {
  const setWith = (generators, rest = {}) =>
    applicationSet(generators, '{{path.basenameNormalized}}', '{{path}}', rest);
  const rulesAfter = (set, change, target = '.') => {
    const repo = withSet(set);
    repo.commit();
    repo.write(change);
    return repo.checked(target).diagnostics.map(({ rule }) => rule);
  };

  test.each([
    [{}, true],
    [{ preserveResourcesOnDeletion: true }, false],
    [{ applicationsSync: 'create-update' }, false],
  ])('of a folder, with %j', (syncPolicy, isDeleted) => {
    const rules = rulesAfter(setWith([ALL_FOLDERS], { syncPolicy }), { 'apps/shop': null });
    expect(rules.includes('data-deleted')).toBe(isDeleted);
  });

  test('it is told when only the folders are checked', () => {
    expect(rulesAfter(setWith([ALL_FOLDERS]), { 'apps/shop': null }, 'apps')).toContain('data-deleted');
  });

  test('what a generator that is not run may give is not taken for removed', () => {
    const [wiki, shop] = ['apps/Old_Wiki', 'apps/shop'].map((path) => git({ directories: [{ path }] }));
    expect(rulesAfter(setWith([wiki, shop]), { 'argo/all.yaml': setWith([wiki, { clusters: {} }]) })).toEqual([]);
    expect(withSet(setWith([wiki, { clusters: {} }])).unplayed()).toEqual([
      'ApplicationSet all: Its `clusters` generator is not run.',
    ]);
  });
});
