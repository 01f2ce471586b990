import { describe, expect, test } from 'vitest';
import { Source } from '../../../src/manifest';
import { Snapshots, WorkspaceError } from '../../../src/workspace';
import { block, object } from '../../support/manifests';
import { MemoryHost, memoryWorkspace } from '../../support/memory-host';
import { BY_PARAMETER, limits } from '../../support/policies';

const metadata = { name: 'db', namespace: 'shop' };
const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{"stringData":{"password":"hunter2"}}' };
const secret = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { ...metadata, annotations },
  data: { password: btoa('hunter2') },
};
const kubectl = ({ args: [verb, resource] }) => {
  if (verb === 'config') return { stdout: resource === 'view' ? 'shop' : 'prod\n' };
  if (resource === 'Node')
    return { ending: 'failed', stderr: 'Error from server (Forbidden): nodes is forbidden' } as const;
  return { stdout: JSON.stringify({ items: resource === 'Secret' ? [secret] : [] }) };
};
const snapshotsOn = (host) => new Snapshots({ host, trusted: true, folder: '/' });
const baselineIn = (text: string) => {
  const { workspace } = memoryWorkspace({
    'prod.yaml': text,
    'a.yaml': block.service('a'),
    '.drydockrc': 'baseline: prod.yaml',
  });
  expect(workspace.sets().map(({ files }) => files)).toEqual([['/repo/a.yaml']]);
  const { baselineGap, simulation } = workspace.check(workspace.sets()[0]);
  if (baselineGap?.extent === 'baseline') throw new Error(baselineGap.message);
  return simulation.input.baseline;
};

test('one is taken by reading only, and holds no value of a Secret', () => {
  const host = new MemoryHost({}, { kubectl });
  const { text, unknownKinds } = snapshotsOn(host).take({ context: snapshotsOn(host).currentContext() });
  expect(text).not.toMatch(/hunter2|aHVudGVyMg/);
  expect(new Set(host.commands.map(({ args }) => args[0]))).toEqual(new Set(['config', 'get']));
  const { objects, closed } = baselineIn(text);
  expect(objects).toMatchObject([{ metadata, data: { password: 'REDACTED' } }]);
  expect(closed).toContainEqual({ kind: 'ConfigMap', namespace: 'shop' });
  expect([unknownKinds, closed.some(({ kind }) => kind === 'Node')]).toEqual([['Node'], false]);
});

test('an immutable Secret is not blamed for a value that the snapshot lacks', () => {
  const sealed = { apiVersion: 'v1', kind: 'Secret', metadata, type: 'Opaque', immutable: true };
  const { workspace } = memoryWorkspace({
    '.drydockrc': 'baseline: prod.json',
    'prod.json': JSON.stringify({ ...sealed, data: { password: 'REDACTED' } }),
    'secret.json': JSON.stringify({ ...sealed, stringData: { password: 'hunter2' } }),
  });
  const { diagnostics, simulation } = workspace.check(workspace.sets()[0]);
  expect([diagnostics, simulation.shown.steps[0].exitCode]).toEqual([[], 0]);
});

describe('with custom resources', () => {
  const definition = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.com' },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: 'object', description: 'Prose' } },
        },
      ],
    },
  };
  const widget = { apiVersion: 'example.com/v1', kind: 'Widget', metadata };
  const taken = (apis) => {
    const lists = { CustomResourceDefinition: [definition], widgets: [widget], APIService: apis };
    const serve = ({ args }) => ({ stdout: JSON.stringify({ items: lists[args[1].split('.')[0]] ?? [] }) });
    return snapshotsOn(new MemoryHost({}, { kubectl: serve })).take({ context: 'a', namespaces: ['shop'] }).text;
  };

  test('it holds them, and their definitions without the prose', () => {
    const text = taken([{ spec: { group: 'metrics.k8s.io', service: {} } }]);
    const { objects, closed } = baselineIn(text);
    expect(objects).toMatchObject([{ kind: 'CustomResourceDefinition' }, widget]);
    expect(closed.slice(-2)).toEqual([
      { kind: 'CustomResourceDefinition' },
      { kind: 'Widget.example.com', namespace: 'shop' },
    ]);
    expect(text).not.toContain('Prose');
  });

  test('an aggregated API leaves other kinds unknown', () => {
    const { closed } = baselineIn(taken([{ spec: { group: 'route.example.com', service: {} } }]));
    expect(closed).not.toContainEqual({ kind: 'CustomResourceDefinition' });
  });
});

test.each([
  ['replicas: 2', 'replicas: two', /line 6: .*`replicas`/],
  [/ {6}containers:[^]*/, '', /line 14: .*container/],
  ['name: web', 'labels: {}', /line 3: An object has no name/],
])('one that no cluster would serve is refused by its line (%s)', (from, to, message) => {
  expect(() => baselineIn(block.deployment('web').replace(from, to))).toThrow(message);
});

test('one that was written by hand gets its defaults', () => {
  expect(baselineIn(block.deployment('web')).objects).toMatchObject([
    { metadata: { namespace: 'default' }, spec: { strategy: { type: 'RollingUpdate' } } },
  ]);
});

test('a cluster that cannot be reached gives none', () => {
  const host = new MemoryHost({}, { kubectl: () => ({ ending: 'failed', stderr: 'The connection was refused' }) });
  expect(() => snapshotsOn(host).take({ context: 'a', namespaces: 'all' })).toThrow(WorkspaceError);
});

test("kubectl's own output closes only what it holds", () => {
  expect(baselineIn(JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [secret] })).closed).toEqual([
    { kind: 'Secret', namespace: 'shop' },
  ]);
});

test('one holds the admission policies, and only their parameters of other namespaces', () => {
  const served = new Source(
    'cluster',
    BY_PARAMETER + limits(1) + object('v1', 'ConfigMap', 'other', '', 'namespace: policy'),
  ).manifests;
  const cluster = (command) => {
    const [verb, resource] = command.args;
    const isAsked = ({ kind, metadata: { namespace } }) =>
      resource.split('.')[0] === kind && (!namespace || command.args.includes(`--namespace=${namespace}`));
    return verb === 'get'
      ? { stdout: JSON.stringify({ items: served.map(({ body }) => body).filter(isAsked) }) }
      : kubectl(command);
  };
  const { text } = snapshotsOn(new MemoryHost({}, { kubectl: cluster })).take({ context: 'prod' });
  expect(baselineIn(text).objects.map(({ metadata: { name } }) => name)).toEqual(['few', 'few', 'limits']);
  const { workspace } = memoryWorkspace({
    'prod.yaml': text,
    'a.yaml': block.deployment('web').replace('name: web', 'name: web\n  namespace: default'),
    '.drydockrc': 'baseline: prod.yaml',
  });
  expect(workspace.check(workspace.sets()[0]).diagnostics).toContainEqual(
    expect.objectContaining({ rule: 'admission-denied', severity: 'error' }),
  );
});
