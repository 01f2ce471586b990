import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { generateShapes } from './scripts/add-ons/shapes.mjs';
import { prebundle, PREBUNDLED } from './test/support/prebundle.mjs';

await generateShapes();

const [dist, out] = ['dist', 'out'].map((name) => join(import.meta.dirname, name));
const define = { DIST_FOLDER: JSON.stringify(dist) };

mkdirSync(out, { recursive: true });
const runFolder = mkdtempSync(join(out, 'test-run-'));
process.on('exit', () => rmSync(runFolder, { recursive: true, force: true }));

/** Vitest takes a short file for a quick one. These are short and slow, and at the end would leave cores idle. */
class SlowFirst extends BaseSequencer {
  async sort(files) {
    const isSlow = ({ moduleId }) => /\/test\/(conformance|fuzz|properties|server)\//.test(moduleId);
    return (await super.sort(files)).sort((a, b) => isSlow(b) - isSlow(a));
  }
}

export default defineConfig({
  define,
  plugins: [prebundle(runFolder, define)],
  test: {
    env: {
      // No test reads the user's cache. One that fetches names a folder of its own.
      DRYDOCK_CACHE: join(dist, 'no-cache'),
      // No test speaks TLS, and with extra certificates each start of Node.js takes twice as long.
      NODE_EXTRA_CA_CERTS: '',
      TEST_RUN_FOLDER: runFolder,
    },
    // Runs make much short-lived garbage, and no core is free for V8's own threads.
    execArgv: ['--min-semi-space-size=64', '--max-semi-space-size=64', '--single-threaded-gc', '--no-turbo-inlining'],
    include: ['test/**/*.test.ts'],
    exclude: ['test/editor/**'],
    isolate: false,
    // By default one core is left to the main process, which has little to do.
    maxWorkers: availableParallelism(),
    sequence: { sequencer: SlowFirst },
    server: { deps: { external: [PREBUNDLED] } },
    testTimeout: 120_000,
  },
});
