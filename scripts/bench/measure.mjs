import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

export const ROOT = resolve(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.js');

export const percentile = (samples, share) => samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1];
export const median = (samples) => percentile(samples, 0.5);
export const ms = (value) => `${value < 10 ? value.toFixed(1) : Math.round(value).toLocaleString('en-US')} ms`;
export const times = (value, yardstick) => `${(value / yardstick).toFixed(2)}×`;

export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each piece of work. They take turns, so that a busy moment is shared among them. */
export async function sideBySide(rounds, works) {
  const samples = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, work] of works.entries()) samples[i].push(await time(work));
  }
  return samples.map(median);
}

/** Runs Node.js on a script, and fails unless its output shows that it did the work. */
export function runNode(args, expected, options) {
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 1 << 28, ...options });
  if (!expected.test(stdout))
    throw new Error(`${args.join(' ')} did not print ${expected}:\n${stdout.slice(0, 500)}${stderr.slice(0, 2000)}`);
  return stderr;
}

/** Loads the project's TypeScript, bundled as the product is. */
export async function importSource(contents, scratch) {
  const outfile = join(scratch, `source-${performance.now()}.cjs`);
  await build({
    stdin: { contents, resolveDir: ROOT, loader: 'ts' },
    outfile,
    bundle: true,

    platform: 'node',
    mainFields: ['module', 'main'],
  });
  return createRequire(import.meta.url)(outfile);
}
