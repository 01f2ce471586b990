// Which programs run now, and how long each has had.
const TICK_MS = 100;

export interface Job {
  readonly timeoutMs: number;
  readonly start: () => void;
  readonly timeOut: () => void;
}

/** Runs a few jobs at once, in order. Those that run together share the clock, so none has less time than it would alone. */
export class Queue {
  readonly #waiting = new Set<Job>();
  /** With the time that each has left. */
  readonly #running = new Map<Job, number>();
  #clock: NodeJS.Timeout | undefined;

  constructor(private readonly width: number) {}

  add(job: Job): void {
    this.#waiting.add(job);
    this.#fill();
  }

  /** Starts a job out of turn, if it still waits. */
  promote(job: Job): void {
    if (!this.#waiting.delete(job)) return;
    this.#running.set(job, job.timeoutMs);
    this.#clock ??= setInterval(() => this.#tick(), TICK_MS);
    job.start();
  }

  remove(job: Job): void {
    this.#waiting.delete(job);
    this.#running.delete(job);
    this.#fill();
    if (this.#running.size > 0) return;
    clearInterval(this.#clock);
    this.#clock = undefined;
  }

  #fill(): void {
    for (const job of this.#waiting) {
      if (this.#running.size >= this.width) return;
      this.promote(job);
    }
  }

  #tick(): void {
    const shareMs = TICK_MS / this.#running.size;
    for (const [job, leftMs] of this.#running) {
      this.#running.set(job, leftMs - shareMs);
      if (leftMs <= 0) job.timeOut();
    }
  }
}
