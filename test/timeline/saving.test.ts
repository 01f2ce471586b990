import { describe, expect, test } from 'vitest';
import { AS_WRITTEN, type WhatIfAction, type WhatIf } from '../../src/timeline';
import { rollout } from '../support/manifests';
import { apply, play } from '../support/play';
import { previewOf } from './preview';
import { caller, deployment, policy, service, together } from './support';

const then = (...moves: WhatIfAction[]): WhatIf => ({ images: [], moves });
const drain = (node: string): WhatIfAction => ({ type: 'drain', node });
const object = (kind: string, name: string, rest = '', metadata = '') =>
  `apiVersion: v1\nkind: ${kind}\nmetadata: { name: ${name}, ${metadata} }\n${rest}\n`;
const requesting = (cpu: string) => `resources: { requests: { cpu: ${cpu} } }`;
const reading = (name: string, key: string) =>
  `env: [{ name: A, valueFrom: { configMapKeyRef: { name: ${name}, key: ${key} } } }]`;
const job = (name: string, hook: string) => `apiVersion: batch/v1
kind: Job
metadata: { name: ${name}, annotations: { helm.sh/hook: "${hook}" } }
spec: { template: { spec: { restartPolicy: Never, containers: [{ name: main, image: ${name}:1 }] } } }
`;

/** Saves the preview of `shop/web.yaml`, and plays the result in a workspace that holds nothing else. */
function savedAndReplayed(files: Record<string, string>, whatIf = AS_WRITTEN, committed?: string) {
  const preview = previewOf(files, 'shop/web.yaml', whatIf, committed);
  const saved = preview.save();
  const replay = previewOf(saved, 'saved.drydock');
  const [shown, replayed] = [preview, replay].map((each) => each.ready().summary);
  const courseOf = ({ axis, verdict: { fates, ending } }: typeof shown) => ({ axis, fates, ending });
  expect(courseOf(replayed)).toEqual(courseOf(shown));
  expect(saved['saved.drydock']).not.toContain('does not play');
  return { preview, replay, saved, headline: replayed.verdict.headline };
}

