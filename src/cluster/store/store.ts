import { ensure } from '../../kube/collections';
import { kindOf, type ObjectRef } from '../../kube/object';
import type { KubeObject, ObjectOf } from '../../kube/types';
import { ANY_KIND, isOfKind, type Followable, type Follower } from './view';

/** The store as its readers see it. `kind` is a kind id; a cluster-scoped object's namespace is `undefined`. */
export interface Objects extends Followable {
  get<K extends string>(kind: K, namespace: string | undefined, name: string): ObjectOf<K> | undefined;
  byUid(uid: string): KubeObject | undefined;
  /** The object of that name, unless the reference has a uid and the name now belongs to another. */
  find(ref: ObjectRef): KubeObject | undefined;
  /** In order of creation, in every namespace if none is given. The same array until one of them is written. */
  list<K extends string>(kind: K, namespace?: string): readonly ObjectOf<K>[];
  count(kind: string, namespace?: string): number;
  all(): Iterable<KubeObject>;
  kinds(): Iterable<string>;
}

class Bucket {
  readonly objects = new Map<string, KubeObject>();
  listed: readonly KubeObject[] | undefined;

  write(key: string, object: KubeObject | undefined): void {
    if (object) this.objects.set(key, object);
    else this.objects.delete(key);
    this.listed = undefined;
  }
}

class Table {
  readonly byUid = new Bucket();
  readonly byNamespace = new Map<string | undefined, Bucket>();
  readonly followers: Follower[] = [];
}

const NONE: readonly never[] = [];
const newTable = (): Table => new Table();
const newBucket = (): Bucket => new Bucket();

export class Store implements Objects {
  readonly #everything = new Table();
  readonly #tables = new Map<string, Table>();

  constructor(objects: Iterable<KubeObject> = []) {
    for (const object of objects) this.write(undefined, object);
  }

  get<K extends string>(kind: K, namespace: string | undefined, name: string): ObjectOf<K> | undefined {
    const object = this.#tables.get(kind)?.byNamespace.get(namespace)?.objects.get(name);
    return isOfKind(object, kind) ? object : undefined;
  }

  byUid(uid: string): KubeObject | undefined {
    return this.#everything.byUid.objects.get(uid);
  }

  find({ kind, namespace, name, uid }: ObjectRef): KubeObject | undefined {
    return uid === undefined ? this.get(kind, namespace, name) : this.byUid(uid);
  }

  list<K extends string>(kind: K, namespace?: string): readonly ObjectOf<K>[] {
    const bucket = this.#bucket(kind, namespace);
    const listed = bucket ? (bucket.listed ??= [...bucket.objects.values()]) : NONE;
    return holdsKind(listed, kind) ? listed : NONE;
  }

  count(kind: string, namespace?: string): number {
    return this.#bucket(kind, namespace)?.objects.size ?? 0;
  }

  all(): Iterable<KubeObject> {
    return this.#everything.byUid.objects.values();
  }

  kinds(): Iterable<string> {
    return this.#tables.keys();
  }

  follow(kind: string, follower: Follower): void {
    const table = kind === ANY_KIND ? this.#everything : ensure(this.#tables, kind, newTable);
    for (const object of table.byUid.objects.values()) follower(undefined, object);
    table.followers.push(follower);
  }

  /** Adds, replaces or removes one object. */
  write(before: KubeObject | undefined, after: KubeObject | undefined): void {
    const object = after ?? before;
    if (!object) return;
    const { uid, name, namespace } = object.metadata;
    const table = ensure(this.#tables, kindOf(object), newTable);
    this.#everything.byUid.write(uid, after);
    table.byUid.write(uid, after);
    ensure(table.byNamespace, namespace, newBucket).write(name, after);
    for (const follower of this.#everything.followers) follower(before, after);
    for (const follower of table.followers) follower(before, after);
  }

  #bucket(kind: string, namespace: string | undefined): Bucket | undefined {
    const table = this.#tables.get(kind);
    return namespace === undefined ? table?.byUid : table?.byNamespace.get(namespace);
  }
}

/** A bucket holds one kind, so its first object speaks for all. */
function holdsKind<K extends string>(
  objects: readonly KubeObject[],
  kind: K,
): objects is readonly (KubeObject & ObjectOf<K>)[] {
  return isOfKind(objects[0], kind);
}
