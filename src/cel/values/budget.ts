/** What the API server allows one expression, and all those of one request. */
export const EXPRESSION_WORK_MAX = 1_000_000;
const REQUEST_WORK_MAX = 10_000_000;

/** Thrown, since no `||` may absorb it. */
export class OverBudget extends Error {}

/** Work that several expressions share, in units close to the API server's runtime cost. */
export class Budget {
  /** The work left at which the present expression must stop. */
  private floor = 0;

  constructor(private left = REQUEST_WORK_MAX) {}

  spend(work: number): void {
    this.left -= Math.min(work, this.left - this.floor + 1);
    if (this.left < this.floor) throw new OverBudget();
  }

  /** Runs one expression, which may in turn run those of lazy fields. */
  forExpression<T>(run: () => T): T {
    const outer = this.floor;
    this.floor = Math.max(0, this.left - EXPRESSION_WORK_MAX);
    try {
      return run();
    } finally {
      this.floor = outer;
    }
  }
}
