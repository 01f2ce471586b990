import { describe, expect, test } from 'vitest';
import { clockAt, ticksIn, withFold } from '../../src/timeline';
import { apply } from '../support/play';
import { chart, deployment, OPEN, service, together, WHOLE } from './support';

const rollout = chart(
  `assume web:* starts=2s stops=5s
kubectl apply -f shop.yaml
kubectl set image deployment/web main=web:2`,
  {
    'shop.yaml': together(
      deployment('web', { replicas: 4, spec: 'strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }' }),
      service('web'),
    ),
  },
);
const WEB = 'Deployment/default/web';
const kindsIn = (outline: object) =>
  rollout.ask('rows', { ...OPEN, first: 0, count: 99, window: WHOLE, ...outline }).rows.map(({ kind }) => kind);

describe('lanes', () => {
  test('pods are under their ReplicaSets, old and new told apart, and the plumbing has no lane', () => {
    const shape = rollout.timeline.lanes.map(
      ({ kind, depth, revision }) => `${depth}${kind[0]}${revision?.old ? ' old' : ''}`,
    );
    expect(shape).toEqual(['0D', '1R old', '2P', '2P', '2P', '2P', '1R', '2P', '2P', '2P', '2P', '0S']);
    expect(rollout.pods.map(({ spans }) => !!spans[0].old)).toEqual([
      true,
      true,
      true,
      true,
      false,
      false,
      false,
      false,
    ]);
  });

  test("a pod's bar takes the assumed times", () => {
    const { axis } = rollout.summary;
    const [starting, ready, terminating] = rollout.pods[0].spans;
    expect([starting, ready, terminating].map(({ state }) => state)).toEqual(['starting', 'ready', 'terminating']);
    expect([starting, terminating].map(({ from, to }) => clockAt(axis, to) - clockAt(axis, from))).toEqual([
      2000, 5000,
    ]);
  });

  test("a Service's lane counts its backends", () => {
    expect(rollout.lane('Service/default/web').spans.map(({ label }) => label)).toEqual(['No backends', '4 backends']);
  });

  test('an adopted pod is marked, under its new owner', () => {
    const replicaSet = deployment('web').replace('Deployment', 'ReplicaSet');
    const { lane } = chart(`kubectl run bare --image=web:1 --labels=app=web\n${apply(replicaSet)}`);
    expect(lane('Pod/default/bare')).toMatchObject({ parent: 'ReplicaSet/default/web', marks: [{ type: 'adopted' }] });
  });

  test("a StatefulSet's pod keeps its lane from one revision to the next", () => {
    const set = deployment('db', { replicas: 1 }).replace('Deployment', 'StatefulSet');
    const { pods } = chart(`${apply(set)}kubectl set image statefulset/db main=db:2`);
    expect(pods.map(({ spans }) => spans.map(({ state, old }) => `${old ? 'old ' : ''}${state}`))).toEqual([
      ['old starting', 'old ready', 'old terminating', 'starting', 'ready'],
    ]);
  });
});

