import { expect, test } from 'vitest';
import { moveTowards, routedCounts, splitFor } from '../../../../src/cluster/addons/argo-rollouts/replica-counts';

test.each([
  ['an even share', 25, 8, 2, [2, 6]],
  ['a small weight still gets a pod', 1, 6, 0, [1, 5]],
  ['a large weight leaves the stable side a pod', 99, 6, 0, [5, 1]],
  ['one pod more, where that comes closer', 50, 3, 1, [2, 2]],
  ['a lone pod gets company', 10, 1, 1, [1, 1]],
  ['no replicas', 30, 0, 1, [0, 0]],
])('a split: %s', (_, weight, replicas, surge, [canary, stable]) => {
  expect(splitFor(weight, replicas, surge)).toEqual({ canary, stable });
});

test('a move keeps to both bounds, and waits for older revisions', () => {
  const situation = {
    replicas: 8,
    bounds: { surge: 1, unavailable: 2 },
    canary: { size: 0, available: 0 },
    stable: { size: 8, available: 8 },
    others: 0,
  };
  expect(moveTowards({ canary: 8, stable: 0 }, situation)).toEqual({ canary: 1, stable: 6 });
  expect(moveTowards({ canary: 8, stable: 0 }, { ...situation, others: 1 })).toEqual({ canary: 0, stable: 8 });
});

test('behind a router, the stable side shrinks only with dynamicStableScale, and after its traffic', () => {
  const routed = { replicas: 8, weight: 30, canaryPods: undefined, stableWeight: 100 };
  expect(routedCounts({}, routed)).toEqual({ canary: 3, stable: 8 });
  expect(routedCounts({ minPodsPerReplicaSet: 4 }, routed)).toEqual({ canary: 4, stable: 8 });
  expect(routedCounts({ dynamicStableScale: true }, routed)).toEqual({ canary: 3, stable: 8 });
  expect(routedCounts({ dynamicStableScale: true }, { ...routed, stableWeight: 70 })).toEqual({ canary: 3, stable: 6 });
});
