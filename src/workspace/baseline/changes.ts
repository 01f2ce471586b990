// What a set was at a commit, also if its files or its folder have been renamed since.
import { code, ensure, groupBy } from '../../base';
import type { Manifest } from '../../kube';
import { comparePaths, hasManifestExtension } from '../../manifest';
import { type ManifestFile, withoutConflicts } from '../discovery/alternatives';
import type { ApplySet } from '../discovery/apply-set';
import { borrowedBy, ownFilesOf } from '../discovery/chart';
import { mightBeManifest, whySkipped } from '../discovery/classify';
import { environmentsOf } from '../discovery/environments';
import { firstDocumentOf } from '../discovery/first-document';
import { kustomizationIn, treeOf } from '../discovery/kustomization';
import { chartIndexOf } from '../helm/dependencies';
import { releaseNameOf } from '../helm/release';
import { manifestKey } from '../identity';
import { byAncestry, child, isWithin, nameOf, parentOf, relative } from '../io/paths';
import type { View } from '../io/view';
import { addUntrackedDependencies } from './chart-dependencies';
import { SetBaselineError } from './gap';
import type { Revision } from './revision';

/** The share of its lines that a file must keep to count as renamed, as in git. */
const RENAME_LIKENESS = 0.5;

/** The working files, as the workspace has found them. */
export interface WorkTree {
  readonly view: View;
  /** Its YAML and JSON files. */
  readonly files: () => readonly string[];
  readonly isGitIgnored: (file: string) => boolean;
  /** The top of the repository that has a folder's history. */
  readonly repositoryOf: (folder: string) => string | undefined;
}

/** The objects that were added to or removed from some file, by their keys. */
interface Moves {
  readonly added: ReadonlySet<string>;
  readonly removed: ReadonlyMap<string, Manifest>;
}

/** The deleted files that held manifests. */
interface DeletedFiles {
  readonly under: ReadonlyMap<string, readonly ManifestFile[]>;
  readonly byFolder: ReadonlyMap<string, readonly ManifestFile[]>;
  /** The first file that held each object: by the object's key, and by `KEY/FOLDER_NAME`. */
  readonly holders: ReadonlyMap<string, ManifestFile>;
}

/**
 * How the working files differ from a commit. Its methods throw a `SetBaselineError` if git cannot give a set's files.
 */
export class Changes {
  readonly #revision: Revision;
  readonly #working: View;
  readonly #found: () => readonly string[];
  readonly #isGitIgnored: (file: string) => boolean;
  #missing: readonly string[] | undefined;
  #unknown: readonly string[] | undefined;
  #deleted: DeletedFiles | undefined;
  #moves: Moves | undefined;
  readonly #emptied = new Map<string, ManifestFile[]>();

  constructor(revision: Revision, { view, files, isGitIgnored }: WorkTree) {
    this.#revision = revision;
    this.#working = view;
    this.#found = files;
    this.#isGitIgnored = isGitIgnored;
  }

