const { DRYDOCK_RUNS, DRYDOCK_SEED } = process.env;

/**
 * The options of a seeded property that takes long. `npm test` runs the first quarter of its cases, and `.ci/run` all.
 * `DRYDOCK_SEED=7 DRYDOCK_RUNS=1000` searches further.
 */
export function runs(all: number, seed = 134) {
  const numRuns = DRYDOCK_RUNS === 'all' ? all : Number(DRYDOCK_RUNS ?? Math.ceil(all / 4));
  if (!(numRuns > 0)) throw new Error('DRYDOCK_RUNS must be `all`, or a number above 0.');
  return { seed: Number(DRYDOCK_SEED ?? seed), numRuns };
}
