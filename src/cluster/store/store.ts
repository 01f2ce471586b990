import { ensure, mapDefined } from '../../base';
import { kindOf, type KubeObject, type ObjectOf, type ObjectRef } from '../../kube';
import { ANY_KIND, isOfKind, type Viewable, type ViewHandler } from './view';

/** The store as its readers see it. `kind` is a kind id; a cluster-scoped object's namespace is `undefined`. */
export interface Objects extends Viewable {
  get<K extends string>(kind: K, namespace: string | undefined, name: string): ObjectOf<K> | undefined;
  byUid(uid: string): KubeObject | undefined;
  /** Grows with the order of creation. */
  rankOf(uid: string): number;
  /** The object of that name, unless the reference has a uid and the name now belongs to another. */
  find(ref: ObjectRef): KubeObject | undefined;
  /** In order of creation, in every namespace if none is given. The same array until one of them is written. */
  list<K extends string>(kind: K, namespace?: string): readonly ObjectOf<K>[];
  count(kind: string, namespace?: string): number;
  all(): readonly KubeObject[];
  kinds(): Iterable<string>;
}

/** One object's place in the store, so that a new version is a single assignment. */
interface Cell {
  object: KubeObject;
  readonly rank: number;
  readonly table: Table;
  readonly namespace: Bucket;
}

class Bucket {
  readonly cells = new Map<string, Cell>();
  listed: readonly KubeObject[] | undefined;
  /** Whether it differs from its counterpart in the store's base. */
  isWritten = false;
  /** How many of that counterpart's objects are gone. */
  removed = 0;
}

/** The objects of one kind: by uid, and by name within each namespace. */
class Table extends Bucket {
  readonly namespaces = new Map<string | undefined, Bucket>();

  constructor(readonly handlers: ViewHandler[] = []) {
    super();
  }
}

const NONE: readonly never[] = [];
const newTable = (): Table => new Table();
const newBucket = (): Bucket => new Bucket();

/**
 * When a store is first forked, all that it holds moves to a `base`, which is never written again. From then on it and
 * its forks hold only their changes, so that a fork of a large snapshot costs little.
 */
export class Store implements Objects {
  #base: Store | undefined;
  /** The present version of each object of the base that was written, or null if it is gone. */
  readonly #rewritten = new Map<Cell, KubeObject | null>();
  /** The objects that the base does not have. */
  #everything = new Table();
  #tables = new Map<string, Table>();
  #kinds = new Set<string>();
  #created = 0;

  constructor(objects: Iterable<KubeObject> = []) {
    for (const object of objects) this.put(object);
  }

  get base(): Viewable | undefined {
    return this.#base;
  }

