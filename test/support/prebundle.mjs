// Vitest transforms each module alone, and turns each use of an import into a call of a getter. For a thousand modules
// with hot loops that is slow, so a single run loads `src` from a bundle that Node.js runs as it is.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import esbuild from 'esbuild';

const ROOT = resolve(import.meta.dirname, '../..');
const SOURCE = join(ROOT, 'src');

/** Matches the modules that vitest must leave to Node.js. */
export const PREBUNDLED = /\/prebundled\//;

/** `kube/schema` for an import that leads to `src/kube/schema`. Nothing, for one that leads elsewhere. */
function sourceModuleOf(specifier, importer) {
  const path = resolve(dirname(importer), specifier);
  return specifier.startsWith('.') && path.startsWith(SOURCE + sep) ? relative(SOURCE, path) : undefined;
}

/** The modules of `src` that a test may import, itself or through `webview`. */
function importedModules() {
  const files = [join(ROOT, 'test'), join(ROOT, 'webview')].flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => /\.tsx?$/.test(name))
      .map((name) => join(folder, name)),
  );
  const modules = files.flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(/ from '(.+)';$/gm)].map(([, specifier]) =>
      sourceModuleOf(specifier, file),
    ),
  );
  return new Set(modules.filter(Boolean));
}

/** A Vite plugin. It stays off in watch mode, which must know the files that each test depends on. */
export function prebundle(folder, define) {
  let outdir;
  return {
    name: 'prebundle',
    enforce: 'pre',
    configureVitest({ vitest }) {
      if (vitest.config.watch) return;
      outdir = join(folder, 'prebundled');
      esbuild.buildSync({
        entryPoints: [...importedModules()].map((module) => ({ in: join(SOURCE, module), out: module })),
        outdir,
        outExtension: { '.js': '.mjs' },
        bundle: true,
        splitting: true,
        mainFields: ['module', 'main'],
        format: 'esm',
        platform: 'node',
        sourcemap: true,
        sourcesContent: false,
        // CommonJS packages need these two.
        define: { ...define, __filename: 'import.meta.filename' },
        banner: {
          js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url), __filename = import.meta.filename;",
        },
      });
    },
    resolveId(specifier, importer) {
      const module = outdir && importer && sourceModuleOf(specifier, importer);
      return module ? `${join(outdir, module).replaceAll(sep, '/')}.mjs` : undefined;
    },
  };
}
