interface Work<T> {
  /** Blocks until the work has ended. */
  readonly wait: () => T;
  /** Called once in any case: after `wait`, or in place of it. */
  readonly close?: () => void;
}

/** The result of a program that has been started. A check is synchronous, so it blocks where a promise would be awaited. */
export class Pending<T> {
  #work: Work<T> | undefined;
  #settled: { readonly value: T } | undefined;

  constructor(work: Work<T>) {
    this.#work = work;
  }

  static of<T>(value: T): Pending<T> {
    const pending = new Pending({ wait: () => value });
    pending.result();
    return pending;
  }

  /** Calls `close` once what `start` begins has ended, has been abandoned, or has failed to begin. */
  static closing<T>(close: () => void, start: () => Pending<T>): Pending<T> {
    try {
      return start().finally(close);
    } catch (error) {
      close();
      throw error;
    }
  }

  result(): T {
    if (this.#settled) return this.#settled.value;
    if (!this.#work) throw new Error('The result of abandoned work was asked for.');
    try {
      return (this.#settled = { value: this.#work.wait() }).value;
    } finally {
      this.abandon();
    }
  }

  /** Stops the program, and removes what was set up for it. After `result`, it does nothing. */
  abandon(): void {
    const work = this.#work;
    this.#work = undefined;
    work?.close?.();
  }

  /** `next` is called when the result is first asked for. */
  map<U>(next: (value: T) => U): Pending<U> {
    return new Pending({ wait: () => next(this.result()), close: () => this.abandon() });
  }

  finally(close: () => void): Pending<T> {
    return new Pending({
      wait: () => this.result(),
      close: () => {
        this.abandon();
        close();
      },
    });
  }
}
