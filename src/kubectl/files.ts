/** A file's contents, or why they cannot be had. */
export type Contents = { readonly bytes: Uint8Array; readonly problem?: undefined } | { readonly problem: string };

interface FolderEntry {
  readonly name: string;
  readonly isFolder: boolean;
}

/** What a scenario's commands can read. Paths are as typed, so relative to the scenario. */
export interface Files {
  /** The id by which origins name the file. */
  sourceOf(path: string): string;
  /** Nothing, if there is no such file. */
  read(path: string): Contents | undefined;
  /** Nothing, if the path is not a folder. */
  list(path: string): readonly FolderEntry[] | undefined;
  /** What `kustomize build` prints for a folder. */
  kustomize(path: string): Contents;
}
