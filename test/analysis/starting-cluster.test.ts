import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findingsOf, simulate } from '../../src/analysis';
import { filledObjectsOf } from '../../src/analysis/starting-cluster';
import { Caches } from '../../src/base';
import { asJson, withoutSecretValues } from '../../src/kube';
import { configMap, secret, service, workload } from '../support/manifests';
import { memoryWorkspace } from '../support/memory-host';
import { networkPolicy } from '../support/network';
import { apply, play } from '../support/play';
import { runs } from '../support/runs';

const options = runs(6);

const NAMES = ['till', 'stock', 'desk'];

function application(name: string, { tag = 1, password = 'hunter2', url = 'http://stock', isClosed = false } = {}) {
  const container = `envFrom: [{ secretRef: { name: ${name} } }, { configMapRef: { name: urls } }]`;
  return (
    workload(name, { image: `${name}:${tag}`, container }) +
    service(name, `app: ${name}`) +
    secret(name, `password: ${password}`) +
    (name === 'desk' ? configMap('urls', `STOCK_URL: "${url}"`) : '') +
    (isClosed ? networkPolicy(name, name, 'policyTypes: [Ingress]') : '')
  );
}

/** The pod of `desk` is missing, so it starts, and reads its Secret, while the snapshot comes to rest. */
function snapshotText(): string {
  const { store } = play(apply(NAMES.map((name) => application(name)).join(''))).final;
  const kept = store.all().filter(({ kind, metadata }) => kind !== 'Pod' || !metadata.name.startsWith('desk'));
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'List',
    items: kept.map((each) => withoutSecretValues(asJson(each))),
  });
}

const SNAPSHOT = snapshotText();

function simulationsOf(texts: readonly string[], config = '') {
  const sets = Object.fromEntries(NAMES.map((name, i) => [`${name}/app.yaml`, texts[i]]));
  const { workspace } = memoryWorkspace({
    '.drydockrc': `baseline: live.json\n${config}`,
    'live.json': SNAPSHOT,
    ...sets,
  });
  return workspace.sets().map((set) => workspace.check(set).simulation);
}

test('sets that share a played snapshot fare as each does on one of its own, with its values written in', () => {
  const edit = fc.record({
    tag: fc.constantFrom(1, 2),
    password: fc.constantFrom('hunter2', 'other'),
    url: fc.constantFrom('http://stock', 'http://till:81'),
    isClosed: fc.boolean(),
  });
  const config = fc.constantFrom('', 'sets: [{ name: first, path: stock }, { path: till, after: [first] }]');
  const seen = (simulation) =>
    JSON.stringify([findingsOf(simulation), simulation.current.run.start, simulation.current.step]);
  const property = fc.property(fc.tuple(edit, edit, edit), config, (edits, declared) => {
    const simulations = simulationsOf(
      NAMES.map((name, i) => application(name, edits[i])),
      declared,
    );
    expect(simulations).toHaveLength(NAMES.length);
    for (const shared of simulations) {
      const { input } = shared;
      const objects = structuredClone(filledObjectsOf(input.baseline));
      const alone = simulate({ ...input, baseline: { ...input.baseline, objects, filled: {} }, caches: new Caches() });
      expect(seen(shared)).toBe(seen(alone));
    }
  });
  fc.assert(property, options);
});

test('the sets on one snapshot start from the very same objects', () => {
  const pods = simulationsOf(NAMES.map((name) => application(name)))
    .filter(({ input }) => input.label !== 'desk')
    .map(({ current }) =>
      current.run.start.find(({ kind, metadata }) => kind === 'Pod' && metadata.name.startsWith('desk')),
    );
  expect(pods).toEqual([expect.anything(), expect.anything()]);
  expect(pods[0]).toBe(pods[1]);
});
