const { DRYDOCK_ALL_RUNS, DRYDOCK_RUNS, DRYDOCK_SEED } = process.env;

/** For a test that takes seconds to reach a limit. `.ci/run` runs those too. */
export const RUNS_ALL = !!DRYDOCK_ALL_RUNS;

/**
 * The options of a seeded property that takes long. `npm test` runs the first quarter of its cases, and `.ci/run` all.
 * `DRYDOCK_SEED=7 DRYDOCK_RUNS=1000` searches further.
 */
export function runs(all: number, seed = 134) {
  const numRuns = Number(DRYDOCK_RUNS ?? (RUNS_ALL ? all : Math.ceil(all / 4)));
  if (!(numRuns > 0)) throw new Error('DRYDOCK_RUNS must be a number above 0.');
  return { seed: Number(DRYDOCK_SEED ?? seed), numRuns };
}
