import { ensure } from '../../kube/collections';
import { Heap } from './heap';
import type { Wake } from './wake';

/** One controller's look at one object. */
export interface Task {
  /** The controller's place in the cluster's list. */
  readonly controller: number;
  readonly uid: string;
  /** The change that led to it. */
  readonly trigger: number | undefined;
}

export interface Timer extends Task, Wake {
  readonly order: number;
  /** The cluster's revision when it was booked. */
  readonly revision: number;
}

const newSet = (): Set<string> => new Set();
const newMap = (): Map<string, Timer> => new Map();

/** The virtual clock: work that is due now in the order of its asking, and at most one timer for each task. */
export class Agenda {
  nowMs: number;
  #queue: Task[] = [];
  #head = 0;
  #queued = new Map<number, Set<string>>();
  /** May hold timers that were replaced since; `#booked` has the ones that count. */
  #timers = new Heap<Timer>((a, b) => a.atMs < b.atMs || (a.atMs === b.atMs && a.order < b.order));
  #booked = new Map<number, Map<string, Timer>>();
  #retries = new Set<Timer>();
  #aliveCount = 0;
  #order = 0;

  constructor(nowMs: number) {
    this.nowMs = nowMs;
  }

  enqueue(controller: number, uid: string, trigger: number | undefined): void {
    const queued = ensure(this.#queued, controller, newSet);
    if (queued.has(uid)) return;
    queued.add(uid);
    this.#queue.push({ controller, uid, trigger });
  }

  /** The next task that is due now. */
  take(): Task | undefined {
    const task = this.#queue[this.#head];
    if (!task) return undefined;
    if (++this.#head === this.#queue.length) this.#queue.length = this.#head = 0;
    this.#queued.get(task.controller)?.delete(task.uid);
    return task;
  }

  /** Replaces the task's timer. */
  book({ controller, uid, trigger }: Task, wake: Wake | undefined, revision: number): void {
    const previous = this.#booked.get(controller)?.get(uid);
    if (previous) {
      if (wake?.atMs === previous.atMs && wake.urgency === previous.urgency && wake.urgency !== 'retry') return;
      this.#cancel(previous);
    }
    if (!wake || !Number.isFinite(wake.atMs)) return;
    const { atMs, urgency, what } = wake;
    const timer: Timer = { controller, uid, trigger, atMs, urgency, what, revision, order: this.#order++ };
    ensure(this.#booked, controller, newMap).set(uid, timer);
    this.#timers.push(timer);
    if (urgency === 'alive') this.#aliveCount++;
    if (urgency === 'retry') this.#retries.add(timer);
  }

  forget(uid: string): void {
    for (const timers of this.#booked.values()) {
      const timer = timers.get(uid);
      if (timer) this.#cancel(timer);
    }
  }

  /** Whether a timer can still change the outcome. */
  isAlive(revision: number): boolean {
    const [oldestRetry] = this.#retries;
    return this.#aliveCount > 0 || (oldestRetry !== undefined && oldestRetry.revision < revision);
  }

  /** Jumps to the next timers and makes their tasks due, unless they lie beyond `limitMs`. */
  advance(limitMs: number): boolean {
    let timer = this.#nextTimer();
    if (!timer || timer.atMs > limitMs) return false;
    this.nowMs = Math.max(this.nowMs, timer.atMs);
    for (; timer && timer.atMs <= this.nowMs; timer = this.#nextTimer()) {
      this.#cancel(timer);
      this.enqueue(timer.controller, timer.uid, timer.trigger);
    }
    return true;
  }

  timers(): Timer[] {
    return [...this.#booked.values()].flatMap((timers) => [...timers.values()]);
  }

  fork(): Agenda {
    const copy = new Agenda(this.nowMs);
    for (const { controller, uid, trigger } of this.#queue.slice(this.#head)) copy.enqueue(controller, uid, trigger);
    copy.#timers = this.#timers.copy();
    copy.#booked = new Map([...this.#booked].map(([controller, timers]) => [controller, new Map(timers)]));
    copy.#retries = new Set(this.#retries);
    copy.#aliveCount = this.#aliveCount;
    copy.#order = this.#order;
    return copy;
  }

  #nextTimer(): Timer | undefined {
    for (let timer; (timer = this.#timers.peek()); this.#timers.pop()) {
      if (this.#booked.get(timer.controller)?.get(timer.uid) === timer) return timer;
    }
    return undefined;
  }

  #cancel(timer: Timer): void {
    this.#booked.get(timer.controller)?.delete(timer.uid);
    if (timer.urgency === 'alive') this.#aliveCount--;
    if (timer.urgency === 'retry') this.#retries.delete(timer);
  }
}
