import { expect, test } from 'vitest';
import { summariesOf } from '../fixture';

const annotated = (key: string, value: string) =>
  summariesOf(
    `{ apiVersion: v1, kind: ConfigMap, metadata: { name: a, annotations: { argocd.argoproj.io/${key}: "${value}" } } }`,
  );

test.each([
  ['hook', 'Presync', 'has no hook `Presync`, so it never applies ConfigMap `a`. Did you mean `PreSync`?'],
  ['hook', 'Sync, post-sync', 'has no hook `post-sync`. Did you mean `PostSync`?'],
  ['hook', 'pre-install', 'It has `PreSync`, '],
  ['hook-delete-policy', 'hook-succeeded', 'Did you mean `HookSucceeded`?'],
  ['sync-options', 'Delete=false,prune=False', 'ignores `prune=False`. Did you mean `Prune=false`?'],
  ['sync-options', 'CreateNamespace', 'Did you mean `CreateNamespace=true`?'],
  ['sync-options', 'CreateNamespace=ture', 'Did you mean `CreateNamespace=true`?'],
  ['sync-options', 'Prune=no', 'Did you mean `Prune=false`?'],
  ['sync-wave', '1.5', 'ignores the wave `1.5`'],
  ['syncwave', '1', 'Did you mean `argocd.argoproj.io/sync-wave`?'],
])('%s: %s', (key, value, text) => {
  const [only, ...others] = annotated(key, value);
  expect([only.split(' ', 2), others]).toEqual([['warning', 'sync-setting-ignored'], []]);
  expect(only).toContain(text);
});

test.each([
  ['hook', 'PreSync, PostDelete'],
  ['sync-options', 'Prune=true, Replace=false, Force=true, NewInTheNextRelease=true'],
  ['sync-wave', '-1'],
  ['sync-wave', '${WAVE}'],
  ['compare-options', 'IgnoreExtraneous'],
])('silent for %s: %s', (key, value) => expect(annotated(key, value)).toEqual([]));

test('an option of an Application', () =>
  expect(
    summariesOf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: a }
spec: { syncPolicy: { syncOptions: [PruneLast=true, CreateNameSpace=true] } }`),
  ).toEqual([expect.stringMatching(/syncOptions\[1\]: .*Did you mean `CreateNamespace=true`/)]));

test('two options in one item of an Application', () =>
  expect(
    summariesOf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: a }
spec: { syncPolicy: { syncOptions: ["CreateNamespace=true,PruneLast=true"] } }`),
  ).toEqual([expect.stringContaining('each option is an item of its own')]));