describe('a saved set plays as its preview did', () => {
  const web = deployment('web', { container: requesting('1') });

  test('on the declared nodes, where a drain gets stuck', () => {
    const files = { 'shop/web.yaml': web, '.drydockrc': 'nodes: [{ name: pool, count: 2, cpu: 1 }]' };
    expect(savedAndReplayed(files, then(drain('pool-1'))).headline).toBe('Deployment `web` gets stuck');
  });

  test('with two restarts and a bad image of an Argo Rollout', () => {
    const workload = { id: '', kind: 'Rollout.argoproj.io', name: 'web', namespace: 'default' };
    const files = { 'shop/web.yaml': rollout('web', 'canary: { steps: [{ setWeight: 50 }, { pause: {} }] }') };
    const moves = then({ type: 'restart', workload }, { type: 'restart', workload }, { type: 'bad-image', workload });
    const { headline, replay } = savedAndReplayed(files, moves);
    expect(headline).toBe('Rollout `web` gets stuck');
    expect(replay.exported().timeline.lanes.filter(({ kind }) => kind === 'ReplicaSet')).toHaveLength(4);
  });

  test('with what it found elsewhere in the workspace, and no more of that', () => {
    const { headline, saved } = savedAndReplayed({
      'shop/web.yaml': deployment('web', { container: reading('settings', 'gone') }),
      'config/all.yaml': together(object('ConfigMap', 'settings', 'data: { a: b }'), object('ConfigMap', 'unrelated')),
    });
    expect(headline).toBe('Deployment `web` gets stuck');
    expect(JSON.stringify(saved)).not.toContain('unrelated');
  });

  test('after the sets that come first, in its own namespace', () => {
    const { headline } = savedAndReplayed({
      'shop/web.yaml': web,
      'platform/all.yaml': together(
        object('Namespace', 'shop'),
        object('ResourceQuota', 'q', 'spec: { hard: { pods: 1 } }'),
      ),
      '.drydockrc': 'namespace: shop\nsets: [{ name: platform, path: platform }, { path: shop, after: platform }]',
    });
    expect(headline).toBe('Deployment `web` gets stuck');
  });

  test.each(['', 'apply: client-side', 'apply: server-side', 'apply: helm'])(
    'as an upgrade under %j, with its hooks and what it prunes',
    (method) => {
      const set = (image: string) =>
        together(deployment('web', { image }), job('migrate', 'pre-upgrade'), job('smoke', 'test'));
      const { replay } = savedAndReplayed(
        { 'shop/web.yaml': set('web:2'), '.drydockrc': `${method}\nprune: true\nassume: ['migrate:* runs=20s']` },
        { images: [{ image: 'web:1', startsMs: 400, stopsMs: 9000, fails: 'none' }], moves: [] },
        together(set('web:1'), service('old', 'app: web')),
      );
      expect(replay.exported().timeline.lanes.find(({ name }) => name === 'old')?.fate).toBe('deleted');
    },
  );

  test('as a first install, if nothing differs from the baseline', () => {
    expect(Object.keys(savedAndReplayed({ 'shop/web.yaml': web }, AS_WRITTEN, web).saved)).toEqual([
      'saved.drydock',
      'saved.set.rendered',
    ]);
  });

  test('or says that it does not', () => {
    const noJson = 'type: kubernetes.io/dockerconfigjson\nstringData: { .dockerconfigjson: text }';
    const { send } = previewOf({ 'db.yaml': object('Secret', 'db', noJson) }, 'db.yaml');
    expect(send({ type: 'scenario', name: 'saved' })).toMatchObject({
      playsTheSame: false,
      files: [{ text: expect.stringMatching(/^# This does not play as the preview did/) }, {}],
    });
  });
});

describe("a scenario's copy", () => {
  const copyOf = (text: string) =>
    previewOf({ 's.drydock': text }, 's.drydock').send({ type: 'scenario', name: 'saved' });

  test('plays the same without its Secret values and its expectations', () => {
    expect(copyOf(`${apply(object('Secret', 'db', 'stringData: { password: hunter2 }'))}expect refusal`)).toMatchObject(
      { playsTheSame: true },
    );
  });

  test('or says that it does not, as when a broken Secret is left out', () => {
    expect(copyOf(apply(together(service('web'), object('Secret', 'db', 'stringData: [hunter2'))))).toMatchObject({
      playsTheSame: false,
      files: [{ text: expect.stringMatching(/^# This does not play as the preview did/) }],
    });
  });
});

describe('on a snapshot', () => {
  const PASSWORD = 'env: [{ name: PASSWORD, value: private-env }]';
  const billing = deployment('billing', {
    replicas: 3,
    container: `${PASSWORD}\n          args: [private-arg]\n          ${requesting('3')}`,
  });
  const ledger = deployment('ledger', { container: PASSWORD, spec: 'serviceName: ledger' }).replace(
    'Deployment',
    'StatefulSet',
  );
  const cluster = play(
    `assume broken:* fails=crash\n${apply(
      together(
        billing,
        ledger,
        service('billing'),
        deployment('broken', { replicas: 1 }),
        deployment('web', { container: reading('settings', 'mode') }),
        service('web'),
        object(
          'ConfigMap',
          'settings',
          'data: { mode: private-value, private-key: x }',
          'annotations: { a: private-note }',
        ),
        object('Namespace', 'private-space'),
        object('ResourceQuota', 'quota', 'spec: { hard: { services: 3 } }'),
        `apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: { name: private-guard }\nspec: { minAvailable: 2, selector: { matchLabels: { app: billing } } }\n`,
      ),
    )}kubectl get all,cm,quota,ns,nodes,pdb,endpointslices,controllerrevisions -o yaml`,
  );
  const onSnapshot = (web: string, settings = '') => ({
    'shop/web.yaml': web,
    'prod.yaml': cluster.steps.at(-1)!.stdout,
    '.drydockrc': `baseline: prod.yaml\n${settings}`,
  });
  const update = (container: string) => deployment('web', { image: 'web:2', container });

  test('neither a scenario nor an export holds anything of what the apply leaves alone', () => {
    const { preview, replay, saved, headline } = savedAndReplayed(
      onSnapshot(
        update(
          `${reading('settings', 'mode').slice(0, -1)}, { name: B, value: $(A) }]\n          envFrom: [{ configMapRef: { name: settings } }]`,
        ),
      ),
    );
    expect([preview.ready().summary.verdict.headline, headline]).toEqual(['Applies cleanly', 'Applies cleanly']);
    expect(preview.ready().summary.workloads.map(({ name }) => name)).toContain('billing');
    for (const text of [JSON.stringify(saved), preview.html(), replay.html()])
      expect(text.match(/private-\w+|billing|ledger|broken/gi)).toBeNull();
    const { timeline } = preview.exported();
    expect(timeline.lanes.filter(({ depth }) => depth === 0).map(({ kind }) => kind)).toEqual([
      'Deployment',
      'Service',
    ]);
    expect(timeline.summary.verdict.fates).toEqual(preview.ready().summary.verdict.fates);
  });

  test("an Argo Rollout behind a new Service keeps its pods, but not its variables' values", () => {
    const web = rollout('web', 'canary: { steps: [{ pause: {} }] }', { container: PASSWORD });
    const { steps } = play(`${apply(web)}kubectl get rollouts,rs,pods -o yaml`, {}, { exact: false });
    const { saved, headline } = savedAndReplayed({ ...onSnapshot(service('web')), 'prod.yaml': steps[1].stdout });
    expect(headline).toBe('Applies cleanly');
    expect(JSON.stringify(saved)).toContain('stableRS');
    expect(JSON.stringify(saved)).not.toContain('private-');
  });

  test('the other pods still take their room', () => {
    expect(savedAndReplayed(onSnapshot(update(requesting('2')))).headline).toBe('Deployment `web` gets stuck');
  });

  test('and the other objects their share of a quota', () => {
    const files = onSnapshot(together(update(''), service('web'), service('second', 'app: web')));
    expect(savedAndReplayed(files).headline).toBe('Service `second` is refused');
  });

  test('what is missing stays missing, unless it is declared', () => {
    const web = update(reading('later', 'a'));
    expect(savedAndReplayed(onSnapshot(web)).headline).toBe('Deployment `web` gets stuck');
    expect(savedAndReplayed(onSnapshot(web, 'existing: ConfigMap/later')).headline).toBe('Applies cleanly');
  });

  test("an export's picture and plan name none of the snapshot's policies and callers", () => {
    const running = together(
      deployment('web'),
      service('web'),
      caller('private-caller', 'web'),
      caller('private-other', 'cache'),
      policy('private-policy', 'web', 81),
    );
    const { steps } = play(`${apply(running)}kubectl get all,netpol,endpointslices -o yaml`);
    const files = {
      ...onSnapshot(together(deployment('web'), service('web'), caller('till', 'web'), service('cache', 'app: till'))),
      'prod.yaml': steps[1].stdout,
    };
    const { exported, html } = previewOf(files, 'shop/web.yaml');
    expect(exported().lookups.traffic().connections).toMatchObject([
      { from: 'Deployment/default/till', passages: [{ answer: 'no', reason: 'A policy of the snapshot blocks it.' }] },
    ]);
    expect(html().match(/private-\w+/g)).toEqual(['private-policy']); // In the finding.
  });

  test("an export does not compare a generated ConfigMap with the snapshot's earlier one", () => {
    const { steps } = play(
      `${apply(object('ConfigMap', 'settings-7g2hk4m9bt', 'data: { dsn: private-value }'))}kubectl get cm -o yaml`,
    );
    const files = {
      ...onSnapshot(object('ConfigMap', 'settings-c5t8f6d2hk', 'data: { mode: new }')),
      'prod.yaml': steps[1].stdout,
    };
    const { exported, html } = previewOf(files, 'shop/web.yaml');
    expect(exported().lookups.plan()).toMatchObject([{ text: 'takes the place of settings-7g2hk4m9bt' }]);
    expect(html().match(/private-\w+/g)).toBeNull();
  });

  test('what a drain evicts is named, and its contents are not', () => {
    const { preview, saved, headline } = savedAndReplayed(
      onSnapshot(update('')),
      then(drain('node-1'), drain('node-2')),
    );
    expect(headline).toMatch(/cannot be evicted.*`billing` gets stuck/);
    for (const text of [JSON.stringify(saved), preview.html()]) {
      expect(text).toContain('billing');
      expect(text.match(/private-(?!guard)\w+/g)).toBeNull();
    }
  });
});

describe('the folder for a scenario or an export', () => {
  const chart = (folder: string) => ({ [`${folder}Chart.yaml`]: 'apiVersion: v2\nname: shop\nversion: 1.0.0' });
  test.each([
    ['k8s/web.yaml', {}, '/k8s'],
    ['charts/shop/templates/web.yaml', chart('charts/shop/'), '/charts'],
    ['charts/shop/values.yaml', chart('charts/shop/'), '/charts'],
    ['shop/charts/db/templates/db.yaml', { ...chart('shop/'), ...chart('shop/charts/db/') }, ''],
    ['templates/web.yaml', chart(''), '/.drydock-scenarios'],
  ])('about %s lies outside every chart, or where it reads nothing', (file, others, folder) => {
    const uri = `file:///repo${folder}`;
    expect(previewOf({ [file]: '', ...others }, file).send({ type: 'folders' })).toEqual({
      type: 'folders',
      export: uri,
      scenario: uri,
    });
  });

  test.each([
    ['shop/tests/a.drydock', 'file:///repo/shop/tests'],
    ['shop/templates/a.drydock', undefined],
  ])('is that of %s for its copy, unless Helm would load it', (file, scenario) => {
    expect(previewOf({ [file]: '', ...chart('shop/') }, file).send({ type: 'folders' })).toMatchObject({ scenario });
  });
});

describe('`given` and `deliver`', () => {
  test.each([
    ['given', '`given` goes on with `nodes`'],
    ['given nodes', 'takes one file'],
    ['given existing db', '`Kind/name`'],
    ['sleep 1\ngiven nodes a.yaml', 'only `assume` lines may stand above it'],
    ['given baseline a.yaml\ngiven snapshot a.yaml', 'beside the `given baseline` above'],
    ['given nodes gone.yaml', '`gone.yaml` does not exist'],
    ['given earlier broken.yaml', '`broken.yaml:'],
    ['given snapshot nameless.yaml', 'has no name'],
    ['deliver', 'takes a file'],
    ['deliver a.yaml apply=argo', 'has no setting `apply=argo`'],
  ])('%j is not played', (text, message) => {
    const files = {
      'a.yaml': service('web'),
      'broken.yaml': 'a: [',
      'nameless.yaml': 'apiVersion: v1\nkind: Node',
      's.drydock': text,
    };
    expect(previewOf(files, 's.drydock').open()).toEqual({
      status: 'failed',
      message: expect.stringContaining(message),
    });
  });

  test('each `deliver` line upgrades the one before it, and one that cannot read its file prunes nothing', () => {
    const { steps } = play(
      'deliver 1.yaml apply=helm\ndeliver gone.yaml apply=helm\ndeliver 2.yaml apply=helm\nexpect success',
      {
        '1.yaml': together(service('a'), service('b')),
        '2.yaml': service('a'),
      },
    );
    expect(steps.map(({ exitCode }) => exitCode)).toEqual([0, 1, 0, 0]);
    expect(steps[2].stdout).toBe('service/a unchanged\nservice/b pruned\n');
  });
});

test('a saved set keeps its version of Kubernetes', () => {
  const files = { '.drydockrc': 'kubernetes: 1.31.4', 'shop/web.yaml': deployment('web') };
  expect(previewOf(files, 'shop/web.yaml').save()['saved.drydock']).toContain('\ngiven kubernetes 1.31.4\n');
});
