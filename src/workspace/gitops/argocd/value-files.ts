// The files that a Helm source names. Models getResolvedValueFiles() in reposerver/repository/repository.go.
import { baseOfGlob, code, DOUBLESTAR, type FieldPath, matchesGlob, named, nearest } from '../../../base';
import { listAt } from '../../../kube';
import { filesUnder } from '../../discovery/scan';
import { fromProblem, notice } from '../../findings/diagnostic';
import { isWithin, relative, resolve } from '../../io/paths';
import type { View } from '../../io/view';
import { publicPartOf } from '../../remote/remote';
import { type Expansion, type ExpansionContext, failed, joined } from '../expansion';
import { linkTo, missingPath } from '../paths';
import { inRepository } from '../repositories';
import {
  type AppSource,
  type Checkout,
  itemsOf,
  settingOf,
  SOURCE,
  sourceRepositoryOf,
  textOf,
  withBuildEnvironment,
} from './source';

export interface HelmSource {
  readonly source: AppSource;
  /** The Application's sources, by their `ref`. */
  readonly refs: ReadonlyMap<string, AppSource>;
  /** Missing if the chart is not at hand. */
  readonly checkout: Checkout | undefined;
}

/** The files that a field stands for, and what is to be said of it. */
export interface NamedFiles extends Expansion {
  readonly files: readonly string[];
  readonly isGlob?: boolean;
}

const URL = /^[a-z][a-z0-9+.-]*:\/\//i;
const REF = /^\$(?!ARGOCD_APP_|\{)([^/]+)(\/.*)$/s;
const GLOB = /[*?[]/;

/** The last wins. */
export function valueFilesOf(helm: HelmSource, context: ExpansionContext): NamedFiles {
  const isOptional = settingOf(helm.source, 'helm', 'ignoreMissingValueFiles') === true;
  const entries = itemsOf(helm.source, 'helm', 'valueFiles').map((item) => filesAt(helm, item, isOptional, context));
  // A file that is also named outright keeps that place in the order.
  const explicit = new Set(entries.flatMap(({ files, isGlob }) => (isGlob ? [] : files)));
  const ordered = entries.flatMap(({ files, isGlob }) => files.filter((file) => !isGlob || !explicit.has(file)));
  return { ...joined(...entries), files: [...new Set(ordered)] };
}

/** `item` is a field of the source that holds a path. */
export function filesAt(helm: HelmSource, item: FieldPath, isOptional: boolean, context: ExpansionContext): NamedFiles {
  const { source, refs, checkout } = helm;
  const written = textOf(source, ...item);
  const [, name, rest] = REF.exec(written) ?? [];
  const path = withBuildEnvironment(source, rest ?? written);
  const ref = name === undefined ? undefined : refs.get(name);
  if (URL.test(path)) return unknown(source, item, 'It is a URL');
  // Models resolveReferencedSources(), which runs only for `sources`, and before any file is sought.
  if (name !== undefined && !ref && listAt(source.body, 'spec', 'sources').length > 0)
    return lacksRef(helm, item, name);
  if (ref && textOf(ref, 'chart') !== '') {
    const message = `Argo CD cannot deploy ${named(source.ref)}: the source ${code(textOf(ref, 'ref'))} is a chart, and only a repository can lend its files.`;
    return { ...failed('render-failed', message, ref.locate([...SOURCE, 'ref'])), files: [] };
  }
  if (ref) {
    const repository = sourceRepositoryOf(ref, baseOfGlob(path), context);
    if (repository.type === 'here') {
      const { top } = repository;
      return filesIn(source, item, { from: top, top, path: inRepository(top, path), isOptional }, context);
    }
    return unknown(source, item, `It is in another ${repository.type === 'pinned' ? 'revision' : 'repository'}`);
  }
  const from = path.startsWith('/') ? checkout?.top : checkout?.folder;
  const wanted = from === undefined ? undefined : resolve(from, path.replace(/^\/+/, ''));
  const found =
    checkout && from !== undefined && wanted !== undefined
      ? filesIn(source, item, { from, top: checkout.top, path: wanted, isOptional }, context)
      : { files: [] };
  // With a single `source`, `$name` is an unset variable, which leaves a path from the top of the chart's own repository.
  return name === undefined || found.files.length > 0 ? found : lacksRef(helm, item, name, isOptional);
}

interface Wanted {
  /** The folder at which the written path starts. */
  readonly from: string;
  readonly top: string;
  readonly path: string;
  readonly isOptional: boolean;
}

function filesIn(source: AppSource, item: FieldPath, wanted: Wanted, context: ExpansionContext): NamedFiles {
  const { view } = context;
  const { from, top, path, isOptional } = wanted;
  const [field, pattern] = [[...SOURCE, ...item], relative(top, path)];
  if (!isWithin(path, top)) {
    const message = `Argo CD cannot deploy ${named(source.ref)}: ${code(textOf(source, ...item))} leads out of the repository.`;
    return { ...failed('path-missing', message, source.locate(field)), files: [] };
  }
  const isGlob = GLOB.test(pattern);
  const files = isGlob ? matching(view, top, pattern) : [path].filter((file) => view.entry(file)?.isFolder === false);
  if (files.length > 0 || isOptional) return { ...linkTo(source, field, files), files, isGlob };
  return { ...missingPath('Argo CD', source, { field, from, path, noun: 'file' }, context), files };
}

/** `pattern` starts at `top`. */
export function matching(view: View, top: string, pattern: string): string[] {
  return filesUnder(view, inRepository(top, baseOfGlob(pattern))).filter((file) =>
    matchesGlob(pattern, relative(top, file), DOUBLESTAR),
  );
}

function lacksRef({ source, refs }: HelmSource, item: FieldPath, name: string, isOptional = false): NamedFiles {
  const meant = nearest(name, refs.keys()) ?? (refs.size === 1 ? [...refs.keys()][0] : undefined);
  const outcome = isOptional ? 'passes over this file of' : 'cannot deploy';
  const hint = meant === undefined ? '' : ` Did you mean ${code(`$${meant}`)}?`;
  const message = `Argo CD ${outcome} ${named(source.ref)}: none of its sources has ${code(`ref: ${name}`)}.${hint}`;
  const at = source.locate([...SOURCE, ...item]);
  return { files: [], diagnostics: [notice('dependency-missing', isOptional ? 'warning' : 'error', message, at)] };
}

function unknown(source: AppSource, item: FieldPath, cause: string): NamedFiles {
  // A URL may hold a password or a token.
  const name = textOf(source, ...item).replace(/(?<=:\/\/).*/s, publicPartOf);
  const omission = {
    reason: `${cause}, so the chart was played without it.`,
    advice: 'Keep it in a repository of the workspace, on the branch that is checked out.',
  };
  return {
    files: [],
    notSimulated: [{ kind: 'values file', name, ...source.locate([...SOURCE, ...item]), ...omission }],
  };
}

export function syntaxErrorIn(view: View, file: string): Expansion {
  const source = view.source(file);
  const problem = source?.problems.find(({ rule }) => rule === 'syntax');
  // git-crypt leaves a file binary until it is unlocked.
  const isSealed = source?.text.includes('\0GITCRYPT');
  return source && problem && !isSealed ? { diagnostics: [fromProblem(source, { ...problem, stops: 'file' })] } : {};
}
