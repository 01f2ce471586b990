import { describe, expect, test } from 'vitest';
import { AS_WRITTEN, type Changes, type Filter, type WhatIf } from '../../src/timeline';
import { apply } from '../support/play';
import { previewOf } from './preview';
import { caller, chart, deployment, OPEN, policy, service, together } from './support';

const secret = (password: string) =>
  `apiVersion: v1\nkind: Secret\nmetadata: { name: db }\nstringData: { password: ${password} }\n`;
const settings = (password: string) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: settings }\ndata: { url: 'postgres://shop:${password}@db', size: '${password.length}' }\n`;
const linesOf = ({ entries }: Pick<Changes, 'entries'>) =>
  entries.map(({ type, about, text }) => `${type} ${about?.name}: ${text}`);

function planned(before: string | undefined, after: string, whatIf: WhatIf = AS_WRITTEN) {
  const preview = previewOf({ 'shop.yaml': after }, 'shop.yaml', whatIf, before);
  const changes = (filter: Partial<Filter> = {}) => {
    const question = { topic: 'changes', query: { filter: { ...OPEN.filter, ...filter } } } as const;
    return (preview.send({ type: 'ask', question }) as { answer: { value: Changes } }).answer.value;
  };
  return {
    ...preview,
    changes,
    compare: (entry: number, lane = changes().entries[entry].about!.id) =>
      preview.send({ type: 'compare', entry, lane }),
  };
}

test('an object that a finalizer holds is not told as deleted', () => {
  const held = settings('a').replace('name: settings', 'name: settings, finalizers: [example.com/keep]');
  const scenario = 'kubectl apply -f a.yaml\nkubectl delete configmap settings --wait=false\n';
  const { lookups } = previewOf({ 'a.yaml': held, 'a.drydock': scenario }, 'a.drydock').exported();
  expect(lookups.plan().at(-1).text).toMatch(/^stays in the cluster, terminating: .* example.com.keep$/);
});

describe('the plan of a set', () => {
  const shop = (image: string, port: number) =>
    together(deployment('stock', { image }), service('stock'), caller('till', 'stock'), policy('guard', 'stock', port));
  const edited = () => planned(shop('stock:1', 80), shop('stock:2', 81));

  test('leads with the harm, and each line has its object', () => {
    const { entries } = edited().changes();
    expect(linesOf({ entries })).toEqual([
      'harm stock: Deployment `till` can no longer reach Service `stock`.',
      'update stock: changes',
      'update guard: changes',
    ]);
    expect(entries[1]).toMatchObject({
      about: { id: 'Deployment/default/stock' },
      pods: expect.stringMatching(/^2 pods restart/),
      details: ['containers[main].image: stock:1 → stock:2'],
    });
  });

  test('follows the filter, and an entry keeps its index', () =>
    expect(edited().changes({ kind: 'NetworkPolicy' })).toMatchObject({ total: 3, entries: [{ index: 2 }] }));

  test('is in an export too', () => {
    const { changes, exported } = edited();
    expect(
      exported()
        .lookups.plan()
        .map(({ text }) => text),
    ).toEqual(changes().entries.map(({ text }) => text));
  });

  test("gives an object's two versions, without defaults", () => {
    const { before, after, title } = edited().compare(1) as { title: string; before: string; after: string };
    expect([title, after]).toEqual(['Deployment stock', before.replace('stock:1', 'stock:2')]);
    expect(after).toContain('image: stock:2');
    expect(after).not.toMatch(/imagePullPolicy|status|uid/);
  });

  test('gives no versions for an entry that is now about another object', () =>
    expect(edited().compare(1, 'NetworkPolicy/default/guard')).toEqual({ type: 'nothing' }));

  test('tells that a mended policy lets a call through', () =>
    expect(linesOf(planned(shop('stock:1', 81), shop('stock:1', 80)).changes())).toContain(
      'remark stock: Deployment `till` can now reach Service `stock`.',
    ));

  test('goes on with what is tried in "what if"', () => {
    const workload = { id: 'Deployment/default/web', kind: 'Deployment', name: 'web', namespace: 'default' };
    const { entries } = planned(undefined, deployment('web'), {
      images: [],
      moves: [{ type: 'restart', workload }],
    }).changes();
    expect(entries.map(({ type, command }) => [type, command?.text])).toEqual([
      ['create', undefined],
      ['update', expect.stringContaining('rollout restart')],
    ]);
  });
});

test.each([
  [
    'changed',
    together(secret('hunter2-old'), settings('hunter2-old')),
    together(secret('hunter2-newer'), settings('hunter2-newer')),
  ],
  ['created', service('web'), together(service('web'), secret('hunter2-new'), settings('hunter2-new'))],
  ['dropped', together(service('web'), secret('hunter2-old'), settings('hunter2-old')), service('web')],
  [
    'refused',
    together(secret('hunter2-old'), settings('a')),
    together(`${secret('hunter2-new')}type: other\n`, settings('bc')),
  ],
])('a Secret that is %s shows no value in the plan or in a difference', (_, before, after) => {
  const { changes, compare } = planned(before, after);
  const { entries } = changes();
  const versions = entries.map(({ index }) => compare(index));
  expect(versions).toMatchObject([{ type: 'versions' }, { type: 'versions' }]);
  expect(JSON.stringify(versions)).toContain('password');
  expect(JSON.stringify([entries, versions])).not.toMatch(/hunter2|aHVudGVyM/);
});

test('a scenario tells each command against the state before it', () => {
  const { ask } = chart(
    `${apply(deployment('web'))}kubectl get pods\nkubectl scale deployment/web --replicas 3\nkubectl delete deployment/web`,
  );
  expect(ask('changes', { filter: OPEN.filter }).entries).toMatchObject([
    { type: 'create', pods: '2 pods' },
    { type: 'update', pods: '2 → 3 pods', details: ['spec.replicas: 2 → 3'] },
    { type: 'delete', command: { text: 'kubectl delete deployment/web' } },
  ]);
});

test.each([
  ['kubectl delete deployment/web --dry-run=server', []],
  [apply(deployment('api'), '--dry-run=server'), []],
  [apply(deployment('web', { replicas: 3 })).replace('apply', 'replace'), ['update web: changes']],
])('a command that keeps the object is not told as its end: %#', (command, lines) =>
  expect(linesOf(chart(apply(deployment('web')) + command).ask('changes', { filter: OPEN.filter })).slice(1)).toEqual(
    lines,
  ),
);

test('a pod that a budget keeps from a drain cannot be evicted', () => {
  const budget = `apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: { name: web }\nspec: { minAvailable: 3, selector: {} }\n`;
  const { ask } = chart(
    `${apply(together(deployment('web', { replicas: 3 }), budget))}kubectl drain node-1 --timeout 10s`,
  );
  expect(ask('changes', { filter: OPEN.filter }).entries.filter(({ type }) => type === 'refuse')).toMatchObject([
    { text: 'cannot be evicted' },
  ]);
});

test.each([
  ['an upgrade', deployment('web', { replicas: 1 }), deployment('web'), 'changes'],
  ['a first install', undefined, deployment('web'), 'cluster'],
  ['a first install with nothing to draw', undefined, secret('x'), 'changes'],
])('%s opens on its view', (_, before, after, view) =>
  expect(planned(before, after).ready().summary.opensOn).toBe(view),
);
