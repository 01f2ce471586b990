import { ancestry } from './paths';
import type { Pending } from './pending';

export interface FolderEntry {
  readonly name: string;
  readonly isFolder: boolean;
  readonly isLink?: boolean;
}

/** Why a file has no contents. `message` is a clause: "permission is denied". */
export interface ReadFailure {
  readonly reason: 'missing' | 'too-large' | 'unreadable';
  readonly message: string;
}

export const MISSING: ReadFailure = { reason: 'missing', message: 'there is no such file' };

export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  readonly folder: string;
  readonly timeoutMs: number;
  readonly input?: string;
  /** Added to the environment. */
  readonly env?: Readonly<Record<string, string>>;
  /**
   * A `brief` program starts no others and ends once its pipes close, so it needs no supervision. An `interactive` one
   * may prompt the user.
   */
  readonly mode?: 'brief' | 'interactive';
}

export interface Exit {
  /** A program that `failed` refused its input. One that is `broken` could not start or finish, whatever its input. */
  readonly ending: 'succeeded' | 'failed' | 'broken' | 'not-found' | 'timed-out';
  readonly stdout: Uint8Array;
  readonly stderr: string;
}

export interface HttpResponse {
  readonly status: number;
  /** JSON. */
  readonly body: string;
}

/** Everything that Drydock asks of the machine. */
export interface Host {
  read(path: string): Uint8Array | ReadFailure;
  /** Undefined if the path is not a folder that can be listed. */
  list(folder: string): readonly FolderEntry[] | undefined;
  /** The path with its links followed. A path that does not exist stays as it is. */
  realPath(path: string): string;
  /** Where `drydock fetch` keeps what it downloads. It may not exist. */
  cacheFolder(): string;
  /** How many programs run at once. More wait their turn, unless their result is asked for. */
  readonly parallelism: number;
  /** No shell reads the arguments. Nothing that the program starts outlives it. */
  start(command: Command): Pending<Exit>;
  /**
   * Calls `use` with a temporary folder that holds these files, by relative path, until its work has ended. It is for
   * reading: with no files, the path leads nowhere.
   */
  withScratch<T>(files: ReadonlyMap<string, Uint8Array>, use: (folder: string) => Pending<T>): Pending<T>;
  /** Calls `use` with a secret address on loopback, where `get` answers the programs that it starts. */
  withServer<T>(get: (url: string) => HttpResponse, use: (address: string) => Pending<T>): Pending<T>;
}

/**
 * Where to run a program for a folder that may not be on disk. It is the nearest of the user's own, since a version
 * manager's shim looks there for the version to run.
 */
export function workingFolderFor(host: Host, folder: string): string {
  return [...ancestry(folder)].find((each) => host.list(each)) ?? '.';
}
