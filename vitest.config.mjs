import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { generateShapes } from './scripts/add-ons/shapes.mjs';

await generateShapes();

export default defineConfig({
  define: { DIST_FOLDER: JSON.stringify(join(import.meta.dirname, 'dist')) },
  test: {
    // No test reads the user's cache. One that fetches names a folder of its own.
    env: { DRYDOCK_CACHE: join(import.meta.dirname, 'dist', 'no-cache') },
    include: ['test/**/*.test.ts'],
    exclude: ['test/editor/**'],
    isolate: false,
    testTimeout: 120_000,
  },
});
