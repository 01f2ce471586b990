import type { Source } from '../../manifest';
import type { FolderEntry, Host, ReadFailure } from '../io/host';
import { child, isWithin } from '../io/paths';
import type { Programs } from '../io/programs';
import type { View } from '../io/view';
import { WorkingFiles } from '../io/working-files';

/** A repository as one of its commits has it. */
export interface PastRepository {
  readonly top: string;
  readonly files: View;
}

/** The disk, as if these commits were checked out. */
export class PastFiles extends WorkingFiles {
  readonly #repositories: readonly PastRepository[];

  constructor(host: Host, programs: Programs, repositories: readonly PastRepository[]) {
    super(host, programs);
    this.#repositories = repositories;
  }

  override list(folder: string): readonly FolderEntry[] | undefined {
    const past = this.#pastOver(folder);
    if (!past) return super.list(folder);
    const entries = past.list(folder);
    return entries && [...entries, ...(super.list(folder) ?? []).filter(({ name }) => name === '.git')];
  }

  override bytes(path: string): Uint8Array | ReadFailure {
    return this.#pastOver(path)?.bytes(path) ?? super.bytes(path);
  }

  /** The commit shares the texts and documents of the files that have not changed. */
  override text(path: string): string | ReadFailure {
    return this.#pastOver(path)?.text(path) ?? super.text(path);
  }

  override source(path: string): Source | undefined {
    return super.source(path, this.#pastOver(path)?.source(path));
  }

  override realPath(path: string): string {
    return this.#pastOver(path)?.realPath(path) ?? super.realPath(path);
  }

  override isTracked(path: string): boolean {
    return this.#pastOver(path)?.isTracked(path) ?? super.isTracked(path);
  }

  override isOnDisk(path: string): boolean {
    return !this.#pastOver(path);
  }

  #pastOver(path: string): View | undefined {
    if (this.cache.holds(path)) return undefined;
    return this.#repositories.find(({ top }) => isWithin(path, top) && !isWithin(path, child(top, '.git')))?.files;
  }
}