describe('rows', () => {
  test('a fold hides what an owner owns, and finding a lane opens it again', () => {
    const folds = withFold(OPEN.folds, WEB, true);
    expect(kindsIn({ folds })).toEqual(['Deployment', 'Service']);
    expect(rollout.ask('position', { ...OPEN, folds, lane: rollout.pods[1].id })).toEqual({
      folds: OPEN.folds,
      index: 3,
      root: WEB,
    });
  });

  test("a Deployment's only ReplicaSet has no row, unless its kind is asked for or something marks it", () => {
    const rowsOf = (text: string, kind?: string) =>
      chart(text)
        .ask('rows', { ...OPEN, filter: { ...OPEN.filter, kind }, first: 0, count: 9, window: WHOLE })
        .rows.map(({ depth, kind, parent }) => `${depth} ${kind} ${parent?.split('/')[0] ?? ''}`.trim());
    const install = apply(deployment('web', { replicas: 1 }));
    expect(rowsOf(install)).toEqual(['0 Deployment', '1 Pod Deployment']);
    expect(rowsOf(install, 'ReplicaSet')).toEqual(['0 Deployment', '1 ReplicaSet Deployment']);
    const refused = deployment('web').replace('containers:', 'serviceAccountName: none\n      containers:');
    expect(rowsOf(apply(refused))).toEqual(['0 Deployment', '1 ReplicaSet Deployment']);
  });

  test('a filter keeps the owners of what it finds', () => {
    const filter = (part: object) => kindsIn({ filter: { ...OPEN.filter, ...part } });
    expect(filter({ text: rollout.pods[0].name.toUpperCase() })).toEqual(['Deployment', 'ReplicaSet', 'Pod']);
    expect(filter({ kind: 'Service' })).toEqual(['Service']);
    expect(filter({ namespace: 'other' })).toEqual([]);
  });

  test('an answer is no larger than its window, however large the run', () => {
    const spec = 'strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }';
    const { ask, lane } = chart(
      `${apply(deployment('web', { replicas: 200, spec }))}kubectl set image deployment/web main=web:2`,
    );
    const window = { ...WHOLE, columns: 20 };
    const { total, rows } = ask('rows', { ...OPEN, first: 0, count: 10, window });
    expect([total, rows.length]).toEqual([403, 10]);
    expect(lane(WEB).spans.length).toBeGreaterThan(200);
    expect(rows[0].spans.length).toBeLessThanOrEqual(41);
    expect(ask('chart', { window })!.series.length).toBeLessThanOrEqual(63);
    expect(ask('log', { at: 1 }).entries.length).toBeLessThanOrEqual(60);
    expect(ask('picture', { ...OPEN, at: 1 }).cards[0].pods).toMatchObject({
      cells: undefined,
      tally: [{ count: 200 }],
    });
  });
});

describe('the axis', () => {
  test('a long wait is shortened and marked, and the clock still tells the truth', () => {
    const { axis } = chart(`${apply(deployment('web'))}sleep 3600\nkubectl rollout restart deployment/web`).summary;
    const idle = axis.filter(({ type }) => type === 'idle');
    expect(idle.map(({ fromMs, toMs }) => toMs - fromMs)).toEqual([3_600_000]);
    expect(idle[0].to - idle[0].from).toBeLessThan(0.2);
    expect(clockAt(axis, 1)).toBe(3_601_600);
  });

  test('a run that is nearly all waits still has times', () => {
    const { axis } = chart(`assume web:1 fails=crash\n${apply(deployment('web'))}`).summary;
    const ticks = ticksIn(axis, { ...WHOLE, columns: 6 });
    expect(ticks.filter(({ ms }) => ms > 60_000).length).toBeGreaterThan(1);
    for (const { at, ms } of ticks) expect(clockAt(axis, at)).toBe(ms);
  });

  test('the steady pace of a slow rollout is not idle', () => {
    const spec = 'strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }';
    const text = `assume web:* starts=30s\n${apply(deployment('web', { replicas: 10, spec }))}kubectl set image deployment/web main=web:2`;
    expect(chart(text).summary.axis.map(({ type }) => type)).not.toContain('idle');
  });

  test('ticks are round times where the clock shows them', () => {
    const { axis } = rollout.summary;
    const ticks = ticksIn(axis, { ...WHOLE, columns: 5 });
    expect(ticks.map(({ ms }) => ms)).toEqual([0, 5000, 10_000, 15_000]);
    for (const { at, ms } of ticks) expect(clockAt(axis, at)).toBe(ms);
  });
});

test('the chart shows that terminating pods pile up beyond the surge', () => {
  const { series, peaks } = rollout.ask('chart', { lane: 'Service/default/web', window: WHOLE })!;
  expect(series.at(-1)).toMatchObject({ ready: 4, starting: 0, terminating: 0, surge: 5, floor: 4 });
  expect(peaks).toMatchObject([
    { type: 'pods', count: 8 },
    { type: 'terminating', count: 3 },
  ]);
});

test.each(['crash', 'pull'])('the chart tells pods that fail to %s from those that start', (how) => {
  const { ask } = chart(
    `assume web:2 fails=${how}\n${apply(deployment('web'))}kubectl set image deployment/web main=web:2`,
  );
  expect(ask('chart', { window: WHOLE })!.series.at(-1)).toMatchObject({ ready: 2, starting: 0, failed: 1 });
});

