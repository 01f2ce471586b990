// A walk learns of each set only when its deployer's turn comes. To render side by side, it tries the next few early.
import type { ApplySet } from '../discovery/apply-set';
import type { Lookahead } from '../render/lookahead';
import type { Renderer } from '../render/renderer';

/** A render is used only for a set with the very same inputs, so a wrong guess costs time and nothing else. */
export class RendersAhead<Task> {
  readonly #lookahead: Lookahead;
  readonly #tried = new Set<Task>();
  /** By id. */
  readonly #started = new Set<string>();

  /** `likelySetsOf` gives undefined if it is too early to tell. */
  constructor(
    private readonly renderer: Pick<Renderer, 'start' | 'lookahead'>,
    private readonly likelySetsOf: (task: Task) => readonly ApplySet[] | undefined,
  ) {
    this.#lookahead = renderer.lookahead();
  }

  /** Call this before a set is rendered. If no program must run for it, as after most saves, no task is tried. */
  beside(set: ApplySet, queues: readonly Iterable<Task>[]): void {
    if (!this.#started.has(set.id) && !this.#start(set)) return;
    let left = this.#lookahead.depth;
    for (const queue of queues)
      for (const task of queue) {
        if (left-- === 0) return;
        const sets = this.#tried.has(task) ? [] : this.likelySetsOf(task);
        if (sets) this.#tried.add(task);
        for (const each of sets ?? []) if (this.#start(each)) this.#started.add(each.id);
      }
  }

  close(): void {
    this.#lookahead.close();
  }

  #start(set: ApplySet): boolean {
    return this.#lookahead.start(set, (each) => this.renderer.start(each));
  }
}
