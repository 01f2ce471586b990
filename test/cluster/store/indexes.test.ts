import { expect, test } from 'vitest';
import { selected } from '../../../src/cluster/store/selection';
import { Store } from '../../../src/cluster/store/store';

const pod = (name: string, app: string) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, namespace: 'default', uid: name, labels: { app } },
});

test('an index lists in order of creation, whenever an object joined it', () => {
  const store = new Store([pod('old', 'other'), pod('young', 'web')]);
  const names = () =>
    selected(store, 'Pod', 'default', { matchLabels: { app: 'web' } }).map(({ metadata }) => metadata.name);
  expect(names()).toEqual(['young']);
  store.put(pod('old', 'web'));
  expect(names()).toEqual(['old', 'young']);
});
