import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findingsOf, simulate, type Simulation } from '../../src/analysis';
import { Caches } from '../../src/base';
import { State } from '../../src/cluster/state';
import { DEFAULT_RELEASE, releaseNamed } from '../../src/kube';
import { Source } from '../../src/manifest';
import { byApplication, byHelmRelease, byKustomization } from '../support/deployers';
import { memoryWorkspace } from '../support/memory-host';
import { atMost } from '../support/policies';
import { runs } from '../support/runs';

function frozen(value) {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

// A cache hands one object to many runs, so a write to a stored object would pass from one run to the next.
const commit = Reflect.get(State.prototype, 'commit');
beforeAll(() => {
  State.prototype.commit = function (this: State, ...args) {
    return frozen(commit.apply(this, args));
  };
});
afterAll(() => {
  State.prototype.commit = commit;
});

const SHOP = readFileSync(new URL('../fuzz/shop.yaml', import.meta.url), 'utf8');
const object = (apiVersion: string, kind: string, name: string, rest = '') =>
  `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: ${name} }\n${rest}\n`;

/** Each differs from the first in a way that some cache could get wrong. */
const VERSIONS = [
  SHOP,
  SHOP.replace('web:1', 'web:2'),
  SHOP.replace('default: { cpu: 200m }', 'default: { cpu: 300m }'),
  SHOP.replace('replicas: 2', 'replicas: 2\n  replicass: 3'),
  SHOP.replace('      initContainers:', '      priorityClassName: urgent\n      serviceAccountName: web\n$&'),
  SHOP.replace('      initContainers:', '      hostnameOverride: web\n      workloadRef: { name: web }\n$&'),
  SHOP.replace('serviceName: db', 'serviceName: other'),
  object('v1', 'Service', 'first', 'spec: { ports: [{ port: 80 }] }') + SHOP.replace(/^#.*\n/, '---\n'),
];
const URGENT = object('scheduling.k8s.io/v1', 'PriorityClass', 'urgent', 'value: 7');
const LIMITS = object('v1', 'LimitRange', 'more', 'spec: { limits: [{ type: Container, default: { memory: 1Gi } }] }');
const NODE = {
  apiVersion: 'v1',
  kind: 'Node',
  metadata: { name: 'only' },
  status: { allocatable: { cpu: '1', memory: '8Gi', pods: '110' }, conditions: [{ type: 'Ready', status: 'True' }] },
};

type Parse = (name: string, text: string) => Source['manifests'];
type Choice = (parse: Parse) => unknown;
const plain = (...values: unknown[]): Choice[] => values.map((value) => () => structuredClone(value));

/** Every field of a simulation's input, with the values that it takes in turn. */
const SETTINGS: Record<string, Choice[]> = {
  label: plain('shop', 'other'),
  files: plain(['shop.yaml'], ['shop.yaml', 'other.yaml']),
  manifests: VERSIONS.map((text) => (parse) => parse('shop.yaml', text)),
  upgrade: [() => undefined, (parse) => ({ manifests: parse('upgrade', VERSIONS[1]), drawn: [] })],
  baseline: [
    ...VERSIONS.map((text): Choice => (parse) => ({ type: 'manifests', label: 'HEAD', manifests: parse('old', text) })),
    () => ({ type: 'empty' }),
    ...[[], [{ kind: 'PriorityClass' }, { kind: 'ServiceAccount' }]].map((closed): Choice => (parse) => ({
      type: 'snapshot',
      label: 'live',
      source: 'live',
      closed,
      objects: bodiesOf(parse('live', LIMITS)),
    })),
  ],
  delivery: plain(
    ...['client-side', 'server-side', 'helm'].flatMap((method) => [
      { method, prune: false, namespace: 'default' },
      { method, prune: true, namespace: 'shop' },
    ]),
    ...[byKustomization({ wait: true }), byHelmRelease(), byApplication(['Replace=true'])].map((each) => each.delivery),
  ),
  removal: plain(undefined, 'Kustomization `shop` has left the files'),
  followed: plain(undefined, ['Deployment default web']),
  declared: plain({}, { baseline: true, delivery: true }),
  release: [() => DEFAULT_RELEASE, () => releaseNamed('1.34'), () => releaseNamed('1.30')],
  exact: plain(false, true),
  elsewhere: ['', URGENT].map((text) => (parse) => () => parse('other.yaml', text)),
  earlier: ['', URGENT, LIMITS].map((text) => (parse) => parse('earlier.yaml', text)),
  later: ['', URGENT].map((text) => (parse) => parse('later.yaml', text)),
  earlierAtBaseline: [() => undefined, (parse) => parse('earlier.yaml', URGENT)],
  presumed: [() => undefined, (parse) => parse('earlier.yaml', LIMITS)],
  admission: [() => undefined, (parse) => parse('admission.yaml', atMost(0))],
  presumedAdmission: [() => undefined, (parse) => parse('admission.yaml', atMost(0))],
  removed: plain(undefined, [{ ref: { kind: 'PriorityClass', name: 'urgent' }, from: 'other' }]),
  nodes: plain(undefined, [NODE]),
  existing: plain([], [{ kind: 'PriorityClass', name: 'urgent' }]),
  imageRules: plain([], [{ glob: 'web:*', behaviour: { fails: 'crash' } }]),
};

const bodies = new WeakMap();
const bodiesOf = (manifests) =>
  bodies.get(manifests) ??
  bodies
    .set(
      manifests,
      manifests.map(({ body }) => body),
    )
    .get(manifests);

/** A parser and caches that go on from one run to the next, as a workspace's do. */
function newSimulator() {
  const caches = new Caches();
  const parsed = new Map<string, Source['manifests']>();
  const parse: Parse = (name, text) => {
    if (!parsed.has(name + text)) parsed.set(name + text, frozen(new Source(name, text).manifests));
    return parsed.get(name + text);
  };
  return (picks: Record<string, number>) => {
    const fields = Object.entries(SETTINGS).map(([key, all]) => [key, all[(picks[key] ?? 0) % all.length](parse)]);
    return simulate({ ...Object.fromEntries(fields), caches });
  };
}

/** All that a user can see of it, as text, which is quick to compare. */
function seen(simulation: Simulation): string[] {
  const steps = [simulation.install, simulation.upgrade].flatMap((trial) => trial?.run.steps ?? []);
  const parts = steps.flatMap(({ stdout, stderr, changes, notes }) => [stdout, stderr, ...changes, ...notes]);
  return [findingsOf(simulation), ...parts].map((part) => JSON.stringify(part));
}

function expectSame(warm: string[], cold: string[]) {
  const parting = cold.findIndex((entry, i) => entry !== warm[i]);
  expect(warm[parting]).toBe(cold[parting]);
  expect(warm).toHaveLength(cold.length);
}

test('the settings that are varied here are all that a simulation has', () => {
  const { workspace } = memoryWorkspace({ 'shop.yaml': URGENT });
  const { input } = workspace.check(workspace.sets()[0]).simulation;
  expect(
    [
      ...new Set([
        ...Object.keys(input),
        'upgrade',
        'followed',
        'later',
        'earlierAtBaseline',
        'presumed',
        'admission',
        'presumedAdmission',
        'removed',
      ]),
    ].sort(),
  ).toEqual([...Object.keys(SETTINGS), 'caches'].sort());
});

test('a run with every cache warm equals one with none, as each setting changes in turn', () => {
  const keys = Object.keys(SETTINGS);
  const picks = fc.record(Object.fromEntries(keys.map((key) => [key, fc.noBias(fc.nat(100))])));
  const property = fc.property(picks, fc.shuffledSubarray(keys, { minLength: keys.length }), (start, order) => {
    const warm = newSimulator();
    const current = { ...start };
    warm(current);
    for (const key of order) {
      current[key]++;
      expectSame(seen(warm(current)), seen(newSimulator()(current)));
    }
  });
  fc.assert(property, runs(3));
});

test('a workspace that has been edited gives the diagnostics of one that was just opened', () => {
  const EDITS = [
    ...VERSIONS.map((text) => ['app/shop.yaml', text]),
    ...['', URGENT, LIMITS].map((text) => ['infra/infra.yaml', text]),
    ...[
      'namespace: shop',
      'apply: server-side\nprune: true',
      'baseline: live.json',
      'baseline: live.json\nexisting: [PriorityClass/urgent]',
      'assume: ["web:* fails=crash"]',
      'nodes: [{ name: only, cpu: 1, memory: 1Gi }]',
      'rules: { unknown-field: off }',
      'sets: [{ name: infra, path: infra }, { path: app, after: [infra] }]',
    ].map((text) => ['.drydockrc', text]),
  ];
  const diagnosticsOf = (workspace) => [
    workspace.diagnostics(),
    ...workspace.sets().map((set) => workspace.check(set).diagnostics),
  ];
  const property = fc.property(fc.array(fc.constantFrom(...EDITS), { minLength: 8 }), fc.boolean(), (edits, exact) => {
    const files = {
      'app/shop.yaml': SHOP,
      'infra/infra.yaml': '',
      '.drydockrc': '',
      'live.json': JSON.stringify({ kind: 'List', apiVersion: 'v1', items: [NODE] }),
    };
    const { workspace } = memoryWorkspace(files, { exact });
    for (const [file, text] of edits) {
      files[file] = text;
      workspace.setBuffer(`/repo/${file}`, text);
      expect(JSON.stringify(diagnosticsOf(workspace))).toBe(
        JSON.stringify(diagnosticsOf(memoryWorkspace(files, { exact }).workspace)),
      );
      expect(workspace.diagnostics()).toEqual([]);
    }
  });
  fc.assert(property, runs(2));
});
