// The git generator. Models applicationset/generators/git.go of argoproj/argo-cd.
import { posix } from 'node:path';
import {
  baseOfGlob,
  code,
  DOUBLESTAR,
  type FieldPath,
  isJsonArray,
  isJsonObject,
  type JsonObject,
  matchesGlob,
  named,
  PATH_MATCH,
  PATHSPEC,
  valueAt,
} from '../../../../base';
import { compareText, labelsAt, listAt, textAt } from '../../../../kube';
import { hasManifestExtension } from '../../../../manifest';
import { filesUnder, isVendored } from '../../../discovery/scan';
import { notice, startOf } from '../../../findings/diagnostic';
import { child, relative } from '../../../io/paths';
import type { View } from '../../../io/view';
import { fieldsOf } from '../../../render/generated';
import { unplayed } from '../../expansion';
import { linkTo, notCheckedOut } from '../../paths';
import { inRepository, isPresent } from '../../repositories';
import { syntaxErrorIn } from '../value-files';
import { normalized } from './functions';
import { checkCount, flattened, type Generation, type Generator } from './generator';
import { Halt } from './halt';
import type { ParameterOrigin, ParameterSet } from './templater';

interface Pattern {
  readonly glob: string;
  readonly excludes: boolean;
  readonly field: FieldPath;
}

export function gitParameters(generator: Generator, generation: Generation): ParameterSet[] {
  const { settings, field } = generator;
  const { context, templater } = generation;
  const kind = listAt(settings, 'directories').length > 0 ? 'directories' : 'files';
  const patterns = listAt(settings, kind).map((item, index): Pattern => ({
    glob: textAt(item, 'path'),
    excludes: valueAt(item, ['exclude']) === true,
    field: [...field, kind, index, 'path'],
  }));
  if (patterns.length === 0)
    throw templater.refusal('this has neither `directories` nor `files`', templater.owner.locate(field, 'key'));
  const top = topOf(generator, patterns, generation);
  const matches = patterns.map((pattern) => ({
    ...pattern,
    paths:
      kind === 'files'
        ? filesMatching(generation, top, pattern.glob)
        : foldersMatching(context.view, top, pattern.glob),
  }));
  for (const { excludes, field: at, paths } of matches) if (!excludes) remarkOn(at, paths, kind, top, generation);
  const excluded = new Set(matches.flatMap(({ excludes, paths }) => (excludes ? paths : [])));
  const found = [...new Set(matches.flatMap(({ paths }) => paths))].filter((path) => !excluded.has(path));
  checkCount(found.length, field, generation);
  return found.sort(compareText).flatMap((path) => {
    const origins = kind === 'files' ? objectsIn(path, generation) : [folderOrigin(path, generator, generation)];
    const [folder, file] =
      kind === 'files' ? [posix.dirname(relative(top, path)), posix.basename(path)] : [relative(top, path)];
    return origins.map((origin) => {
      const own = templater.usesGo ? origin.written : flattened(origin.written);
      const values = { ...own, ...pathParameters(folder, file, textAt(settings, 'pathParamPrefix'), templater.usesGo) };
      return withValues({ values, origins: [origin] }, generator, generation);
    });
  });
}

function topOf(
  { settings, field }: Generator,
  patterns: readonly Pattern[],
  { context, templater }: Generation,
): string {
  const [url, revision] = [textAt(settings, 'repoURL'), textAt(settings, 'revision')];
  const path = patterns.map(({ glob }) => baseOfGlob(glob)).find(Boolean) ?? '';
  const repository = context.repositoryOf({ url, revision, path });
  if (repository.type === 'here') return repository.top;
  const key = repository.type === 'pinned' ? 'revision' : 'repoURL';
  throw new Halt(unplayed(templater.owner, repository.omission, [...field, key]));
}

/** The repo server lists no hidden folder. */
function foldersMatching(view: View, top: string, glob: string): string[] {
  const within = (folder: string, step: string): string[] =>
    (view.list(folder) ?? [])
      .filter(({ name, isFolder, isLink }) => isFolder && !isLink && !name.startsWith('.') && !isVendored(name))
      .filter(({ name }) => matchesGlob(step, name, PATH_MATCH))
      .map(({ name }) => child(folder, name));
  const found = glob.split('/').reduce((folders, step) => folders.flatMap((each) => within(each, step)), [top]);
  return found.filter((folder) => isPresent(view, folder));
}

