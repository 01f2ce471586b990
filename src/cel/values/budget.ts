/** What the API server allows one expression, and all those of one request. */
export const EXPRESSION_WORK_MAX = 1_000_000;
const REQUEST_WORK_MAX = 10_000_000;

/** An expression that has run away this often is not tried again, or it would do so for each object of a large set. */
const OVERRUNS_MAX = 3;

/** How often each expression, by its text, has run out of budget in one cluster. */
export type Overruns = Map<string, number>;

/** Thrown, since no `||` may absorb it. */
export class OverBudget extends Error {}

/** Work that several expressions share, in units close to the API server's runtime cost. */
export class Budget {
  /** The work left at which the present expression must stop. */
  private floor = 0;

  constructor(
    private left = REQUEST_WORK_MAX,
    private readonly overruns?: Overruns,
  ) {}

  static forRequest(overruns: Overruns | undefined): Budget {
    return new Budget(REQUEST_WORK_MAX, overruns);
  }

  spend(work: number): void {
    this.left -= Math.min(work, this.left - this.floor + 1);
    if (this.left < this.floor) throw new OverBudget();
  }

  /** Runs one expression, which may in turn run those of lazy fields. */
  forExpression<T>(text: string, run: () => T): T {
    const overruns = this.overruns?.get(text) ?? 0;
    if (overruns >= OVERRUNS_MAX) throw new OverBudget();
    const outer = this.floor;
    this.floor = Math.max(0, this.left - EXPRESSION_WORK_MAX);
    try {
      return run();
    } finally {
      if (this.left < this.floor) this.overruns?.set(text, overruns + 1);
      this.floor = outer;
    }
  }
}
