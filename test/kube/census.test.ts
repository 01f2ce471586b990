import { expect, test } from 'vitest';
import { Census, Gauge } from '../../src/kube/census';

test('a gauge keeps the first time of each extreme', () => {
  const gauge = new Gauge(2, 10);
  [1, -1, 1, -3, 2, -2].forEach((delta, i) => gauge.add(delta, 11 + i));
  expect(gauge).toEqual({ now: 0, most: { value: 3, at: 11 }, least: { value: 0, at: 14 } });
});

test('a terminating pod counts as a pod, but not as a replica', () => {
  const census = new Census();
  census.move(undefined, 'ready', 0);
  census.move('ready', 'terminating', 1);
  census.move(undefined, 'starting', 1);
  census.move('terminating', undefined, 2);
  const { pods, active, terminating, ready } = census;
  expect([pods, active, terminating, ready].map(({ now, most }) => [now, most.value])).toEqual([
    [1, 2],
    [1, 1],
    [0, 1],
    [0, 1],
  ]);
  expect(new Census(census).pods).toMatchObject({ now: 1, most: { value: 1 }, least: { value: 1 } });
});
