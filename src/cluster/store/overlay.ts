/** A map of mutable values that may lie over another, which it leaves as it is: a value is copied when it is first edited. */
export class Overlay<K, V> {
  readonly #own = new Map<K, V>();

  /** `copy` makes a new value if it is given none. */
  constructor(
    private readonly copy: (shared?: V) => V,
    private readonly below?: Overlay<K, V>,
  ) {}

  /** The value must not be changed. */
  read(key: K): V | undefined {
    return this.#own.get(key) ?? this.below?.read(key);
  }

  edit(key: K): V {
    let value = this.#own.get(key);
    if (value === undefined) this.#own.set(key, (value = this.copy(this.below?.read(key))));
    return value;
  }

  /** Forgets a value that has become empty, unless it hides one in the map below. */
  drop(key: K): void {
    if (this.below?.read(key) === undefined) this.#own.delete(key);
  }

  /** A map that lies over this one, which must not be edited any more. */
  fork(): Overlay<K, V> {
    return new Overlay(this.copy, this);
  }
}
