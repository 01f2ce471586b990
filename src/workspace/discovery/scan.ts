import ignore, { type Ignore } from 'ignore';
import { ensure } from '../../base';
import { comparePaths, hasManifestExtension } from '../../manifest';
import { type Config, CONFIG_NAME } from '../config/config';
import { repositoryOf } from '../git/repository';
import { ancestry, child, parentOf } from '../io/paths';
import type { View } from '../io/view';

export const FILES_MAX = 50_000;
export const FOLDERS_MAX = 100_000;

const OTHER_NAMES = /^(?:Kustomization|helmfile.*\.gotmpl)$/;
const NEVER_ENTERED = new Set(['.git', 'node_modules']);
/** Where retired manifests are kept. Their paths and sources lead nowhere any more. */
const ARCHIVE = /^[._](?:archived?|attic|graveyard|trash)$/i;

export interface Root {
  readonly folder: string;
  /** Its subfolders are left out. */
  readonly shallow?: boolean;
}

export interface Scan {
  /** The YAML and JSON files of each folder that has any, both in kubectl's order. */
  readonly folders: ReadonlyMap<string, readonly string[]>;
  readonly configs: readonly string[];
  readonly unlisted: readonly string[];
  /** The files and folders that `ignore` in a `.drydockrc` kept out. */
  readonly ignored: readonly string[];
  /** The folder at which a limit ended the search. */
  readonly cutAt?: string;
}

interface Exclusion {
  readonly base: string;
  readonly patterns: Ignore;
  readonly isOfGit: boolean;
}

export function isVendored(name: string): boolean {
  return NEVER_ENTERED.has(name);
}

/** Every file at or under a path, in the order of Go's filepath.Walk, which follows no link to a folder. */
export function filesUnder(view: View, path: string, depth = Infinity): string[] {
  const entries = view.list(path);
  if (!entries) return view.entry(path)?.isFolder === false ? [path] : [];
  return entries
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap(({ name, isFolder, isLink }) => {
      if (!isFolder) return child(path, name);
      return depth > 1 && !isLink && !isVendored(name) ? filesUnder(view, child(path, name), depth - 1) : [];
    });
}

/**
 * Finds the YAML and JSON files under the roots. Like kubectl and git, it does not follow links to folders. A root is
 * searched even if it is itself ignored.
 */
export function scan(
  view: View,
  roots: readonly Root[],
  configAt: (file: string) => Config,
  checkpoint: () => void,
): Scan {
  const folders = new Map<string, string[]>();
  const visited = new Set<string>();
  const configs = new Set<string>();
  const unlisted: string[] = [];
  const ignored: string[] = [];
  let [fileCount, cutAt]: [number, string?] = [0];

  const known = new Map<string, Exclusion[]>();
  const exclusionsIn = (folder: string): Exclusion[] =>
    ensure(known, folder, () => {
      if (view.entry(child(folder, CONFIG_NAME))) configs.add(child(folder, CONFIG_NAME));
      return [...gitExclusionIn(view, folder), ...configExclusionIn(view, folder, configAt)];
    });

  /** git ignores only what it does not track. */
  const isKept = (path: string, isFolder: boolean, exclusions: readonly Exclusion[]): boolean => {
    const written = isFolder ? `${path}/` : path;
    if (!isExcluded(written, exclusions)) return true;
    const ofConfigs = exclusions.filter(({ isOfGit }) => !isOfGit);
    if (!isExcluded(written, ofConfigs)) return view.isTracked(path);
    ignored.push(path);
    return false;
  };

  const visit = (folder: string, inherited: readonly Exclusion[], shallow = false): void => {
    if (visited.has(folder) || view.cache.holds(folder) || cutAt !== undefined) return;
    if (fileCount > FILES_MAX || visited.size > FOLDERS_MAX) return void (cutAt = folder);
    if (!shallow) visited.add(folder);
    checkpoint();
    const entries = view.list(folder);
    if (!entries) return void unlisted.push(folder);
    const exclusions = [...inherited, ...exclusionsIn(folder)];
    const files: string[] = [];
    for (const { name, isFolder, isLink } of entries) {
      const path = child(folder, name);
      if (isFolder) {
        const isEntered = !shallow && !isLink && !isVendored(name) && !ARCHIVE.test(name);
        if (isEntered && isKept(path, true, exclusions)) visit(path, exclusions);
      } else if ((hasManifestExtension(name) || OTHER_NAMES.test(name)) && isKept(path, false, exclusions)) {
        files.push(path);
      }
    }
    fileCount += files.length;
    if (files.length > 0) folders.set(folder, files.sort());
  };

  for (const { folder, shallow } of roots) {
    const inherited = foldersAbove(view, folder).flatMap(exclusionsIn);
    visit(
      folder,
      inherited.filter((exclusion) => !isExcluded(`${folder}/`, [exclusion])),
      shallow,
    );
  }
  const ordered = [...folders].sort(([a], [b]) => comparePaths(a, b));
  return { folders: new Map(ordered), configs: [...configs], unlisted, ignored, cutAt };
}

function gitExclusionIn(view: View, folder: string): Exclusion[] {
  const file = child(folder, '.gitignore');
  const lines = view.entry(file) && view.text(file);
  return typeof lines === 'string' ? [exclusionOf(folder, lines, true)] : [];
}

function configExclusionIn(view: View, folder: string, configAt: (file: string) => Config): Exclusion[] {
  const file = child(folder, CONFIG_NAME);
  return view.entry(file) ? [exclusionOf(folder, configAt(file).ignore.join('\n'), false)] : [];
}

function exclusionOf(folder: string, lines: string, isOfGit: boolean): Exclusion {
  const patterns = ignore({ allowRelativePaths: true, ignorecase: false }).add(lines);
  return { base: child(folder, ''), patterns, isOfGit };
}

/** Whether a `.gitignore` matches the file, which need not exist. */
export function isIgnoredByGit(view: View, file: string): boolean {
  const exclusions = foldersAbove(view, file).flatMap((folder) => gitExclusionIn(view, folder));
  return isExcluded(file, exclusions);
}

export function isIgnoredByConfig(view: View, path: string, configAt: (file: string) => Config): boolean {
  const above = [...ancestry(path)].slice(1).reverse();
  const exclusions = above.flatMap((folder) => configExclusionIn(view, folder, configAt));
  return isExcluded(view.list(path) ? `${path}/` : path, exclusions);
}

/** From the top of the repository down to the folder's parent. */
function foldersAbove(view: View, folder: string): string[] {
  const top = repositoryOf(view, folder);
  if (top === undefined || top === folder) return [];
  const above = [...ancestry(parentOf(folder))];
  return above.slice(0, above.indexOf(top) + 1).reverse();
}

/** The deepest file with a pattern for the path decides. */
function isExcluded(path: string, exclusions: readonly Exclusion[]): boolean {
  for (const { base, patterns } of exclusions.toReversed()) {
    const { ignored, unignored } = patterns.test(path.slice(base.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
