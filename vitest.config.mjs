import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { generateShapes } from './scripts/add-ons/shapes.mjs';
import { prebundle, PREBUNDLED } from './test/support/prebundle.mjs';

await generateShapes();

const define = { DIST_FOLDER: JSON.stringify(join(import.meta.dirname, 'dist')) };

export default defineConfig({
  define,
  plugins: [prebundle(define)],
  test: {
    // No test reads the user's cache. One that fetches names a folder of its own.
    env: { DRYDOCK_CACHE: join(import.meta.dirname, 'dist', 'no-cache') },
    include: ['test/**/*.test.ts'],
    exclude: ['test/editor/**'],
    isolate: false,
    // By default one core is left to the main process, which has little to do.
    maxWorkers: availableParallelism(),
    server: { deps: { external: [PREBUNDLED] } },
    testTimeout: 120_000,
  },
});