  get<K extends string>(kind: K, namespace: string | undefined, name: string): ObjectOf<K> | undefined;
  get(kind: string, namespace: string | undefined, name: string): KubeObject | undefined {
    const added = this.#tables.get(kind)?.namespaces.get(namespace)?.cells.get(name);
    if (added || !this.#base) return added?.object;
    return this.#present(this.#base.#tables.get(kind)?.namespaces.get(namespace)?.cells.get(name));
  }

  byUid(uid: string): KubeObject | undefined {
    return this.#everything.cells.get(uid)?.object ?? (this.#base && this.#present(this.#inBase(uid)));
  }

  rankOf(uid: string): number {
    return (this.#everything.cells.get(uid) ?? this.#liveInBase(uid))?.rank ?? Infinity;
  }

  find({ kind, namespace, name, uid }: ObjectRef): KubeObject | undefined {
    return uid === undefined ? this.get(kind, namespace, name) : this.byUid(uid);
  }

  list<K extends string>(kind: K, namespace?: string): readonly ObjectOf<K>[];
  list(kind: string, namespace?: string): readonly KubeObject[] {
    const bucket = this.#bucket(kind, namespace);
    if (!bucket?.isWritten) return this.#base?.list(kind, namespace) ?? NONE;
    return (bucket.listed ??= this.#listOf(bucket, this.#base && this.#base.#bucket(kind, namespace)));
  }

  count(kind: string, namespace?: string): number {
    const bucket = this.#bucket(kind, namespace);
    return (bucket ? bucket.cells.size - bucket.removed : 0) + (this.#base?.count(kind, namespace) ?? 0);
  }

  all(): readonly KubeObject[] {
    const bucket = this.#everything;
    if (!bucket.isWritten) return this.#base?.all() ?? NONE;
    return (bucket.listed ??= this.#listOf(bucket, this.#base && this.#base.#everything));
  }

  kinds(): Iterable<string> {
    return this.#kinds.values();
  }

  addHandler(kind: string, handler: ViewHandler, { knowsBase }: { knowsBase: boolean }): void {
    const table = kind === ANY_KIND ? this.#everything : ensure(this.#tables, kind, newTable);
    if (kind !== ANY_KIND) this.#kinds.add(kind);
    if (knowsBase) {
      for (const [{ object: before }, after] of this.#rewritten)
        if (isOfKind(before, kind)) handler.update(handler.state, before, after ?? undefined);
      for (const { object } of table.cells.values()) handler.update(handler.state, undefined, object);
    } else {
      for (const object of kind === ANY_KIND ? this.all() : this.list(kind))
        handler.update(handler.state, undefined, object);
    }
    table.handlers.push(handler);
  }

  /** Adds an object or replaces its earlier version, which it returns. */
  put(object: KubeObject): KubeObject | undefined {
    const cell = this.#everything.cells.get(object.metadata.uid);
    if (!cell) {
      const shared = this.#base && this.#liveInBase(object.metadata.uid);
      if (shared) return this.#rewrite(shared, object);
      this.#add(object, this.#created++);
      return undefined;
    }
    const before = cell.object;
    cell.object = object;
    this.#notify(cell, before, object);
    return before;
  }

  /** Returns the last version. */
  remove(uid: string): KubeObject | undefined {
    const cell = this.#everything.cells.get(uid);
    if (!cell) {
      const shared = this.#liveInBase(uid);
      return shared && this.#rewrite(shared, null);
    }
    this.#everything.cells.delete(uid);
    cell.table.cells.delete(uid);
    cell.namespace.cells.delete(cell.object.metadata.name);
    this.#notify(cell, cell.object, undefined);
    return cell.object;
  }

  /** It has the same objects, and none of the handlers. */
  fork(): Store {
    const copy = new Store();
    copy.#base = this.#base ??= this.#moveToBase();
    copy.#created = this.#created;
    copy.#kinds = new Set(this.#kindsByAge());
    for (const [cell, object] of this.#rewritten) copy.#rewrite(cell, object);
    for (const { object, rank } of this.#everything.cells.values()) copy.#add(object, rank);
    return copy;
  }

  #moveToBase(): Store {
    const base = new Store();
    const emptied = ({ handlers }: Table): Table => new Table(handlers.splice(0));
    [base.#everything, base.#tables] = [this.#everything, this.#tables];
    this.#everything = emptied(base.#everything);
    this.#tables = new Map([...base.#tables].map(([kind, table]) => [kind, emptied(table)]));
    return base;
  }

  /** Those that have objects, by the oldest of each. */
  #kindsByAge(): string[] {
    const oldestOf = (kind: string): number | undefined => {
      for (const cell of (this.#base && this.#base.#tables.get(kind))?.cells.values() ?? [])
        if (this.#present(cell)) return cell.rank;
      const [first] = this.#tables.get(kind)?.cells.values() ?? [];
      return first?.rank;
    };
    const ages = [...this.kinds()].map((kind) => ({ kind, rank: oldestOf(kind) ?? Infinity }));
    return ages
      .filter(({ rank }) => rank < Infinity)
      .sort((a, b) => a.rank - b.rank)
      .map(({ kind }) => kind);
  }

  #add(object: KubeObject, rank: number): void {
    const { uid, name, namespace } = object.metadata;
    const kind = kindOf(object);
    const table = ensure(this.#tables, kind, newTable);
    this.#kinds.add(kind);
    const cell = { object, rank, table, namespace: ensure(table.namespaces, namespace, newBucket) };
    this.#everything.cells.set(uid, cell);
    table.cells.set(uid, cell);
    cell.namespace.cells.set(name, cell);
    this.#notify(cell, undefined, object);
  }

  /** Returns the earlier version. */
  #rewrite(shared: Cell, object: KubeObject | null): KubeObject | undefined {
    const before = this.#present(shared);
    const table = ensure(this.#tables, kindOf(shared.object), newTable);
    const namespace = ensure(table.namespaces, shared.object.metadata.namespace, newBucket);
    this.#rewritten.set(shared, object);
    if (!object) for (const bucket of [table, namespace]) bucket.removed++;
    this.#notify({ table, namespace }, before, object ?? undefined);
    return before;
  }

  #notify(
    { table, namespace }: Pick<Cell, 'table' | 'namespace'>,
    before: KubeObject | undefined,
    after: KubeObject | undefined,
  ): void {
    const everything = this.#everything;
    everything.listed = table.listed = namespace.listed = undefined;
    everything.isWritten = table.isWritten = namespace.isWritten = true;
    for (const handler of everything.handlers) handler.update(handler.state, before, after);
    for (const handler of table.handlers) handler.update(handler.state, before, after);
  }

  #listOf(bucket: Bucket, shared: Bucket | undefined): readonly KubeObject[] {
    const objects = shared ? mapDefined([...shared.cells.values()], (cell) => this.#present(cell)) : [];
    for (const { object } of bucket.cells.values()) objects.push(object);
    return objects.length > 0 ? objects : NONE;
  }

  /** The present version of an object of the base. */
  #present(shared: Cell | undefined): KubeObject | undefined {
    const rewritten = shared && this.#rewritten.get(shared);
    return rewritten === undefined ? shared?.object : (rewritten ?? undefined);
  }

  #inBase(uid: string): Cell | undefined {
    return this.#base && this.#base.#everything.cells.get(uid);
  }

  #liveInBase(uid: string): Cell | undefined {
    const shared = this.#inBase(uid);
    return this.#present(shared) && shared;
  }

  #bucket(kind: string, namespace: string | undefined): Bucket | undefined {
    const table = this.#tables.get(kind);
    return namespace === undefined ? table : table?.namespaces.get(namespace);
  }
}
