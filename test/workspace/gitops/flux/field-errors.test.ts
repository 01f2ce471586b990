import { expect, test } from 'vitest';
import { isInstalled } from '../../../support/folder';
import { disk, kustomization, release, repository, yaml } from './support';

const marksOf = (text: string) => repository({ 'cluster/apps.yaml': text, 'apps/disk.yaml': disk() }).marks();
const apps = (spec: object) => kustomization('apps', spec);
const remote = (spec: object) =>
  release('web', { chart: undefined, chartRef: { kind: 'OCIRepository', name: 'web' }, ...spec });

test.each([
  [apps({ dependOn: [{ name: 'infra' }] }), 'unknown-field', 'dependOn:'],
  [apps({ substitute: { A: 'b' } }), 'unknown-field', 'substitute:'],
  [apps({ patchesStrategicMerge: [] }), 'unknown-field', 'patchesStrategicMerge: []'],
  [apps({ prune: undefined, prun: true }), 'unknown-field', 'prun: true'],
  [apps({ prune: undefined }), 'invalid-field', 'spec:'],
  [apps({ interval: '1d' }), 'invalid-field', 'interval: 1d'],
  [apps({ postBuild: { substitute: { PORT: 80 } } }), 'wrong-type', 'PORT: 80'],
  [apps({ path: ['apps'] }).replace('name: flux-system', 'name: other'), 'wrong-type', 'path:'],
  [apps({}).replace('toolkit', 'tolkit'), 'unknown-kind', 'apiVersion: kustomize.tolkit.fluxcd.io/v1'],
  [remote({}).replace('HelmRelease', 'Helmrelease'), 'unknown-kind', 'kind: Helmrelease'],
  [remote({ upgrade: { crds: 'Replace' } }), 'invalid-field', 'crds: Replace'],
  [remote({ createNamespace: true, install: {} }), 'unknown-field', 'createNamespace: true'],
])('a mistake in the fields of a deployer is marked once: %#', (text, rule, line) => {
  expect(marksOf(text).map((mark) => mark.split(' cluster/apps.yaml: '))).toEqual([[rule, line]]);
});

test.each([
  ['a field of a later Flux', apps({ rolloutWindow: 'nightly' })],
  ['a field of its beta version', apps({ patchesStrategicMerge: [] }).replace('io/v1', 'io/v1beta2')],
  ['a variable that is yet to be filled in', apps({ interval: '${INTERVAL}' })],
  ['the HelmRelease of the Helm Operator', remote({}).replace('toolkit.fluxcd.io/v2', 'fluxcd.io/v1')],
  ['any values', remote({ interval: '1h30m', values: { interval: 5, dependOn: [] } })],
])('silent for %s', (_, text) => expect(marksOf(text)).toEqual([]));

test("Flux's own definition wins", () => {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const group = 'kustomize.toolkit.fluxcd.io';
  const spec = {
    ...{ group, scope: 'Namespaced', names: { kind: 'Kustomization', plural: 'kustomizations' } },
    versions: [{ name: 'v1', served: true, storage: true, schema }],
  };
  const definition = yaml('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `kustomizations.${group}`, { spec });
  expect(marksOf(definition + apps({ interval: '1d' }))).toEqual([]);
});

test('an edit to a deployer that runs already is checked too', () => {
  const { commit, write, checked } = repository({ 'cluster/apps.yaml': apps({}), 'apps/disk.yaml': disk() });
  commit();
  write({ 'cluster/apps.yaml': apps({ timeout: 5 }) });
  expect(checked('.', 'git:HEAD').diagnostics).toMatchObject([
    { rule: 'invalid-field', message: 'Refused: `timeout` must be a duration, such as `90s`, `10m` or `24h`.' },
  ]);
});

test.runIf(isInstalled('kustomize'))(
  'a Kustomization that nothing applies may leave out what a root patches in',
  () => {
    const patches = [{ patch: '- { op: add, path: /spec/prune, value: true }', target: { kind: 'Kustomization' } }];
    const { marks } = repository({
      'cluster/root.yaml': kustomization('live', { patches }),
      'live/apps.yaml': apps({ prune: undefined }),
      'retired/apps.yaml': apps({ prune: undefined }),
      'apps/disk.yaml': disk(),
    });
    expect(marks()).toEqual([]);
  },
);

test("an add-on's object needs its namespace, if its kind has one", () => {
  const marksFor = (kind: string) =>
    repository({
      'cluster/apps.yaml': apps({}),
      'apps/a.yaml': `apiVersion: cert-manager.io/v1\nkind: ${kind}\nmetadata:\n  name: own\n`,
    }).marks();
  expect(marksFor('Issuer')).toEqual(['object-refused apps/a.yaml: name: own']);
  expect(marksFor('ClusterIssuer')).toEqual([]);
});
