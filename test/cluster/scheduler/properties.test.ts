import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sum } from '../../../src/base/collections';
import { isReady } from '../../../src/kube/pod';
import { millisOf } from '../../../src/kube/quantity';
import { requestsOf } from '../../../src/kube/resources';
import { workload } from '../../support/manifests';
import { apply, play } from '../../support/play';
import { runs } from '../../support/runs';
import { endingOf, podsOf, waitsOf } from '../support';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const key = fc.constantFrom('kubernetes.io/hostname', 'topology.kubernetes.io/zone', 'rack');
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const wishes = fc.record({
  replicas: fc.integer({ min: 1, max: 6 }),
  cpu: fc.constantFrom('100m', '2', '3', '9'),
  pool: maybe(fc.constantFrom('a', 'b')),
  hostPort: maybe(fc.constant(80)),
  apart: maybe(key),
  spread: maybe(key),
});

function deploymentOf({ replicas, cpu, pool, hostPort, apart, spread }, i) {
  const labelSelector = { matchLabels: { app: `app-${i}` } };
  const container = { resources: { requests: { cpu } }, ports: [{ containerPort: 80, hostPort }] };
  const constraint = { labelSelector, topologyKey: spread, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' };
  const spec = {
    nodeSelector: pool && { pool },
    affinity: apart && { podAntiAffinity: { [REQUIRED]: [{ labelSelector, topologyKey: apart }] } },
    topologySpreadConstraints: spread && [constraint],
  };
  return workload(`app-${i}`, { spec: { replicas }, container, pod: spec });
}

test('whatever some cluster could run comes up on assumed nodes, and overcommits none', () => {
  const agent = workload('agent', { kind: 'DaemonSet', container: { resources: { requests: { cpu: 1 } } } });
  const property = fc.property(fc.array(wishes, { minLength: 1, maxLength: 4 }), (all) => {
    const run = play(apply(all.map(deploymentOf).join('') + agent), {}, { exact: false });
    const pods = podsOf(run);
    expect([run.steps[0].stderr, endingOf(run)]).toEqual(['', 'settled']);
    expect(pods.filter((pod) => !isReady(pod)).map((pod) => waitsOf(run, pod)[0]?.text)).toEqual([]);
    for (const { metadata, status } of run.final.store.list('Node')) {
      const placed = pods.filter(({ spec }) => spec.nodeName === metadata.name);
      expect(sum(placed, ({ spec }) => requestsOf(spec).get('cpu'))).toBeLessThanOrEqual(
        millisOf(status.allocatable.cpu),
      );
    }
  });
  fc.assert(property, runs(25, 1));
});
