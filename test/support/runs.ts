const { DRYDOCK_ALL_RUNS, DRYDOCK_RUNS, DRYDOCK_SEED } = process.env;

/**
 * The options of a seeded property that takes long. `npm test` runs the first quarter of its cases, and `.ci/run` all.
 * `DRYDOCK_SEED=7 DRYDOCK_RUNS=1000` searches further.
 */
export function runs(all: number, seed = 134) {
  const numRuns = Number(DRYDOCK_RUNS ?? (DRYDOCK_ALL_RUNS ? all : Math.ceil(all / 4)));
  if (!(numRuns > 0)) throw new Error('DRYDOCK_RUNS must be a number above 0.');
  return { seed: Number(DRYDOCK_SEED ?? seed), numRuns };
}
