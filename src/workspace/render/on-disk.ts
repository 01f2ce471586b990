import { type Host, workingFolderFor } from '../io/host';
import { ancestry, child, isWithin, parentOf, relative } from '../io/paths';
import type { Pending } from '../io/pending';
import type { View } from '../io/view';

/** Where a program finds the view's files. */
export interface DiskPaths {
  readonly pathOf: (path: string) => string;
  /** The working directory. */
  readonly folder: string;
  /** Replaces the temporary paths in a program's message with the user's. */
  readonly restore: (message: string) => string;
}

/** Lets a program read files that may be unsaved or in git: in place if the disk has them all, or else in a copy. */
export function withFilesOnDisk<T>(
  host: Host,
  view: View,
  files: readonly string[],
  use: (paths: DiskPaths) => Pending<T>,
): Pending<T> {
  const folders = [...ancestry(parentOf(files[0] ?? ''))];
  const folder = workingFolderFor(host, parentOf(files[0] ?? ''));
  if (files.every((file) => view.isOnDisk(file)))
    return use({ folder, pathOf: (path) => path, restore: (message) => message });
  const top = folders.find((each) => files.every((file) => isWithin(file, each))) ?? folders.at(-1) ?? '';
  // Starts one folder higher, since a relative path may leave `top` and re-enter it by name.
  const base = parentOf(top);
  const copies = new Map<string, Uint8Array>();
  for (const file of files) {
    const bytes = view.bytes(file);
    if (bytes instanceof Uint8Array && isWithin(file, base)) copies.set(relative(base, file), bytes);
  }
  return host.withScratch(copies, (scratch) =>
    use({
      folder,
      pathOf: (path) => child(scratch, relative(base, path)),
      restore: (message) => message.replaceAll(child(scratch, ''), child(base, '')),
    }),
  );
}