/** By default git matches them, and its `*` crosses folders. What only doublestar matches shows that to be switched on. */
function filesMatching({ context }: Generation, top: string, written: string): string[] {
  const { view } = context;
  const glob = posix.normalize(written);
  const base = inRepository(top, baseOfGlob(glob));
  const isCommitted = (file: string): boolean => !context.isLeftOut(file) || view.isTracked(file);
  if (baseOfGlob(glob) === glob)
    return view.entry(base)?.isFolder === false ? [base] : filesUnder(view, base).filter(isCommitted);
  const files = filesUnder(view, base);
  const found = [PATHSPEC, DOUBLESTAR]
    .map((dialect) => files.filter((file) => matchesGlob(glob, relative(top, file), dialect)))
    .find(({ length }) => length > 0);
  return found?.filter((file) => !hasManifestExtension(file) || isCommitted(file)) ?? [];
}

/** A pattern that a matrix fills in may well match nothing for some of its parameters. */
function remarkOn(field: FieldPath, paths: readonly string[], kind: string, top: string, generation: Generation): void {
  const { context, templater, remarks } = generation;
  const { owner } = templater;
  const written = textAt(owner.body, ...field);
  const absence = paths.length === 0 && context.view.whyAbsent(inRepository(top, baseOfGlob(written)));
  if (absence) throw new Halt(notCheckedOut(owner, field, absence));
  if (written.includes('{{')) return;
  const message = `${named(owner.ref)} generates no Application from ${code(written)}, which matches no ${kind === 'files' ? 'file' : 'folder'}.`;
  if (paths.length === 0)
    remarks.push({ diagnostics: [notice('path-missing', 'warning', message, owner.locate(field))] });
  else if (kind === 'files') remarks.push(linkTo(owner, field, paths));
}

function folderOrigin(found: string, { field }: Generator, { templater }: Generation): ParameterOrigin {
  return { written: {}, locate: () => templater.owner.locate(field, 'key'), found };
}

/** A file holds one set of parameters, or a list of them. */
function objectsIn(file: string, { context: { view }, templater }: Generation): ParameterOrigin[] {
  const broken = syntaxErrorIn(view, file);
  if (broken.diagnostics) throw new Halt(broken);
  const value = valueAt(view.source(file)?.sections[0]?.document.value, []) ?? {};
  return (isJsonArray(value) ? value : [value]).map((written, index) => {
    if (!isJsonObject(written)) throw templater.refusal('this file holds no map of parameters', startOf(file));
    const above = isJsonArray(value) ? [index] : [];
    return { written, locate: (path, part) => fieldsOf(view, file)([...above, ...path], part), found: file };
  });
}

function pathParameters(folder: string, file: string | undefined, prefix: string, usesGo: boolean): JsonObject {
  const [basename, segments] = [posix.basename(folder), folder.split('/')];
  const names = {
    ...{ basename, basenameNormalized: normalized(basename) },
    ...(file !== undefined && { filename: file, filenameNormalized: normalized(file) }),
  };
  const nested = { path: { path: folder, segments, ...names } };
  if (usesGo) return prefix === '' ? nested : { [prefix]: nested };
  const key = prefix === '' ? 'path' : `${prefix}.path`;
  return {
    ...flattened({ [key]: names }),
    ...Object.fromEntries(segments.map((segment, index) => [`${key}[${index}]`, segment])),
    [key]: folder,
  };
}

/** Models appendTemplatedValues(). In a matrix, `values` may read the first generator's parameters too. */
function withValues(
  parameters: ParameterSet,
  { settings, field, outer }: Generator,
  { templater }: Generation,
): ParameterSet {
  const written = labelsAt(settings, 'values');
  if (Object.keys(written).length === 0) return parameters;
  const known = { ...parameters, values: { ...parameters.values, ...outer?.values } };
  const added = { values: templater.filled(written, known, (path) => [...field, 'values', ...path]) };
  return { ...parameters, values: { ...parameters.values, ...(templater.usesGo ? added : flattened(added)) } };
}
