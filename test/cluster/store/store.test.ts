import fc from 'fast-check';
import { expect, test } from 'vitest';
import { usedOf } from '../../../src/cluster/quota/usage';
import { schedulerCacheOf } from '../../../src/cluster/scheduler/cache';
import { byOwner } from '../../../src/cluster/store/indexes';
import { selected, selecting } from '../../../src/cluster/store/selection';
import { Store } from '../../../src/cluster/store/store';
import { runs } from '../../support/runs';

const options = runs(150);

const [KINDS, NAMESPACES, NAMES, APPS] = [
  ['Pod', 'Service'],
  ['shop', 'lab'],
  ['a', 'b'],
  ['web', 'db'],
];

function objectOf(kind: string, namespace: string, name: string, app: string) {
  const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'ReplicaSet', name: app, uid: app, controller: true }];
  const term = { labelSelector: { matchLabels: { app } }, topologyKey: 'zone' };
  const podSpec = {
    nodeName: app,
    containers: [{ name: 'main', resources: { requests: { cpu: '1' } } }],
    affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } },
  };
  return {
    apiVersion: 'v1',
    kind,
    metadata: { name, namespace, uid: `${kind} ${namespace} ${name}`, labels: { app }, ownerReferences },
    spec: kind === 'Pod' ? podSpec : { selector: { app } },
  };
}

/** All that the store and some of its views answer. */
function answersOf(store: Store) {
  const cache = schedulerCacheOf(store);
  const inNamespace = (namespace: string) => [
    usedOf(store, { metadata: { namespace }, spec: {} }, 'requests.cpu'),
    APPS.map((app) => [
      selected(store, 'Pod', namespace, { matchLabels: { app } }),
      selecting(store, 'Service', { namespace, labels: { app } }),
      cache
        .termsMatching(objectOf('Pod', namespace, 'new', app))
        .map(({ term, byNode }) => JSON.stringify([term, ...byNode]))
        .sort(),
    ]),
  ];
  const ofKind = (kind: string, namespace?: string) => [
    store.list(kind, namespace),
    store.count(kind, namespace),
    NAMES.map((name) => [store.get(kind, namespace, name), store.byUid(`${kind} ${namespace} ${name}`)]),
  ];
  return JSON.stringify([
    store.all(),
    KINDS.map((kind) => [undefined, ...NAMESPACES].map((namespace) => ofKind(kind, namespace))),
    NAMESPACES.map(inNamespace),
    APPS.map((app) => [
      byOwner.get(store, app),
      byOwner.size(store, app),
      [...cache.siblingsOf(app)],
      cache.nodeInfoOf({ metadata: { name: app } }).requested.nonZeroCpu,
    ]),
  ]);
}

test('a store that shares its objects with forks answers as a new one with the same objects does', () => {
  const object = fc.tuple(...[KINDS, NAMESPACES, NAMES, APPS].map((each) => fc.constantFrom(...each)));
  const move = fc.tuple(fc.constantFrom('put', 'put', 'put', 'remove', 'fork', 'ask'), fc.nat(5), object);
  const property = fc.property(fc.array(move, { minLength: 20, maxLength: 40 }), (moves) => {
    const stores = [{ store: new Store(), model: new Map() }];
    const compare = ({ store, model }) => expect(answersOf(store)).toBe(answersOf(new Store(model.values())));
    for (const [verb, which, fields] of moves) {
      const { store, model } = stores[which % stores.length];
      const written = objectOf(...fields);
      const { uid } = written.metadata;
      if (verb === 'put' || verb === 'remove') {
        expect(verb === 'put' ? store.put(written) : store.remove(uid)).toBe(model.get(uid));
        if (verb === 'put') model.set(uid, written);
        else model.delete(uid);
      } else if (verb === 'fork') {
        const fork = store.fork();
        expect([...fork.kinds()]).toEqual([...new Store(model.values()).kinds()]);
        stores.push({ store: fork, model: new Map(model) });
      } else compare({ store, model });
    }
    stores.forEach(compare);
  });
  fc.assert(property, options);
});

test('forks give the same list for a kind that they have not written', () => {
  const store = new Store([objectOf('Pod', 'shop', 'a', 'web'), objectOf('Service', 'shop', 'a', 'web')]);
  const [one, other] = [store.fork(), store.fork()];
  one.put(objectOf('Pod', 'shop', 'b', 'web'));
  expect(one.list('Service')).toBe(other.list('Service'));
  expect([one, other, store].map((each) => each.count('Pod'))).toEqual([2, 1, 1]);
});
