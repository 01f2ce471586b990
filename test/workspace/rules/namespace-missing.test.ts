import { expect, test } from 'vitest';
import { kustomization, release, repository, yaml } from '../gitops/flux/support';

const NAMES = ['shop', 'till', 'mail', 'wiki', 'blog'];
const note = (namespace: string, data = {}) => yaml('v1', 'ConfigMap', 'note', { data }, { namespace });
const created = (names: string[]) =>
  names.map((name) => yaml('v1', 'Namespace', name, {}, { namespace: undefined }) + note(name)).join('');
const monitor = (namespace: string) =>
  yaml('monitoring.coreos.com/v1', 'PodMonitor', 'web', {
    spec: { selector: {}, namespaceSelector: { matchNames: [namespace] } },
  });
const naming = (namespace: string) => yaml('example.test/v1', 'Job', 'a', { spec: { to: { name: 'a', namespace } } });

const marksOf = (app: string, names = NAMES, files = {}) =>
  repository({
    'sync/a.yaml': kustomization('base') + kustomization('app'),
    'base/a.yaml': created(names),
    'app/a.yaml': app,
    ...files,
  }).marks();

test.each([
  [note('billing'), 'namespace: billing'],
  [monitor('billing'), '- billing'],
  [naming('billing'), 'namespace: billing'],
  [note('flux-system', { url: 'http://db.billing.svc:80' }), 'url: http://db.billing.svc:80'],
  [note('billing') + monitor('billing'), 'namespace: billing'],
])('marks %s', (app, line) => expect(marksOf(app)).toEqual([`namespace-missing app/a.yaml: ${line}`]));

test('a Namespace that no Kustomization applies is not there', () =>
  expect(marksOf(note('billing'), NAMES, { 'spare/a.yaml': created(['billing']) })).toHaveLength(1));

test('a typo is one finding', () =>
  expect(marksOf(note('shpo'))).toEqual(['namespace-misspelt app/a.yaml: namespace: shpo']));

test.each([
  ['one that is created', monitor('shop'), NAMES, {}],
  ["a platform's", note('kube-public') + monitor('calico-system'), NAMES, {}],
  ['a cluster that creates few', note('billing'), ['shop', 'till'], {}],
  ['a cluster that lacks many', note('billing') + note('legal'), NAMES, {}],
  ['one that is said to exist', note('billing'), NAMES, { '.drydockrc': 'existing: [Namespace/billing]' }],
  ['a comment', note('flux-system', { a: '# db.billing.svc' }), NAMES, {}],
  [
    'one that a release creates',
    monitor('billing') +
      release('far', {
        chart: { spec: { chart: 'far', sourceRef: { kind: 'Bucket', name: 'far' } } },
        targetNamespace: 'billing',
        install: { createNamespace: true },
      }),
    NAMES,
    {},
  ],
])('silent for %s', (_, app, names, files) => expect(marksOf(app, names, files)).toEqual([]));
