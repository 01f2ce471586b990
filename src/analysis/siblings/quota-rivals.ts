// Each set is played alone once to learn what it uses of a quota. The others are played with it only where it is tight.
import { deepEqual, ensure, groupBy, memoize, sum } from '../../base';
import { Cluster } from '../../cluster';
import { deliver } from '../../delivery';
import { isKind, type KubeObject, type Manifest, millisOf, objectAt, parseQuantity, type Release } from '../../kube';
import { earlierDelivery } from '../simulate';
import { type Catalog, entriesOf, type Entry, isLimit, type SentSet, TOPICS } from './catalog';
import type { Standpoint } from './standpoint';

/** By the name of a quota and of a resource. */
type Amounts = ReadonlyMap<string, number>;

interface Usage {
  readonly atRest: Amounts;
  readonly atPeak: Amounts;
}

/** The quotas of one namespace, and who uses them. */
interface Ledger {
  readonly hard: Amounts;
  readonly total: Amounts;
  readonly limits: readonly Manifest[];
  readonly users: readonly { readonly sender: SentSet; readonly entries: readonly Entry[]; readonly usage: Usage }[];
}

/** A rollout at most doubles a workload's pods. */
const SURGE_FACTOR = 2;
const UNLIMITED = '1P';

const amountKey = (quota: string, resource: string): string => `${quota} ${resource}`;

/**
 * The objects of earlier sets that may leave this one too little of a quota. Once those alone exceed it, one of them
 * has been told so, and the sets that follow are not.
 */
export function rivalsForQuota(catalog: Catalog, { own, sees, follows, checkpoint }: Standpoint): Entry[] {
  return [...new Set(entriesOf(own).map(({ ref }) => ref.namespace))].flatMap((namespace) => {
    const limits = catalog
      .under(TOPICS.limitsOn(namespace))
      .filter(({ sender }) => sender.id === own.id || sees(sender));
    if (!limits.some(({ ref }) => ref.kind === 'ResourceQuota')) return [];
    const ledgerKey = JSON.stringify([namespace, ...limits.map(({ sender }) => sender.id)]);
    const ledger = ensure(ledgersOf(catalog), ledgerKey, () => ledgerOf(catalog, namespace, limits, checkpoint));
    const { atPeak } = usageOf(own, namespace, ledger.limits);
    const isTightAfter = (key: string, hard: number, used: number): boolean =>
      used + SURGE_FACTOR * (atPeak.get(key) ?? 0) > hard;
    const scarce = [...ledger.hard].filter(([key, hard]) => isTightAfter(key, hard, ledger.total.get(key) ?? 0));
    if (scarce.length === 0) return [];
    const rivals = ledger.users.filter(({ sender }) => sender.id !== own.id && follows(sender));
    const isTight = scarce.some(([key, hard]) => {
      const used = sum(rivals, ({ usage }) => usage.atRest.get(key) ?? 0);
      return used <= hard && isTightAfter(key, hard, used);
    });
    return isTight ? rivals.flatMap(({ entries }) => entries) : [];
  });
}

const ledgersOf = memoize<Catalog, Map<string, Ledger>>(() => new Map());

function ledgerOf(catalog: Catalog, namespace: string, written: readonly Entry[], checkpoint: () => void): Ledger {
  const defaults = ['StorageClass', 'PriorityClass'].flatMap((kind) => catalog.under(TOPICS.defaultOf(kind)));
  const limits = [...defaults, ...written].map(({ manifest }) => unlimited(manifest));
  const hard = written.flatMap(({ ref, manifest }) =>
    Object.entries(objectAt(manifest.body, 'spec', 'hard')).flatMap(([resource, amount]) => {
      const text = typeof amount === 'object' ? '' : String(amount);
      return parseQuantity(text) ? [[amountKey(ref.name, resource), millisOf(text)] as const] : [];
    }),
  );
  const bySender = groupBy(catalog.under(TOPICS.inNamespace(namespace)), ({ sender }) => sender);
  const users = [...bySender].map(([sender, entries]) => {
    checkpoint();
    return { sender, entries, usage: usageOf(sender, namespace, limits) };
  });
  const total = hard.map(([key]) => [key, sum(users, ({ usage }) => usage.atRest.get(key) ?? 0)] as const);
  return { hard: new Map(hard), total: new Map(total), limits, users };
}

/** A quota that counts all and refuses nothing for its amount. */
const unlimited = memoize((manifest: Manifest): Manifest => {
  const { body } = manifest;
  if (body.kind !== 'ResourceQuota') return manifest;
  const hard = Object.keys(objectAt(body, 'spec', 'hard')).map((resource) => [resource, UNLIMITED] as const);
  return { ...manifest, body: { ...body, spec: { ...objectAt(body, 'spec'), hard: Object.fromEntries(hard) } } };
});

const measured = memoize<SentSet, Map<string, { limits: readonly Manifest[]; usage: Usage }>>(() => new Map());

function usageOf(sender: SentSet, namespace: string, limits: readonly Manifest[]): Usage {
  const known = measured(sender).get(namespace);
  if (known && deepEqual(known.limits, limits)) return known.usage;
  const cluster = limitedBy(sender.release)(limits).fork();
  const start = usedIn(cluster.store.list('ResourceQuota'));
  const sent = entriesOf(sender).flatMap(({ ref, manifest }) =>
    ref.namespace === namespace && !isLimit(ref) ? manifest : [],
  );
  const { changes } = deliver(cluster, sent, earlierDelivery(namespace), { keepsGoing: true });
  const gained = (amounts: Amounts): Amounts =>
    new Map([...amounts].map(([key, amount]) => [key, amount - (start.get(key) ?? 0)]));
  const usage = {
    atRest: gained(usedIn(cluster.store.list('ResourceQuota'))),
    atPeak: gained(usedIn(changes.map(({ object }) => object))),
  };
  measured(sender).set(namespace, { limits, usage });
  return usage;
}

const limitedBy = memoize((release: Release) =>
  memoize((limits: readonly Manifest[]) => {
    const cluster = Cluster.create({ release });
    deliver(cluster, limits, earlierDelivery('default'), { keepsGoing: true });
    return cluster;
  }),
);

/** The most that any version of each quota reports. */
function usedIn(objects: readonly KubeObject[]): Amounts {
  const most = new Map<string, number>();
  for (const object of objects) {
    for (const [resource, amount] of Object.entries((isKind(object, 'ResourceQuota') && object.status?.used) || {})) {
      const key = amountKey(object.metadata.name, resource);
      most.set(key, Math.max(millisOf(amount), most.get(key) ?? 0));
    }
  }
  return most;
}
