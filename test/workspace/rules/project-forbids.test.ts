import { expect, test } from 'vitest';
import { repository, yaml } from '../gitops/flux/support';
import { application, note, REPO } from '../gitops/argocd/support';

const marksUnder = (spec, metadata = {}, deployed = note('a')) =>
  repository({
    'argo/shop.yaml': application('shop', { path: 'shop' }, { project: 'team' }),
    'argo/team.yaml': yaml(
      'argoproj.io/v1alpha1',
      'AppProject',
      'team',
      { spec },
      { namespace: 'argocd', ...metadata },
    ),
    'shop/a.yaml': deployed,
  }).marks();

test.each([
  [{ destinations: [{ server: '*', namespace: 'team-*' }] }, 'namespace: shop'],
  [
    { destinations: [{ server: 'https://far.example.test', namespace: '*' }] },
    'server: https://kubernetes.default.svc',
  ],
  [{ sourceRepos: ['git@git.example.test:ops/delivery.git'] }, `repoURL: ${REPO}`],
])('%j forbids it', (spec, line) => expect(marksUnder(spec)).toEqual([`project-forbids argo/shop.yaml: ${line}`]));

test.each([
  { sourceRepos: ['https://git.example.test/Ops/delivery'], destinations: [{ server: '*', namespace: 'sh*' }] },
  { sourceRepos: ['https://git.example.test/ops/*'], destinations: [{ name: 'in-cluster', namespace: 'shop' }] },
  { destinations: [{ server: '*', namespace: '!kube-system' }] },
  {},
])('%j may permit it', (spec) => expect(marksUnder(spec)).toEqual([]));

test('a project with labels may inherit from a global one', () =>
  expect(marksUnder({ sourceRepos: ['https://far.example.test/*'] }, { labels: { tier: 'a' } })).toEqual([]));

test.each([
  ['till', ['project-forbids argo/shop.yaml: project: team']],
  ['shop', []],
])('each object is held against the destinations: one in %s', (namespace, marks) => {
  const spec = { destinations: [{ server: '*', namespace: 'shop' }] };
  expect(marksUnder(spec, {}, yaml('v1', 'ConfigMap', 'a', {}, { namespace }))).toEqual(marks);
});

test.each([
  [{}, ['project-forbids argo/shop.yaml: namespace: argocd']],
  [{ sourceNamespaces: ['argo*'] }, []],
])("an Application outside Argo CD's namespace, under %j", (spec, marks) =>
  expect(marksUnder(spec, { namespace: 'delivery' })).toEqual(marks),
);

test.each([
  [{ url: 'a' }, 1],
  [{ globalProjects: 'a' }, 0],
])("a project with labels inherits only if Argo CD's settings say so: %j", (data, count) => {
  const settings = yaml('v1', 'ConfigMap', 'argocd-cm', { data }, { namespace: undefined });
  expect(marksUnder({ sourceRepos: ['https://far.example.test/*'] }, { labels: { tier: 'a' } }, settings)).toHaveLength(
    count,
  );
});

test('a destination that names no namespace is said to', () => {
  const spec = { destinations: [{ server: '*' }] };
  const { diagnostics } = repository({
    'argo/shop.yaml': application('shop', { path: 'shop' }, { project: 'team' }),
    'argo/team.yaml': yaml('argoproj.io/v1alpha1', 'AppProject', 'team', { spec }, { namespace: 'argocd' }),
    'shop/a.yaml': note('a'),
  }).checked();
  expect(diagnostics.map(({ message }) => message)).toEqual([
    expect.stringContaining('gives no `namespace` under `destinations`, so it does not permit `shop`.'),
  ]);
});
