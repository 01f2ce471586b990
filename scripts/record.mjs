// Plays cases on a real Kubernetes control plane: see docs/conformance.md.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';

const folder = mkdtempSync(join(tmpdir(), 'drydock-record-'));
const outfile = join(folder, 'record.mjs');
// Some libraries are CommonJS.
const banner = { js: "const require = (await import('node:module')).createRequire(import.meta.url);" };
await build({
  entryPoints: [join(import.meta.dirname, 'record/main.ts')],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  banner,
});

// In a network namespace of its own the control plane can reach nothing, and several can run at once.
const inside = [
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
  process.execPath,
  outfile,
  ...process.argv.slice(2),
];
const { status, error } = spawnSync('unshare', ['--map-root-user', '--net', ...inside], { stdio: 'inherit' });
rmSync(folder, { recursive: true });
if (error) console.error(`Recording needs Linux, with \`unshare\` and \`ip\`: ${error.message}`);
process.exit(status ?? 2);
