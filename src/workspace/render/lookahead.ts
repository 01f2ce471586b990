import { Cancelled } from '../../base';
import type { Pending } from '../io/pending';

/** Starts a program that an item will need. Undefined if there was none to start. */
type Start<T> = (item: T) => Pending<unknown> | undefined;

/** Keeps programs at work on what will be needed next. It changes no result, only how long one is waited for. */
export class Lookahead {
  /** Several are queued for each that can run, so that no core idles while a slow set is played. */
  readonly depth: number;
  readonly #started: Pending<unknown>[] = [];

  constructor(parallelism: number) {
    this.depth = 6 * parallelism;
  }

  /** Whether anything was started. */
  start<T>(item: T, start: Start<T>): boolean {
    try {
      const started = start(item);
      if (started) this.#started.push(started);
      return !!started;
    } catch (error) {
      if (error instanceof Cancelled) throw error;
      // The same error comes when the result is needed, and is reported then.
      return false;
    }
  }

  /** The items in turn, while the programs of the next few are at work. It closes when the loop ends. */
  *over<T>(items: readonly T[], starts: readonly Start<T>[]): Generator<T> {
    /** The places of the items that have a program at work. */
    const busy = new Set<number>();
    const upcoming = items.entries();
    try {
      for (const [index, item] of items.entries()) {
        while (busy.size <= this.depth) {
          const next = upcoming.next();
          if (next.done) break;
          const [place, later] = next.value;
          for (const start of starts) if (this.start(later, start)) busy.add(place);
        }
        yield item;
        busy.delete(index);
      }
    } finally {
      this.close();
    }
  }

  /** Stops what was started and never needed, as after a cancellation. */
  close(): void {
    for (const each of this.#started.splice(0)) each.abandon();
  }
}
