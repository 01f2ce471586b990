import { describe, expect, test } from 'vitest';
import { Cluster } from '../../src/cluster';
import { applicationDelivery, deletedWith } from '../../src/delivery';
import { summariesOf, upgrade } from '../analysis/fixture';
import { byApplication, deliverAll, removed, scaled, widgetDefinition } from '../support/deployers';
import { autoscaler, claim, claimSpec, configMap, object, workload } from '../support/manifests';

const argo = (annotations: Record<string, string>) => ({
  annotations: Object.fromEntries(
    Object.entries(annotations).map(([key, value]) => [`argocd.argoproj.io/${key}`, value]),
  ),
});
const options = (text: string) => argo({ 'sync-options': text });
const settings = (name: string, metadata?: object) => object('v1', 'ConfigMap', name, '', metadata);
const inWave = (name: string, wave: number) => settings(name, argo({ 'sync-wave': String(wave) }));

test.each([
  [undefined, false],
  [{}, false],
  [{ prune: true }, true],
  [{ prune: true, enabled: false }, false],
])('`automated: %j` prunes: %s', (automated, prune) =>
  expect(applicationDelivery({ spec: { syncPolicy: { automated } } }).prune).toBe(prune),
);

describe('deleting an Application', () => {
  const FINALIZER = 'resources-finalizer.argocd.argoproj.io';
  const application = (finalizer: string, syncOptions: string[] = []) =>
    deletedWith({ kind: 'Application', metadata: { finalizers: [finalizer] }, spec: { syncPolicy: { syncOptions } } });

  test('deletes nothing without the finalizer', () => expect(application('example.com/other')).toBeUndefined());

  test.each([
    [{ kind: 'Secret' }, true],
    [{ metadata: options('Prune=false') }, true],
    [{ metadata: options('Delete=false') }, false],
    [{ metadata: options('Delete=confirm') }, false],
    [{ metadata: { annotations: { 'helm.sh/resource-policy': 'keep' } } }, false],
    [{ kind: 'CustomResourceDefinition' }, false],
  ])('deletes %j: %s', (body, isDeleted) => expect(application(`${FINALIZER}/background`)(body)).toBe(isDeleted));

  test("an object's option wins over the Application's", () =>
    expect([{}, { metadata: options('Delete=true') }].map(application(FINALIZER, ['Delete=false']))).toEqual([
      false,
      true,
    ]));

  test('`Prune=false` does not save a claim', () =>
    expect(
      summariesOf(upgrade(claim('data', { metadata: options('Prune=false') }), ''), removed(byApplication())),
    ).toEqual([expect.stringMatching(/data-deleted.*Application `shop` has left the files, so Argo CD deletes/)]));
});

describe('the dry run', () => {
  const widget = (metadata?: object) => object('example.com/v1', 'Widget', 'w', '', metadata);
  const onExact = (text: string, syncOptions: string[] = []) =>
    deliverAll(byApplication(syncOptions), [inWave('a', -1) + text], Cluster.create({ exact: true })).results;

  test('stops the sync at a kind that is not served', () => expect(onExact(widget())).toEqual(['w refused']));

  test('passes over it with SkipDryRunOnMissingResource', () => {
    expect(onExact(widget(options('SkipDryRunOnMissingResource=true')))).toEqual(['a created', 'w refused']);
    expect(onExact(widget(), ['SkipDryRunOnMissingResource=true'])).toEqual(['a created', 'w refused']);
  });

  test('passes over a kind that the sync defines', () =>
    expect(onExact(widget() + widgetDefinition())).toContain('w created'));
});

