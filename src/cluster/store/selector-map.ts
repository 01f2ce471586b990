import { ensure } from '../../base';
import { type Labels, type LabelSelector, matches } from '../../kube';

interface Entry<T> {
  readonly key: string;
  readonly selector: LabelSelector;
  readonly value: T;
}

/** Values filed under label selectors, and found by a pod's labels without trying every selector. */
export class SelectorMap<T> {
  readonly #byKey = new Map<string, T>();
  /** Each selector is filed under one label that it requires, or under `''` if there is none. */
  readonly #byLabel = new Map<string, Entry<T>[]>();

  ensure(key: string, selector: LabelSelector, make: () => T): T {
    return ensure(this.#byKey, key, () => {
      const value = make();
      const sizeAt = (label: string): number => this.#byLabel.get(label)?.length ?? 0;
      const [rarest = ''] = labelTexts(selector.matchLabels).sort((a, b) => sizeAt(a) - sizeAt(b));
      ensure(this.#byLabel, rarest, () => []).push({ key, selector, value });
      return value;
    });
  }

  /** Another with the same selectors, and a copy of each value. */
  copy(copyOf: (value: T) => T): SelectorMap<T> {
    const copy = new SelectorMap<T>();
    for (const [label, entries] of this.#byLabel) {
      const copies = entries.map((entry) => ({ ...entry, value: copyOf(entry.value) }));
      copy.#byLabel.set(label, copies);
      for (const { key, value } of copies) copy.#byKey.set(key, value);
    }
    return copy;
  }

  matching(labels: Labels | undefined): T[] {
    if (this.#byKey.size === 0) return [];
    return ['', ...labelTexts(labels)]
      .flatMap((label) => this.#byLabel.get(label) ?? [])
      .filter(({ selector }) => matches(selector, labels))
      .map(({ value }) => value);
  }
}

function labelTexts(labels: Labels = {}): string[] {
  return Object.entries(labels).map(([key, value]) => `${key}=${value}`);
}
