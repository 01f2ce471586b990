import { deepEqual, ensure } from '../../base';
import type { Origin } from '../../kube';
import { hasManifestExtension, type Source } from '../../manifest';
import { Checkout, isStoredAs } from '../git/checkout';
import { Git, type TreeEntry } from '../git/git';
import { headOf } from '../git/repository';
import { type Blob, Tree } from '../git/tree';
import { type FolderEntry, MISSING, type ReadFailure } from '../io/host';
import { child, nameOf, parentOf } from '../io/paths';
import type { ProgramFailure, Programs } from '../io/programs';
import { View } from '../io/view';
import type { FetchCache } from '../remote/cache';

const FETCHES_BY_FOLDER = 10;
const UNFETCHED: ReadFailure = {
  reason: 'unreadable',
  message: 'this clone lacks its contents, or the filter that decodes them',
};

export function isInRevision({ source }: Origin): boolean {
  return source.startsWith('git:');
}

/** Equal for two commits only if they have the same files. */
interface CommitKey {
  readonly id: string | undefined;
  readonly entries: readonly TreeEntry[];
}

/** The files of a commit. One call to git lists them, and only those that differ from the working files are fetched. */
export class Revision extends View {
  readonly ref: string;
  readonly cache: FetchCache;
  readonly #working: View;
  readonly #key: CommitKey;
  readonly #tree: Tree;
  readonly #checkout: Checkout;
  readonly #untracked = new Set<string>();
  /** The working files that were read in place of files that git lacks, with their text at the time. */
  readonly #workingTexts = new Map<string, string | ReadFailure>();
  readonly #comparisons = new Map<string, { readonly text: string; readonly isUnchanged: boolean }>();
  #fetches = 0;

  /** Reuses `earlier`, with all that it has read, if the ref still names the same commit. */
  static open(
    programs: Programs,
    working: View,
    { top, ref }: { top: string; ref: string },
    earlier?: Revision,
  ): Revision | ProgramFailure {
    const known = earlier && earlier.#dependsOnCommitAlone() ? earlier.#key : undefined;
    const id = ref === 'HEAD' ? headOf(programs.host, top) : undefined;
    if (earlier && id !== undefined && id === known?.id) return earlier;
    const git = new Git(programs, top);
    const entries = git.tree(ref);
    if (!Array.isArray(entries)) return entries;
    return earlier && deepEqual(known, { id, entries }) ? earlier : new Revision(git, working, ref, { id, entries });
  }

  private constructor(git: Git, working: View, ref: string, key: CommitKey) {
    super();
    this.cache = working.cache;
    [this.#working, this.ref, this.#key] = [working, ref, key];
    this.#tree = new Tree(git, key.entries, working);
    this.#checkout = new Checkout(this.#tree, working);
  }

  /** Adds a working file that the commit lacks, because a render may need a file that is kept out of git. */
  addUntracked(file: string): void {
    if (this.has(file) || this.isUnknown(file) || this.#working.entry(file)?.isFolder !== false) return;
    this.#untracked.add(this.realPath(file));
    this.#tree.addName(this.realPath(file));
  }

  /** Whether a working file that was read as part of this revision has changed since. */
  isOutdated(): boolean {
    return [...this.#workingTexts].some(([path, text]) => !deepEqual(this.#working.text(path), text));
  }

  files(): Iterable<string> {
    return this.#tree.files();
  }

  has(file: string): boolean {
    return this.#tree.blobAt(file) !== undefined || this.#isWorkingFile(file);
  }

  /** Whether git cannot give the file's contents: in a partial clone, a shallow submodule, or behind a filter. */
  isUnknown(file: string): boolean {
    return this.has(file) ? this.text(file) === UNFETCHED : this.#tree.isUnfetched(file);
  }

  list(folder: string): readonly FolderEntry[] | undefined {
    return this.#tree.list(folder);
  }

  entry(path: string): FolderEntry | undefined {
    const isFolder = this.#tree.isFolder(path);
    return isFolder || this.has(path) ? { name: nameOf(path), isFolder } : undefined;
  }

  bytes(path: string): Uint8Array | ReadFailure {
    const blob = this.#tree.blobAt(path);
    if (!blob) {
      if (!this.#isWorkingFile(path)) return this.#tree.isUnfetched(path) ? UNFETCHED : MISSING;
      ensure(this.#workingTexts, path, () => this.#working.text(path));
      return this.#working.bytes(this.realPath(path));
    }
    if (this.isUnchanged(path)) return this.#working.bytes(path);
    if (!this.#checkout.has(blob)) this.#checkout.prefetch([blob, ...this.#blobsToPrefetch(path)]);
    return this.#checkout.bytesOf(blob) ?? UNFETCHED;
  }

  override source(path: string): Source | undefined {
    return super.source(path, this.#working.source(path));
  }

  realPath(path: string): string {
    return this.#tree.realPath(path);
  }

  isTracked(): boolean {
    return true;
  }

  whyAbsent(): undefined {
    return undefined;
  }

  isOnDisk(): boolean {
    return false;
  }

  idOf(name: string): string {
    return `git:${this.ref}:${name}`;
  }

  /** Whether the working file equals the commit's, apart from git's line-ending conversion and filters. */
  isUnchanged(path: string): boolean {
    const [blob, text] = [this.#tree.blobAt(path), this.#working.text(path)];
    if (!blob) return this.#isWorkingFile(path);
    if (typeof text !== 'string') return false;
    let comparison = this.#comparisons.get(path);
    if (comparison?.text !== text) {
      comparison = { text, isUnchanged: this.#matchesBlob(blob, path, text) };
      this.#comparisons.set(path, comparison);
    }
    return comparison.isUnchanged;
  }

  protected override load(path: string): string | ReadFailure {
    return this.#tree.blobAt(path) && this.isUnchanged(path) ? this.#working.text(path) : super.load(path);
  }

  #matchesBlob(blob: Blob, path: string, text: string): boolean {
    if (isStoredAs(blob, text) || (text.includes('\r\n') && isStoredAs(blob, text.replaceAll('\r\n', '\n'))))
      return true;
    const bytes = this.#working.bytes(path);
    return bytes instanceof Uint8Array && (isStoredAs(blob, bytes) || this.#checkout.convertsTo(blob, bytes));
  }

  #isWorkingFile(path: string): boolean {
    const real = this.realPath(path);
    return this.#tree.holds(real) ? this.#untracked.has(real) : this.#working.entry(real)?.isFolder === false;
  }

  #dependsOnCommitAlone(): boolean {
    return this.#untracked.size + this.#workingTexts.size === 0 && this.#tree.isComplete && this.#checkout.isComplete;
  }

  /** The changed files of its folder or, once many folders have been asked for, of the whole commit. */
  #blobsToPrefetch(path: string): Blob[] {
    const folder = parentOf(path);
    const files =
      ++this.#fetches === FETCHES_BY_FOLDER
        ? [...this.files()]
        : (this.list(folder) ?? []).map(({ name }) => child(folder, name));
    return files
      .filter((file) => hasManifestExtension(file) && !this.isUnchanged(file))
      .filter((file) => this.#working.entry(file) ?? !this.#working.whyAbsent(file))
      .flatMap((file) => this.#tree.blobAt(file) ?? []);
  }
}