describe('CreateNamespace', () => {
  const destination = { namespace: 'shop' };

  test('creates one that is known to be absent, and leaves one that is unknown', () => {
    const app = byApplication(['CreateNamespace=true'], { destination });
    expect(deliverAll(app, [configMap('a')], Cluster.create({ exact: true })).results).toEqual([
      'shop created',
      'a created',
    ]);
    expect(deliverAll(app, [configMap('a')]).results).toEqual(['a created']);
  });

  test('gives it the managed labels, which then judge the pods', () => {
    const managedNamespaceMetadata = { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } };
    const app = (syncOptions: string[]) =>
      byApplication(syncOptions, { destination, syncPolicy: { managedNamespaceMetadata } });
    expect(summariesOf(workload('web'), app(['CreateNamespace=true']))).toEqual([
      expect.stringContaining('pods-refused'),
    ]);
    expect(summariesOf(workload('web'), app([]))).toEqual([]);
  });
});

describe('ways to send', () => {
  const large = (metadata?: object) => object('v1', 'ConfigMap', 'a', { data: { k: 'x'.repeat(270_000) } }, metadata);

  test.each([
    [[], undefined, 1],
    [['ServerSideApply=true'], undefined, 0],
    [[], options('ServerSideApply=true'), 0],
    [['ServerSideApply=true'], options('ServerSideApply=false'), 1],
    [['Replace=true'], undefined, 0],
  ])('%j and %j give a large object %d findings', (syncOptions, metadata, findings) =>
    expect(summariesOf(large(metadata), byApplication(syncOptions))).toEqual(
      Array(findings).fill(expect.stringMatching(/^error too-large-for-client-side.*`ServerSideApply=true`/)),
    ),
  );

  test('Replace with Force creates an object anew though it has not changed', () => {
    const job = workload('job', { kind: 'Job', metadata: options('Force=true,Replace=true') });
    expect(deliverAll(byApplication(), [job, job]).results).toEqual(['job deleted', 'job replaced']);
  });

  test('Replace drops the count that an autoscaler chose', () => {
    const [old, next] = ['a:1', 'a:2'].map(
      (image) => workload('web', { image }) + autoscaler('web', 'web', 'minReplicas: 3, maxReplicas: 5'),
    );
    expect(summariesOf(upgrade(old, next), byApplication(['Replace=true']))).toEqual([
      expect.stringMatching(/replicas-dropped.*`Replace=true` has each sync/),
    ]);
  });

  test('Replace alone is refused for a claim that is bound', () =>
    expect(deliverAll(byApplication(['Replace=true']), [claim('data'), claim('data')]).results).toEqual([
      'data refused',
    ]));

  test('an unknown field is dropped, and with Validate=false that is meant, unless it is a slip', () => {
    const web = workload('web', { spec: 'replicass: 2' });
    expect(summariesOf(web, byApplication())).toEqual([expect.stringMatching(/^warning .* at spec.replicass/)]);
    expect(summariesOf(web, byApplication(['Validate=false']))).toEqual(summariesOf(web, byApplication()));
    const other = workload('web', { spec: 'ofTheNextRelease: 2' });
    expect(summariesOf(other, byApplication())).toHaveLength(1);
    expect(summariesOf(other, byApplication(['Validate=false']))).toEqual([]);
  });
});

describe('pruning', () => {
  const resultsOf = (old: string, syncOptions: string[] = []) =>
    deliverAll(byApplication(syncOptions), [old, settings('new')]).results;

  test('comes first in a wave, and its waves are reversed', () =>
    expect(resultsOf(inWave('a', 0) + inWave('b', 1))).toEqual(['b pruned', 'new created', 'a pruned']));

  test('comes last with PruneLast', () => {
    expect(resultsOf(settings('a'), ['PruneLast=true'])).toEqual(['new created', 'a pruned']);
    expect(resultsOf(settings('a', options('PruneLast=true')))).toEqual(['new created', 'a pruned']);
  });

  test.each(['Prune=false', 'Prune=confirm'])('spares what has %s', (option) => {
    expect(resultsOf(settings('a', options(option)))).toEqual(['new created']);
    expect(resultsOf(settings('a'), [option])).toEqual(['new created']);
  });

  test.each([
    [false, []],
    [true, ['a pruned']],
  ])('of everything, with `allowEmpty: %s`', (allowEmpty, results) => {
    const app = byApplication([], { syncPolicy: { automated: { prune: true, allowEmpty } } });
    expect(deliverAll(app, [settings('a'), '']).results).toEqual(results);
  });
});