  /** The objects that a plain set had at the commit. */
  plainManifests(set: ApplySet): Manifest[] {
    const current = new Set(
      set.files.flatMap((file) => this.#working.source(file)?.manifests.map((each) => manifestKey(each)) ?? []),
    );
    const hasNewFiles = set.files.some((file) => !this.#revision.has(file));
    const places = (set.declared?.paths ?? []).map((path) => this.#revision.realPath(path));
    const mayHaveHeld = (file: string): boolean =>
      hasNewFiles ||
      parentOf(file) === this.#revision.realPath(set.folder) ||
      places.some((path) => isWithin(file, path));
    this.#requireKnown(set, [...set.files, ...this.unknownDeletions().filter(mayHaveHeld)]);
    const inPlace = [...this.#manifestFiles(set.files), ...this.#removedFrom(set)];
    const renamed = hasNewFiles ? this.#renamedInto(set.folder, current, inPlace) : [];
    const candidates = [...new Set([...inPlace, ...renamed])];
    const chosen = set.declared ? new Set(candidates.map(([file]) => file)) : withoutConflicts(candidates);
    const ordered = set.declared ? candidates : candidates.toSorted(([a], [b]) => comparePaths(a, b));
    const earlier = ordered.flatMap(([file, { manifests }]) => (chosen.has(file) ? manifests : []));
    const known = new Set(earlier.map((each) => manifestKey(each)));
    // An object that moved between sets was not deleted: its earlier version belongs to its new set's baseline.
    return [
      ...earlier.filter((each) => current.has(manifestKey(each)) || !this.isAdded(manifestKey(each))),
      ...[...current].flatMap((key) => (known.has(key) ? [] : (this.#movesSince().removed.get(key) ?? []))),
    ];
  }

  /** A Kustomize root or chart as it was, unless it is new. */
  renderedSet(set: ApplySet): ApplySet | undefined {
    this.#requireKnown(set, set.files);
    const root = this.#earlierRoot(set);
    if (root === undefined) return undefined;
    const earlier = set.type === 'kustomize' ? this.#kustomizationAt(root, set) : this.#chartAt(root, set);
    this.#requireKnown(set, earlier?.files ?? []);
    return earlier;
  }

  /** Lets the commit's version of a chart use what `helm dependency build` has put into the working one. */
  lendDependencies({ folder, files }: ApplySet): void {
    const isBuilt = (file: string): boolean =>
      !this.#revision.has(file) && (file.endsWith('.tgz') ? !this.#working.isTracked(file) : this.#isGitIgnored(file));
    addUntrackedDependencies(this.#revision, this.#working, folder, files.filter(isBuilt));
  }

  /** The deleted YAML and JSON files whose earlier contents git cannot give. */
  unknownDeletions(): readonly string[] {
    return (this.#unknown ??= this.#missingFiles().filter((file) => this.#revision.isUnknown(file)));
  }

  /** The commit's YAML and JSON files that are not as they were. */
  files(): { readonly edited: readonly string[]; readonly deleted: readonly string[] } {
    const edited = this.#found().filter((file) => this.#revision.has(file) && !this.#revision.isUnchanged(file));
    return { edited, deleted: this.#missingFiles() };
  }

  /** Whether a file has gained an object with this `manifestKey`. */
  isAdded(key: string): boolean {
    return this.#movesSince().added.has(key);
  }

  /** The commit's YAML and JSON files that have been deleted or emptied. */
  removedFiles(isWanted: (file: string) => boolean): string[] {
    const isEmptied = (file: string): boolean =>
      this.#revision.has(file) && this.#isEmptied(file) && !this.#revision.isUnchanged(file);
    return [...this.#missingFiles().filter(isWanted), ...this.#found().filter(isWanted).filter(isEmptied)];
  }

  #kustomizationAt(root: string, set: ApplySet): ApplySet {
    const { missing, charts } = treeOf(this.#revision, root);
    this.#requireKnown(
      set,
      missing.map(({ target }) => target),
    );
    for (const { target } of missing) this.#revision.addUntracked(target);
    // `kustomize build --enable-helm` leaves the charts that it pulls in `charts/`.
    const pulled = charts.filter(({ remote, files }) => remote && files.length === 0);
    for (const file of set.files)
      if (pulled.some(({ folder }) => isWithin(file, folder))) this.#revision.addUntracked(file);
    return { ...set, folder: parentOf(root), files: [...treeOf(this.#revision, root).files] };
  }

  #chartAt(root: string, set: ApplySet): ApplySet | undefined {
    const [revision, folder] = [this.#revision, parentOf(root)];
    const moved = (file: string): string =>
      isWithin(file, set.folder) ? child(folder, relative(set.folder, file)) : file;
    const named = set.values?.map((file) => (revision.has(moved(file)) ? moved(file) : file)) ?? [];
    for (const file of named.filter(this.#isGitIgnored)) revision.addUntracked(file);
    const kept = named.flatMap((file, i) =>
      revision.has(file) ? file : (this.#renamedValues(set.values?.[i] ?? file, folder) ?? []),
    );
    // A new values file beside a chart is a new environment.
    if (!set.declared && kept.length === 0 && named.length > 0) return undefined;
    const values = (set.declared ? undefined : this.#withDeletedShared(root, kept)) ?? kept;
    if (folder === set.folder) this.lendDependencies(set);
    const own = ownFilesOf(revision, root, values);
    const { borrowed, files } = borrowedBy(revision, root, chartIndexOf(revision, set.borrowed ?? []));
    // A release keeps its name when the chart's folder gets another.
    const installedAs = releaseNameOf(set);
    return { ...set, folder, files: [...new Set([...own, ...values, ...files])], values, borrowed, installedAs };
  }

  /** An environment's values files at the commit, if one that all environments were given has been deleted since. */
  #withDeletedShared(chart: string, values: readonly string[]): string[] | undefined {
    const isNear = (file: string): boolean => values.some((each) => isWithin(file, parentOf(parentOf(each))));
    const deleted = this.#missingFiles().filter((file) => isNear(file));
    if (deleted.length === 0) return undefined;
    const found = (folder: string): string[] =>
      [...new Set([...deleted, ...values])].filter((file) => isWithin(file, folder)).sort(comparePaths);
    const earlier = environmentsOf(this.#revision, chart, found).find(({ file }) => file === values.at(-1));
    return earlier?.shared.some((file) => deleted.includes(file)) ? [...earlier.shared, earlier.file] : undefined;
  }

  /** The deleted values file, in or beside the chart, that shares the most lines with a new one. */
  #renamedValues(file: string, chartFolder: string): string | undefined {
    const linesIn = (view: View, path: string): Set<string> => {
      const text = view.text(path);
      return new Set(typeof text === 'string' ? text.match(/\S.*/g) : []);
    };
    const lines = linesIn(this.#working, file);
    const likenessOf = (other: string): number => {
      const before = linesIn(this.#revision, other);
      return [...before].filter((line) => lines.has(line)).length / Math.max(1, lines.size, before.size);
    };
    const isNear = (other: string): boolean => isWithin(other, chartFolder) || parentOf(other) === parentOf(file);
    return this.#missingFiles()
      .filter((other) => isNear(other) && other !== child(chartFolder, 'values.yaml'))
      .map((other) => ({ other, likeness: likenessOf(other) }))
      .filter(({ likeness }) => likeness >= RENAME_LIKENESS)
      .sort((a, b) => b.likeness - a.likeness)[0]?.other;
  }

  #requireKnown({ folder }: ApplySet, files: readonly string[]): void {
    const unknown = files.find((file) => this.#revision.isUnknown(file));
    if (unknown !== undefined)
      throw new SetBaselineError(unavailableMessage(relative(folder, unknown), this.#revision.ref));
  }

  /** The files of a plain set that have been deleted or emptied. */
  #removedFrom({ declared, isStandalone, folder }: ApplySet): ManifestFile[] {
    if (isStandalone) return [];
    const { under, byFolder } = this.#deletedFiles();
    const real = (path: string): string => this.#revision.realPath(path);
    const deleted = declared
      ? declared.paths.flatMap((path) => under.get(real(path)) ?? [])
      : (byFolder.get(real(folder)) ?? []);
    const belongs = ([file]: ManifestFile): boolean => declared?.paths.some((path) => isWithin(file, path)) ?? true;
    return [...deleted, ...this.#emptiedIn(folder).filter(belongs)];
  }

  /** Detects renames: the deleted files that held objects of the set which none of the files `inPlace` held. */
  #renamedInto(folder: string, keys: ReadonlySet<string>, inPlace: readonly ManifestFile[]): ManifestFile[] {
    const { holders } = this.#deletedFiles();
    const held = new Set(inPlace.flatMap(([, { manifests }]) => manifests.map((each) => manifestKey(each))));
    return [...keys].flatMap((key) => {
      // A folder that moves, such as `prod`, usually keeps its name.
      const holder = holders.get(`${key}/${nameOf(folder)}`) ?? holders.get(key);
      return holder && !held.has(key) ? [holder] : [];
    });
  }

  #emptiedIn(folder: string): ManifestFile[] {
    return ensure(this.#emptied, folder, () => {
      const files = (this.#revision.list(folder) ?? []).map(({ name }) => child(folder, name));
      return this.#manifestFiles(files.filter((file) => hasManifestExtension(file) && this.#isEmptied(file)));
    });
  }

  #deletedFiles(): DeletedFiles {
    if (this.#deleted) return this.#deleted;
    const deleted = this.#manifestFiles(this.#missingFiles());
    const holders = new Map<string, ManifestFile>();
    for (const manifestFile of deleted.toReversed()) {
      const [file, { manifests }] = manifestFile;
      for (const key of manifests.map((each) => manifestKey(each)))
        holders.set(key, manifestFile).set(`${key}/${nameOf(parentOf(file))}`, manifestFile);
    }
    const [under, byFolder] = [byAncestry(deleted, ([file]) => file), groupBy(deleted, ([file]) => parentOf(file))];
    return (this.#deleted = { under, byFolder, holders });
  }

  #earlierRoot({ type, folder, files: [root = ''] }: ApplySet): string | undefined {
    if (this.#revision.has(root)) return root;
    const inPlace = type === 'kustomize' ? kustomizationIn(this.#revision, folder) : undefined;
    const moved = (file: string): boolean =>
      nameOf(file) === nameOf(root) &&
      (nameOf(parentOf(file)) === nameOf(folder) || this.#revision.text(file) === this.#working.text(root));
    const isSameChart = (file: string): boolean =>
      type === 'helm' &&
      nameOf(file) === nameOf(root) &&
      firstDocumentOf(this.#revision, file).name === firstDocumentOf(this.#working, root).name;
    return inPlace ?? this.#missingFiles().find(moved) ?? this.#missingFiles().find(isSameChart);
  }

  #isEmptied(file: string): boolean {
    const text = this.#working.text(file);
    return typeof text === 'string' && !/^[ \t]*[^\s#-]/m.test(text);
  }

  #missingFiles(): readonly string[] {
    if (this.#missing) return this.#missing;
    const found = new Set(this.#found());
    const isDeleted = (file: string): boolean =>
      hasManifestExtension(file) && !found.has(file) && !this.#working.entry(file) && !this.#working.whyAbsent(file);
    return (this.#missing = [...this.#revision.files()].filter(isDeleted));
  }

  #movesSince(): Moves {
    if (this.#moves) return this.#moves;
    const [added, removed] = [new Set<string>(), new Map<string, Manifest>()];
    const objectsIn = (file: string, view: View): Map<string, Manifest> =>
      new Map(this.#manifestFiles([file], view)[0]?.[1].manifests.map((each) => [manifestKey(each), each]));
    for (const file of [...this.#found(), ...this.#missingFiles()]) {
      if (this.#revision.isUnchanged(file)) continue;
      const [before, now] = [objectsIn(file, this.#revision), objectsIn(file, this.#working)];
      for (const key of now.keys()) if (!before.has(key)) added.add(key);
      for (const [key, manifest] of before) if (!now.has(key)) removed.set(key, manifest);
    }
    return (this.#moves = { added, removed });
  }

  #manifestFiles(files: readonly string[], view: View = this.#revision): ManifestFile[] {
    return files.flatMap((file) => {
      const text = view.text(file);
      const source = typeof text === 'string' && mightBeManifest(text) ? view.source(file) : undefined;
      return source && !whySkipped(source) ? [[file, source] as const] : [];
    });
  }
}

export function unavailableMessage(file: string, ref: string): string {
  return (
    `git cannot give ${code(file)} as it is at ${code(ref)}. ` +
    'Fetch what a partial clone, a submodule or Git LFS has left out, or set up the filter that decodes it.'
  );
}
