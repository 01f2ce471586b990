/** Budgets count work, not wall time, so a run ends at the same point on any machine. */
export interface Limits {
  /** Reconciles and changes in one step. */
  readonly workPerStep: number;
  /** Pods that exist at once. */
  readonly pods: number;
  /** Virtual time that one step waits for the cluster to come to rest. */
  readonly horizonMs: number;
}

export const LIMITS: Limits = { workPerStep: 1_000_000, pods: 20_000, horizonMs: 24 * 3_600_000 };
