import type { KubeObject, ObjectOf } from '../../kube';
import { Overlay } from './overlay';
import type { Objects } from './store';
import { ANY_KIND, isOfKind, view } from './view';

export interface Index<T> {
  /** In order of creation. */
  get(store: Objects, key: string): T[];
  size(store: Objects, key: string): number;
}

interface Bucket {
  uids: Set<string>;
  /**
   * Set when an existing object joins: it may be older than the others, and `get` returns them in order of creation.
   */
  needsSort: boolean;
}

const copyOfBucket = (shared?: Bucket): Bucket => ({ uids: new Set(shared?.uids), needsSort: false });

/** Finds objects by keys made from a `part` of each. Keys are made again only when that part is another value. */
export function index<K extends string, Part>(
  kind: K,
  part: (object: ObjectOf<K>) => Part,
  keysOf: (part: Part, object: ObjectOf<K>) => readonly string[],
): Index<ObjectOf<K>> {
  const bucketsOf = view(
    kind,
    () => new Overlay<string, Bucket>(copyOfBucket),
    (buckets, before, after) => {
      if (before && after && part(before) === part(after)) return;
      const keys = after ? keysOf(part(after), after) : [];
      if (before) {
        for (const key of keysOf(part(before), before)) {
          if (keys.includes(key)) continue;
          const { uids } = buckets.edit(key);
          uids.delete(before.metadata.uid);
          if (uids.size === 0) buckets.drop(key);
        }
      }
      if (!after) return;
      for (const key of keys) {
        const bucket = buckets.edit(key);
        if (before && !bucket.uids.has(after.metadata.uid)) bucket.needsSort = true;
        bucket.uids.add(after.metadata.uid);
      }
    },
    (shared) => shared.fork(),
  );
  return {
    size: (store, key) => bucketsOf(store).read(key)?.uids.size ?? 0,
    get(store, key) {
      const bucket = bucketsOf(store).read(key);
      if (bucket?.needsSort) {
        bucket.uids = new Set([...bucket.uids].sort((a, b) => store.rankOf(a) - store.rankOf(b)));
        bucket.needsSort = false;
      }
      const found: ObjectOf<K>[] = [];
      bucket?.uids.forEach((uid) => {
        const object = store.byUid(uid);
        if (isOfKind(object, kind)) found.push(object);
      });
      return found;
    },
  };
}

/** Keyed by the uid of each owner, controller or not. */
export const byOwner = index(
  ANY_KIND,
  ({ metadata }) => metadata.ownerReferences,
  (owners) => owners?.map(({ uid }) => uid) ?? [],
);

/** Keyed by the node's name; unscheduled pods are under `''`. */
export const podsByNode = index(
  'Pod',
  ({ spec }) => spec.nodeName,
  (nodeName) => [nodeName ?? ''],
);

/** What `owner` controls, of one kind. */
export function controlledBy<K extends string>(store: Objects, kind: K, owner: KubeObject): ObjectOf<K>[] {
  const { uid } = owner.metadata;
  return byOwner
    .get(store, uid)
    .filter(
      (object): object is KubeObject & ObjectOf<K> =>
        isOfKind(object, kind) &&
        (object.metadata.ownerReferences ?? []).some((ref) => ref.uid === uid && ref.controller),
    );
}
