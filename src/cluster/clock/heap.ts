/** A binary min-heap. */
export class Heap<T> {
  readonly #items: T[] = [];
  readonly #precedes: (a: T, b: T) => boolean;

  constructor(precedes: (a: T, b: T) => boolean) {
    this.#precedes = precedes;
  }

  /** In no particular order. */
  get items(): readonly T[] {
    return this.#items;
  }

  peek(): T | undefined {
    return this.#items[0];
  }

  push(item: T): void {
    const items = this.#items;
    let i = items.length;
    for (
      let parent;
      i > 0 && (parent = items[(i - 1) >> 1]) !== undefined && this.#precedes(item, parent);
      i = (i - 1) >> 1
    ) {
      items[i] = parent;
    }
    items[i] = item;
  }

  pop(): T | undefined {
    const items = this.#items;
    const first = items[0];
    const last = items.pop();
    if (last === undefined || items.length === 0) return first;
    let i = 0;
    for (let left; (left = items[2 * i + 1]) !== undefined;) {
      const right = items[2 * i + 2];
      const goesRight = right !== undefined && this.#precedes(right, left);
      const child = goesRight ? right : left;
      if (!this.#precedes(child, last)) break;
      items[i] = child;
      i = 2 * i + (goesRight ? 2 : 1);
    }
    items[i] = last;
    return first;
  }
}
