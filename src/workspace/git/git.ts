import { decode } from '../../manifest';
import type { ProgramFailure, ProgramResult, Programs } from '../io/programs';

const NEWLINE = 0x0a;

/** No command takes a lock, starts a hook or fetches, and messages are in English. */
const OPTIONS = ['-c', 'core.fsmonitor=false'];
const ENV = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  GIT_LFS_SKIP_SMUDGE: '1',
  GIT_TERMINAL_PROMPT: '0',
  LC_ALL: 'C',
};

export interface TreeEntry {
  readonly type: 'file' | 'link' | 'submodule';
  readonly id: string;
  /** From the top of the repository. */
  readonly name: string;
}

export interface IndexEntry {
  readonly name: string;
  /** A sparse checkout leaves it out, or it is a submodule, which may not be checked out. */
  readonly mayBeAbsent: boolean;
}

const TYPES: Readonly<Record<string, TreeEntry['type']>> = { '120000': 'link', '160000': 'submodule' };

/** The plumbing commands that Drydock runs in one repository. All of them only read. */
export class Git {
  readonly #programs: Programs;

  constructor(
    programs: Programs,
    readonly top: string,
  ) {
    this.#programs = programs;
  }

  /** The same commands, run in a submodule. */
  at(top: string): Git {
    return new Git(this.#programs, top);
  }

  tree(ref: string): TreeEntry[] | ProgramFailure {
    const outcome = this.#run(['ls-tree', '-r', '-z', '--full-tree', '--end-of-options', ref]);
    if (outcome.ending !== 'succeeded') return outcome;
    const rows = decode(outcome.stdout).matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g);
    return Array.from(rows, ([, mode = '', id = '', name = '']) => ({ type: TYPES[mode] ?? 'file', id, name }));
  }

  /** The entries of the index, or none if git fails. */
  index(): IndexEntry[] {
    const rows = this.#text(['ls-files', '-z', '-t', '--stage']).matchAll(/(\S) (\d+) \w+ \d\t([^\0]+)/g);
    return Array.from(rows, ([, tag, mode = '', name = '']) => ({
      name,
      mayBeAbsent: tag === 'S' || TYPES[mode] === 'submodule',
    }));
  }

  /** The URLs of its remotes, as they are written and as `insteadOf` rewrites them. */
  remotes(): string[] {
    const written = this.#text(['config', '--get-regexp', '^remote[.].*[.]url$']);
    return written === '' ? [] : ((written + this.#text(['remote', '-v'])).match(/(?<=^\S+\s)\S+/gm) ?? []);
  }

  /** Empty if HEAD is detached. */
  branch(): string {
    return this.#text(['symbolic-ref', '--quiet', '--short', 'HEAD']).trim();
  }

  /** The default branch of each remote for which the clone has recorded it. */
  defaultBranches(): string[] {
    const refs = this.#text(['for-each-ref', '--format=%(symref:lstrip=3)', 'refs/remotes/*/HEAD']);
    return refs.split('\n').filter(Boolean);
  }

  /** The files that the last few commits added, from the top. None where the history is shorter. */
  addedWithin(commits: number): string[] {
    const args = ['diff-tree', '-r', '-z', '-M100%', '--name-only', '--diff-filter=A', `HEAD~${commits}`, 'HEAD'];
    return this.#text(args).split('\0').filter(Boolean);
  }

  /** The contents of blobs, by id. A blob that the clone lacks is left out. */
  blobs(ids: readonly string[]): Map<string, Uint8Array> {
    const outcome = this.#run(['cat-file', '--batch'], ids.map((id) => `${id}\n`).join(''));
    // Some versions of git give up at the first blob that a partial clone lacks.
    if (outcome.ending !== 'succeeded')
      return new Map(ids.length > 1 ? ids.flatMap((id) => [...this.blobs([id])]) : []);
    return blobsIn(outcome.stdout, ids);
  }

  /** Those of these files that a checkout passes through a filter, or re-encodes. */
  converted(names: readonly string[]): Set<string> {
    const args = ['check-attr', '-z', '--stdin', 'filter', 'working-tree-encoding'];
    const rows = this.#text(args, names.join('\0')).matchAll(/([^\0]+)\0[^\0]+\0([^\0]*)\0/g);
    return new Set(
      [...rows].flatMap(([, name = '', value]) => (/^un(?:specified|set)$/.test(value ?? '') ? [] : name)),
    );
  }

  /** A blob as a checkout would write it to this file. */
  checkedOut(id: string, name: string): Uint8Array | undefined {
    const outcome = this.#run(['cat-file', '--filters', `--path=${name}`, id]);
    // git warns of a filter that failed, and goes on with the stored bytes.
    return outcome.ending === 'succeeded' && !/^error:/m.test(outcome.stderr) ? outcome.stdout : undefined;
  }

  #text(args: readonly string[], input?: string): string {
    const outcome = this.#run(args, input);
    return outcome.ending === 'succeeded' ? decode(outcome.stdout) : '';
  }

  #run(args: readonly string[], input?: string): ProgramResult {
    const mode = args.includes('--filters') ? undefined : 'brief';
    return this.#programs.run('git', [...OPTIONS, ...args], { folder: this.top, env: ENV, input, mode });
  }
}

/** Reads what `git cat-file --batch` prints for these ids. */
export function blobsIn(output: Uint8Array, ids: readonly string[]): Map<string, Uint8Array> {
  const blobs = new Map<string, Uint8Array>();
  let rest = output;
  for (const id of ids) {
    const start = rest.indexOf(NEWLINE) + 1;
    const size = /blob (\d+)/.exec(decode(rest.subarray(0, start)))?.[1];
    if (size !== undefined) blobs.set(id, rest.subarray(start, start + Number(size)));
    rest = rest.subarray(size === undefined ? start : start + Number(size) + 1);
  }
  return blobs;
}
