// Models applyCopyOperation() in internal/builder/builder.go of fluxcd/source-watcher.
import picomatch from 'picomatch/posix';
import { code, type FieldPath, groupsOf, type Json, named, valueAt } from '../../../base';
import { merged, valuesIn } from '../../../chart';
import { ARTIFACT_GENERATOR, EACH, listAt, pathsLike, textAt, textsIn } from '../../../kube';
import { filesUnder } from '../../discovery/scan';
import { notice } from '../../findings/diagnostic';
import { child, nameOf, relative } from '../../io/paths';
import type { View } from '../../io/view';
import { fieldsOf, printedFile } from '../../render/generated';
import type { GeneratedFile } from '../../render/workdir';
import { fileOf, type SentObject } from '../deployer';
import { type Expansion, type ExpansionContext, failed, unplayed } from '../expansion';
import { inRepository, isPresent } from '../repositories';
import { repositoryArtifact, type Sought, sourceRefAt } from './sources';

const GLOB = /[*?[\]]/;

/** What the source at `field` holds. `path` is what the deployer wants of it. */
export function artifactOf(deployer: SentObject, field: FieldPath, path: string, context: ExpansionContext): Sought {
  if (textAt(deployer.body, ...field, 'kind') !== 'ExternalArtifact')
    return repositoryArtifact(deployer, field, path, context);
  const ref = sourceRefAt(deployer, field);
  const made = makerOf(context.met(ARTIFACT_GENERATOR), ref.namespace, ref.name);
  if (made) return generatedArtifact(deployer, made.generator, made.field, context);
  context.awaitAny(ARTIFACT_GENERATOR);
  const omission = {
    reason: `No ArtifactGenerator in the cluster's files makes ${named(ref)} under that name.`,
    advice: 'Declare its files under `sets` in `.drydockrc`.',
  };
  return { instead: unplayed(deployer, omission, field) };
}

/** The generator that lists an artifact of this name, and the field in which it does. */
function makerOf(
  generators: Iterable<SentObject>,
  namespace: string | undefined,
  name: string,
): { generator: SentObject; field: FieldPath } | undefined {
  for (const generator of generators) {
    const index = listAt(generator.body, 'spec', 'artifacts').findIndex((each) => textAt(each, 'name') === name);
    if (index >= 0 && generator.ref.namespace === namespace) return { generator, field: ['spec', 'artifacts', index] };
  }
  return undefined;
}

/** Where a copy takes its files from. `source` is an index, and `base` the pattern up to its first wildcard. */
function originOf(
  generator: SentObject,
  copy: Json,
): { alias?: string; source: number; pattern: string; base: string } {
  const [, alias, pattern = ''] = /^@([^/]+)\/(.*)$/.exec(textAt(copy, 'from')) ?? [];
  const source = listAt(generator.body, 'spec', 'sources').findIndex((each) => textAt(each, 'alias') === alias);
  return { alias, source, pattern, base: picomatch.scan(pattern).base };
}

const nothingFits = (pattern: string): string => `Flux cannot make the artifact: no file fits ${code(pattern)}.`;

/** One copy that fails stops all of a generator's artifacts, also if nothing uses the one that it is for. */
export function expandGenerator(generator: SentObject, context: ExpansionContext): Expansion {
  const { view } = context;
  const copies = pathsLike(generator.body, ['spec', 'artifacts', EACH, 'copy', EACH])
    .map((field) => ({ field, ...originOf(generator, valueAt(generator.body, field) ?? null) }))
    .filter(({ source, base }) => source >= 0 && !base.includes('{'));
  const diagnostics = groupsOf(copies, ({ source }) => source).flatMap((group) => {
    const field = ['spec', 'sources', group[0].source];
    const top = firstTopOf(
      group.map(({ base }) => base),
      (base) => repositoryArtifact(generator, field, base, context),
    );
    if (top === undefined) return [];
    const pathOf = ({ base }: { base: string }): string => inRepository(top, base);
    const lost = group.filter((each) => !isPresent(view, pathOf(each)) && !view.whyAbsent(pathOf(each)));
    const isGit = textAt(generator.body, ...field, 'kind') === 'GitRepository';
    // Any folder may have been pushed to a registry. It is this one if it has most of the paths.
    if (!isGit && lost.length * 2 >= group.length) return [];
    return lost.map((each) =>
      notice(
        'path-missing',
        isGit ? 'error' : 'warning',
        nothingFits(each.pattern),
        generator.locate([...each.field, 'from']),
      ),
    );
  });
  return { diagnostics };
}

function firstTopOf(paths: readonly string[], seek: (path: string) => Sought): string | undefined {
  for (const path of paths) {
    const { artifact } = seek(path);
    if (artifact) return artifact.top;
  }
  return undefined;
}