test('the workload that the most pods leave has the focus, however small', () => {
  const { summary } = chart(
    `${apply(together(deployment('big', { replicas: 20 }), deployment('web')))}kubectl rollout restart deployment/web`,
  );
  expect(summary.focus).toBe(WEB);
});

test('a first install opens at the top, on the workload that is reached from outside', () => {
  const entrance = service('web').replace('spec: {', 'spec: { type: LoadBalancer,');
  const { summary, timeline } = chart(
    apply(together(deployment('big', { replicas: 5 }), service('big'), deployment('web'), entrance)),
  );
  expect([summary.focus, timeline.lanes[0].id]).toEqual([WEB, WEB]);
});

describe('details', () => {
  test('refused pods are a cause only if they stay refused for a while', () => {
    const web = deployment('web').replace('containers:', 'serviceAccountName: web\n      containers:');
    const account = '{ apiVersion: v1, kind: ServiceAccount, metadata: { name: web } }\n';
    const latest = (text: string) => chart(text).ask('details', { lane: WEB, at: 1 })!.causes[0].what;
    expect(latest(apply(together(web, account)))).toBe('is created');
    expect(latest(`${apply(web).replace('\n', ' &\n')}sleep 20\n${apply(account)}`)).toBe('cannot create its pods');
  });

  test("a new pod's causes lead back to the command and the line", () => {
    const { causes } = rollout.ask('details', { lane: rollout.pods.at(-1)!.id, at: 1 })!;
    expect(causes.slice(0, 3).map(({ what }) => what)).toEqual([
      'is ready',
      expect.stringMatching(/^is placed on/),
      'is created',
    ]);
    expect(causes.length).toBeLessThanOrEqual(7);
    expect(causes.at(-1)).toMatchObject({
      about: { id: WEB },
      text: '`kubectl set image deployment/web main=web:2` asks for it.',
      link: { label: 'shop.yaml spec.template.spec.containers.0.image' },
    });
  });

  test('the difference is from before the last step that changed the object', () => {
    expect(rollout.ask('details', { lane: WEB, at: 1 })!.differences![0]).toEqual({
      path: 'spec.template.spec.containers[0].image',
      before: 'web:1',
      after: 'web:2',
    });
    expect(rollout.ask('details', { lane: WEB, at: rollout.summary.steps[0].from })!.differences).toBeUndefined();
  });

  test("a declared variable hides a Service's", () => {
    const container = 'env: [{ name: API_SERVICE_HOST, value: mine }]';
    const { ask, pods } = chart(apply(together(service('api'), deployment('web', { container }))));
    const [{ declared, fromServices }] = ask('details', { lane: pods[0].id, at: 1 })!.environments;
    expect([...declared, ...fromServices].filter(({ name }) => /^API_SERVICE/.test(name))).toMatchObject([
      { name: 'API_SERVICE_HOST', value: 'mine' },
      { name: 'API_SERVICE_PORT', value: '80' },
    ]);
  });

  test('a declared variable leads to its entry', () => {
    const container = 'env: [{ name: A, value: a }, { name: B, value: b }]';
    const { ask, pods } = chart('kubectl apply -f web.yaml', { 'web.yaml': deployment('web', { container }) });
    const [{ declared }] = ask('details', { lane: pods[0].id, at: 1 })!.environments;
    expect(declared[1].link?.label).toBe('web.yaml spec.template.spec.containers.0.env.1');
  });

  test('a container has the variables of the Services that were there when it started', () => {
    const { ask, pods } = chart(
      `${apply(deployment('web', { replicas: 1 }))}${apply(service('api'))}kubectl rollout restart deployment/web`,
    );
    const hasApi = pods.map(({ id, spans }) => {
      const [{ fromServices }] = ask('details', { lane: id, at: spans[1].from })!.environments;
      return fromServices.some(({ name }) => name === 'API_SERVICE_HOST');
    });
    expect(hasApi).toEqual([false, true]);
  });
});
