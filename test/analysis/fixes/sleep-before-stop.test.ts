import { expect, test } from 'vitest';
import { causesNoFinding, hoversOf, sleepOffersOf } from '../../../src/analysis';
import { formatPath } from '../../../src/base';
import { nearestRelease } from '../../../src/kube';
import { service, workload } from '../../support/manifests';
import { INGRESS, route } from '../../support/routes';
import { load, type Settings } from '../fixture';
import { after } from './support';

const stock = (options = {}) =>
  workload('stock', { spec: 'replicas: 3\nstrategy: { type: RollingUpdate }', ...options });
const exposed = (type: string) => service('stock', 'app: stock', { spec: `type: ${type}` });
const BALANCED = exposed('LoadBalancer');
const hooked = (hook: string) => stock({ container: `lifecycle: { preStop: { ${hook} } }` }) + BALANCED;

const forecastIn = (simulation) =>
  hoversOf(simulation, 'main.yaml').find(({ at }) => formatPath(at.path) === 'spec.strategy').markdown;

function offered(text: string, settings?: Settings) {
  const { simulation } = load(text, settings);
  const offers = sleepOffersOf(simulation, 'main.yaml');
  const edits = offers.flatMap(({ fix }) =>
    fix.edits.map((edit) => [edit.at.path.at(-1), 'value' in edit && edit.value]),
  );
  return { simulation, offers, edits, forecast: forecastIn(simulation) };
}

const SLEEP = ['preStop', { sleep: { seconds: 10 } }];

test.each([
  ['Service `stock`', BALANCED],
  ['Service `stock`', exposed('NodePort')],
  ['Ingress `stock`', exposed('ClusterIP') + INGRESS],
  ['HTTPRoute `stock`', exposed('ClusterIP') + route()],
])('pods behind %s stop too early, until they sleep', (balancer, way) => {
  const { simulation, offers, edits, forecast } = offered(stock() + way);
  expect(forecast).toContain(`gets SIGTERM before the load balancer of ${balancer} has taken it out`);
  expect(edits).toEqual([SLEEP]);
  expect(causesNoFinding(simulation, offers[0])).toBe(true);
  expect(forecastIn(after(simulation, offers[0].fix))).toContain(`gives the load balancer of ${balancer} 10s`);
});

test.each([stock() + exposed('ClusterIP'), stock({ spec: 'replicas: 3\nstrategy: { type: Recreate }' }) + BALANCED])(
  'nothing is said without a load balancer, or if all pods go down anyway: %#',
  (text) => expect(offered(text)).toMatchObject({ edits: [], forecast: expect.not.stringContaining('preStop') }),
);

test.each([
  ['httpGet: { port: 80, path: /drain }', 'hook must last until'],
  ['exec: { command: [sleep, "2"] }', 'often too short'],
  ['exec: { command: [sleep, "45"] }', 'uses up the grace period of 30s'],
])('a hook that is there is left alone: %s', (hook, remark) =>
  expect(offered(hooked(hook))).toMatchObject({ edits: [], forecast: expect.stringContaining(remark) }),
);

test('a grace period that was chosen grows by the sleep', () =>
  expect(offered(stock({ pod: 'terminationGracePeriodSeconds: 5' }) + BALANCED).edits).toEqual([
    SLEEP,
    ['terminationGracePeriodSeconds', 15],
  ]));

test('a cluster that is too old for the `sleep` action runs the program', () =>
  expect(offered(stock() + BALANCED, { release: nearestRelease('1.28') }).edits).toEqual([
    ['preStop', { exec: { command: ['sleep', '10'] } }],
  ]));