function generatedArtifact(
  user: SentObject,
  generator: SentObject,
  field: FieldPath,
  context: ExpansionContext,
): Sought {
  const { view } = context;
  /** The files that make up each path. The last wins, or is merged over the others. */
  const layers = new Map<string, string[]>();
  let top: string | undefined;
  let failure: Expansion | undefined;
  for (const [index, copy] of listAt(generator.body, ...field, 'copy').entries()) {
    const { alias, source, pattern, base } = originOf(generator, copy);
    const from = [...field, 'copy', index, 'from'];
    if (source < 0) {
      const cause =
        alias === undefined ? 'a copy needs a `from` such as `@ALIAS/PATH`' : `no source has the alias ${code(alias)}`;
      const message = `Flux cannot make the artifact: ${cause}.`;
      return { instead: failed('dependency-missing', message, generator.locate(from)) };
    }
    const sought = repositoryArtifact(generator, ['spec', 'sources', source], base, context);
    if (!sought.artifact) {
      const [cause] = sought.instead.notSimulated ?? [];
      return { instead: cause ? unplayed(user, { reason: cause.reason, advice: cause.advice }) : sought.instead };
    }
    if (textAt(copy, 'strategy') === 'Extract')
      return { instead: unplayed(user, { reason: 'Its artifact is unpacked from an archive.', advice: 'Unpack it.' }) };
    const { artifact } = sought;
    top ??= child(artifact.top, '@artifact');
    const names = filesUnder(view, inRepository(artifact.top, base))
      .filter((file) => !artifact.isIgnored(file))
      .map((file) => relative(artifact.top, file));
    const targets = targetsOf(copy, pattern.replace(/^\.\/|\/$/g, ''), names, (path) => isFolderIn(layers, path));
    if (targets.length === 0) failure ??= failed('path-missing', nothingFits(pattern), generator.locate(from));
    for (const [name, target] of targets) {
      const below = textAt(copy, 'strategy') === 'Merge' ? (layers.get(target) ?? []) : [];
      layers.set(target, [...below, child(artifact.top, name)]);
    }
  }
  // Flux still owns the other files, so they are not played as if kubectl applied them.
  if (failure) return { instead: { ...failure, reads: [...layers.values()].flat() } };
  const root = top ?? '';
  const placed = [...layers].map(([target, files]) => ({ path: child(root, target), files }));
  const workdir = {
    copies: new Map(placed.map(({ path, files }) => [path, files.at(-1) ?? ''])),
    generated: placed.flatMap(({ path, files }) => (files.length > 1 ? mergedFile(view, path, files) : [])),
  };
  const layered = new Map(placed.map(({ path, files }) => [path, files]));
  return {
    artifact: { top: root, workdir, layers: layered, isIgnored: () => false, settingFiles: [fileOf(generator)] },
  };
}

function isFolderIn(layers: ReadonlyMap<string, unknown>, path: string): boolean {
  return path === '' || [...layers.keys()].some((each) => each.startsWith(`${path}/`));
}

/** Each copied file's name in its source, and in the artifact. */
function targetsOf(
  copy: Json,
  pattern: string,
  names: readonly string[],
  isFolder: (path: string) => boolean,
): [string, string][] {
  const written = textAt(copy, 'to').replace(/^@artifact\/?/, '');
  const to = inRepository('/', written).slice(1);
  const { base } = picomatch.scan(pattern);
  const below = (name: string): string => (base === '' ? name : name.slice(base.length + 1));
  const excludes = textsIn(listAt(copy, 'exclude')).map((each) => matcher([each, `${each}/**`], !each.includes('/')));
  // A folder that fits is copied whole.
  const fits = GLOB.test(pattern) ? matcher([pattern, `${pattern}/**`], false) : () => true;
  const targetOf = (name: string): string => {
    if (GLOB.test(pattern)) return pattern === `${base}/**` ? below(name) : name;
    if (name !== pattern) return `${nameOf(pattern)}/${below(name)}`;
    return written.endsWith('/') || isFolder(to) ? nameOf(name) : '';
  };
  return names
    .filter((name) => fits(name) && !excludes.some((excluded) => excluded(name) || excluded(below(name))))
    .map((name) => [name, inRepository('/', `${to}/${targetOf(name)}`).slice(1)]);
}

function matcher(globs: readonly string[], atAnyDepth: boolean): (name: string) => boolean {
  return picomatch(
    globs.map((glob) => (atAnyDepth ? `**/${glob}` : glob)),
    { dot: true, noext: true, nonegate: true },
  );
}

function mergedFile(view: View, path: string, files: readonly string[]): GeneratedFile {
  const values = files.map((file) => valuesIn(view.source(file)));
  return printedFile(view, path, values.reduce(merged), (field, part) => {
    const file = files.findLast((_, i) => valueAt(values[i], field) !== undefined) ?? files[0] ?? path;
    return fieldsOf(view, file)(field, part);
  });
}
