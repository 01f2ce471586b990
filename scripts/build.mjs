// Bundles the product into dist/. Name targets to build only those: `node scripts/build.mjs cli`.
// `--dev` keeps names and adds source maps.
import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import esbuild from 'esbuild';
import { generateShapes, SHAPE_SOURCES } from './add-ons/shapes.mjs';
import { noticesOf } from './notices.mjs';

const { values, positionals } = parseArgs({ options: { dev: { type: 'boolean' } }, allowPositionals: true });

const common = {
  absWorkingDir: resolve(import.meta.dirname, '..'),
  outdir: 'dist',
  bundle: true,
  minify: !values.dev,
  sourcemap: values.dev,
  logLevel: 'warning',
};

const CEL_PARSER = '@marcbachmann/cel-js';

/** The parser of CEL has a bundle of its own, so that a run with no expression does not read it. */
const celParserApart = {
  name: 'cel-parser-apart',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^${CEL_PARSER}$`) }, ({ kind }) =>
      kind === 'entry-point' ? undefined : { path: './cel-parser.js', external: true },
    );
  },
};

const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  define: { DIST_FOLDER: '__dirname' },
  plugins: [celParserApart],
};

const metafiles = [];
const build = async (options) => metafiles.push((await esbuild.build({ ...options, metafile: true })).metafile);

/** `drydock lsp` loads the server's own bundle, so that no other command has to read it. */
const serverApart = {
  name: 'server-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /\/server\/main$/ }, () => ({ path: './server.js', external: true }));
  },
};

/** Both the command line and the server start programs through these. */
const buildProcesses = () =>
  build({ ...node, entryPoints: ['supervisor', 'janitor'].map((name) => `src/workspace/io/processes/${name}.ts`) });

async function buildCli() {
  // V8 checks only the length of the source that bytecode was made from.
  rmSync(resolve(common.absWorkingDir, 'dist/commands.bytecode'), { force: true });
  await Promise.all([
    build({ ...node, entryPoints: { cli: 'src/cli/launch.ts' } }),
    build({
      ...node,
      entryPoints: { commands: 'src/cli/main.ts' },
      plugins: [...node.plugins, serverApart],
      supported: { 'dynamic-import': false },
      banner: { js: '(function (require, __dirname, __filename) {' },
      footer: { js: '})' },
    }),
  ]);
  const rehearsal = ['scripts/save-bytecode.cjs', 'check', 'media/examples', '--baseline', 'empty'];
  if (!values.dev) spawnSync(process.execPath, rehearsal, { cwd: common.absWorkingDir, stdio: 'ignore' });
}

const TARGETS = {
  cli: buildCli,
  server: () => build({ ...node, entryPoints: { server: 'src/server/main.ts', worker: 'src/server/worker/main.ts' } }),
  extension: () => build({ ...node, entryPoints: { extension: 'src/extension/main.ts' }, external: ['vscode'] }),
  webview: () =>
    build({
      ...common,
      entryPoints: { webview: 'webview/main.tsx' },
      target: 'chrome122',
      // Inlined, so that an exported page is one file.
      loader: { '.ttf': 'dataurl' },
    }),
};

const names = positionals.length > 0 ? positionals : Object.keys(TARGETS);
const unknown = names.find((name) => !Object.hasOwn(TARGETS, name));
if (unknown) {
  console.error(`There is no target "${unknown}". Choose from: ${Object.keys(TARGETS).join(', ')}.`);
  process.exit(2);
}
await generateShapes();
// esbuild has printed the errors of a failed build.
await Promise.all([buildProcesses(), build({ ...node, entryPoints: { 'cel-parser': CEL_PARSER } })])
  .then(() => Promise.all(names.map((name) => TARGETS[name]())))
  .catch(() => process.exit(1));
if (positionals.length === 0)
  writeFileSync(
    resolve(common.absWorkingDir, 'dist/third-party-notices.txt'),
    noticesOf(common.absWorkingDir, metafiles, SHAPE_SOURCES),
  );