describe('a hook', () => {
  const hook = (policy: string, image = 'a:1') =>
    workload('job', { kind: 'Job', image, metadata: argo({ hook: 'PreSync', 'hook-delete-policy': policy }) });

  test('with HookSucceeded goes once the whole sync has', () =>
    expect(deliverAll(byApplication(), [hook('HookSucceeded') + settings('a')]).results).toEqual([
      'job created',
      'a created',
      'job deleted',
    ]));

  test('with HookFailed goes if it fails', () => {
    const failing = (cluster: Cluster) => cluster.assume({ glob: 'a:1', behaviour: { fails: 'crash' } });
    expect(deliverAll(byApplication(), [failing, hook('HookFailed')]).results).toEqual(['job created', 'job deleted']);
  });

  test('with HookSucceeded is not in the way although the first sync hung', () => {
    const stuck = workload('other', { kind: 'Job', spec: 'suspend: true' });
    const { results } = deliverAll(byApplication(), [
      hook('HookSucceeded') + stuck + inWave('a', 1),
      hook('HookSucceeded', 'a:2'),
    ]);
    expect(results).toContain('job replaced');
  });

  test('that nothing has deleted is applied onto the last one', () =>
    expect(deliverAll(byApplication(), [hook('HookFailed'), hook('HookFailed', 'a:2')]).results).toEqual([
      'job refused',
    ]));
});

describe('ignoreDifferences', () => {
  const RESPECT = ['RespectIgnoreDifferences=true'];
  const web = workload('web', { spec: 'replicas: 2' });
  const replicasAfter = (syncOptions: string[], rule: object) => {
    const app = byApplication(syncOptions, { ignoreDifferences: [{ group: 'apps', kind: 'Deployment', ...rule }] });
    return deliverAll(app, [web, scaled('web', 5), web]).get('Deployment', 'web').spec.replicas;
  };
  const jsonPointers = ['/spec/replicas'];

  test.each([
    [{ jsonPointers }, 5],
    [{ jqPathExpressions: ['.spec.replicas'] }, 5],
    [{ jqPathExpressions: ['.spec | .["replicas"]?'] }, 5],
    [{ managedFieldsManagers: ['kube-controller-manager'], group: '*', kind: '*' }, 5],
    [{ jsonPointers, name: 'other' }, 2],
    [{ jsonPointers, group: undefined }, 2],
  ])('%j leaves %d replicas if it is respected', (rule, replicas) =>
    expect(replicasAfter(RESPECT, rule)).toBe(replicas),
  );

  test('does not bind a sync otherwise', () => expect(replicasAfter([], { jsonPointers })).toBe(2));

  test.each([
    '.spec.volumeClaimTemplates[]?.spec.resources',
    '.spec.volumeClaimTemplates[] | select(.metadata.name == "d") | .spec',
  ])('%s keeps an immutable field from being refused', (expression) => {
    const [old, next] = ['1Gi', '2Gi'].map((size) =>
      workload('db', {
        kind: 'StatefulSet',
        spec: `volumeClaimTemplates: [{ metadata: { name: d }, spec: ${claimSpec(size)} }]`,
      }),
    );
    const ignoreDifferences = [{ group: 'apps', kind: 'StatefulSet', jqPathExpressions: [expression] }];
    expect(deliverAll(byApplication([], { ignoreDifferences }), [old, next]).results).toEqual(['db refused']);
    expect(deliverAll(byApplication(RESPECT, { ignoreDifferences }), [old, next]).step.failures).toEqual([]);
  });
});
