import { ensure } from '../../base';
import { decode, Source } from '../../manifest';
import type { FetchCache } from '../remote/cache';
import type { FolderEntry, ReadFailure } from './host';

/** The path of a file, from the id that any view gives it. */
export function pathOfId(id: string): string {
  return id.replace(/^git:.*?:(?=\/|[a-z]:\/)/i, '');
}

/** Plain data that follows from one file's text alone, and that most edits of it leave as it is. */
export type Aspect<T> = (view: View, file: string) => T;

/** It is worked out once for each text. */
export function aspectOf<T>(read: Aspect<T>): Aspect<T> {
  const known = new WeakMap<View, Map<string, { readonly text: string | ReadFailure; readonly value: T }>>();
  return (view, file) => {
    const [files, text] = [ensure(known, view, () => new Map()), view.text(file)];
    let last = files.get(file);
    if (last?.text !== text) files.set(file, (last = { text, value: read(view, file) }));
    return last.value;
  };
}

/** The files at one time: as they are now, or as git holds them. Each is read and parsed once. */
export abstract class View {
  readonly #texts = new Map<string, string | ReadFailure>();
  readonly #sources = new Map<string, Source>();

  /** What has been fetched is a part of every view. */
  abstract readonly cache: FetchCache;

  abstract list(folder: string): readonly FolderEntry[] | undefined;
  abstract entry(path: string): FolderEntry | undefined;
  abstract bytes(path: string): Uint8Array | ReadFailure;
  /** The path with its links followed. */
  abstract realPath(path: string): string;
  /** Whether git tracks the file, or a file in the folder. */
  abstract isTracked(path: string): boolean;
  /** Why a path that the repository has is not checked out, as a clause. Undefined for any other path. */
  abstract whyAbsent(path: string): string | undefined;
  /** Whether a program that opens the path reads what this view holds. */
  abstract isOnDisk(path: string): boolean;
  /** The id by which origins name a file or a render of this view. */
  abstract idOf(name: string): string;

  text(path: string): string | ReadFailure {
    let text = this.#texts.get(path);
    if (text === undefined) this.#texts.set(path, (text = this.load(path)));
    return text;
  }

  /** `alike` is a source that probably shares documents with this one. */
  source(path: string, alike?: Source): Source | undefined {
    const text = this.text(path);
    if (typeof text !== 'string') return undefined;
    let source = this.#sources.get(path);
    if (source?.text !== text) {
      source = new Source(this.idOf(path), text, source ?? alike);
      this.#sources.set(path, source);
    }
    return source;
  }

  /** Reusable work that asks for this, and not for the text, outlives an edit that leaves it equal. */
  aspect<T>(file: string, aspect: Aspect<T>): T {
    return aspect(this, file);
  }

  protected load(path: string): string | ReadFailure {
    const bytes = this.bytes(path);
    return bytes instanceof Uint8Array ? decode(bytes) : bytes;
  }

  /** A parsed file is kept while it exists, so that its unchanged documents are not parsed again. */
  protected forget(isStale: (path: string) => boolean): void {
    for (const path of this.#texts.keys()) if (isStale(path)) this.#texts.delete(path);
    for (const path of this.#sources.keys()) if (isStale(path) && !this.entry(path)) this.#sources.delete(path);
  }
}

/** Empty for a file that cannot be read. */
export function textOf(view: View, file: string): string {
  const text = view.text(file);
  return typeof text === 'string' ? text : '';
}
