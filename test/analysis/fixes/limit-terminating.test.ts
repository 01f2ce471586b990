import { expect, test } from 'vitest';
import { limitTerminating, terminationOffersOf } from '../../../src/analysis/fixes/limit-terminating';
import { rollout, workload } from '../../support/manifests';
import { load } from '../fixture';
import { after } from './support';

const text = workload('consumer', {
  spec: 'replicas: 10\nstrategy: { rollingUpdate: { maxSurge: 3, maxUnavailable: 0 } }',
});
const pace = { startsMs: 2000, stopsMs: 5000 };
const { simulation } = load(text, { imageRules: [{ glob: 'consumer:*', behaviour: pace }] });
const [offer] = terminationOffersOf(simulation, 'main.yaml');

test('suggests the assumed times, or else the grace period', () => {
  expect(offer).toMatchObject({ ...pace, at: { path: ['spec', 'strategy'] } });
  expect(terminationOffersOf(load(text).simulation, 'main.yaml')).toMatchObject([{ stopsMs: 30_000 }]);
});

test('finds the settings and says what they cost', () => {
  const answer = limitTerminating(simulation, offer.at, { max: 1, ...pace });
  expect(answer).toMatchObject({
    cost: expect.stringMatching(
      /`maxSurge: 1` and `minReadySeconds: \d`, a rollout has 1 pod terminating at once instead of 9/,
    ),
  });
  expect(limitTerminating(after(simulation, answer.fix!), offer.at, { max: 1, ...pace })).toEqual({
    reason: expect.stringContaining('no more than 1'),
  });
});

test('paces a canary too, but no blue-green update', () => {
  const loaded = (strategy: string) => load(rollout('web', strategy, { spec: 'replicas: 6' })).simulation;
  const canary = loaded('canary: { maxSurge: 3 }');
  const { fix } = limitTerminating(canary, terminationOffersOf(canary, 'main.yaml')[0].at, { max: 1, ...pace });
  expect(fix?.edits.map(({ at }) => at.path.join('.'))).toContain('spec.strategy.canary.maxSurge');
  expect(terminationOffersOf(loaded('blueGreen: { activeService: a }'), 'main.yaml')).toEqual([]);
});
