/** What a cluster remembers beside its objects: back-offs, counters, a container's timers. A fork copies it. */
export class Memory {
  readonly slots = new Set<Slot<unknown>>();

  fork(): Memory {
    const copy = new Memory();
    for (const slot of this.slots) slot.copy(this, copy);
    return copy;
  }

  /** Drops what was kept under a deleted object's uid. */
  forget(uid: string): void {
    for (const slot of this.slots) slot.in(this).delete(uid);
  }
}

/**
 * One typed table in each cluster's memory. Its values are plain data and are replaced, never mutated, because forks
 * share them. An entry keyed by a uid goes when its object does.
 */
export class Slot<T> {
  readonly #tables = new WeakMap<Memory, Map<string, T>>();

  in(memory: Memory): Map<string, T> {
    return this.#tables.get(memory) ?? this.#open(memory, new Map());
  }

  copy(from: Memory, to: Memory): void {
    this.#open(to, new Map(this.in(from)));
  }

  #open(memory: Memory, table: Map<string, T>): Map<string, T> {
    this.#tables.set(memory, table);
    memory.slots.add(this);
    return table;
  }
}
