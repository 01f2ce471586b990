// Measures the built product, and prints the table of docs/performance.md. Name parts to run only those.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';

const PARTS = ['check', 'charts', 'fleet', 'growth', 'server', 'rollout', 'peers'];
const parts = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
const unknown = parts.find((part) => !PARTS.includes(part));
if (unknown) {
  console.error(`There is no part "${unknown}". Choose from: ${PARTS.join(', ')}.`);
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'drydock-bench-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
console.log(`Node.js ${process.version}, ${cpus().length} × ${cpus()[0].model}\n\n| Work | Measured |\n| --- | --- |`);
for (const part of parts) {
  const { measure } = await import(`./${part}.mjs`);
  for await (const [work, result] of measure(scratch)) console.log(`| ${work} | ${result} |`);
}
