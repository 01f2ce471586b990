// Which folder of the workspace a source's URL stands for, if any.
import type { Omission } from '../../analysis';
import { code } from '../../base';
import { CONFIG_NAME } from '../config/config';
import type { Root } from '../discovery/scan';
import type { Clone } from '../git/clones';
import { repositoryOf } from '../git/repository';
import { ancestry, child, isAbsolute, isWithin, normalize, parentOf } from '../io/paths';
import type { View } from '../io/view';
import { publicPartOf } from '../remote/remote';

export interface RepositoryQuery {
  /** Empty for a source that is not declared. */
  readonly url: string;
  /** A branch, a tag or a commit. Empty or `HEAD` for the default branch. */
  readonly revision: string;
  /** Flux's bootstrap names the repository's own source `flux-system`. */
  readonly isOwn?: boolean;
  /** What is wanted of it, from its top. */
  readonly path: string;
}

export type Repository =
  | { readonly type: 'here'; readonly top: string }
  /** It is in the workspace, but at another commit. */
  | { readonly type: 'pinned'; readonly top: string; readonly omission: Omission }
  | { readonly type: 'remote'; readonly omission: Omission };

export interface RepositoriesInput {
  readonly view: View;
  readonly roots: readonly Root[];
  readonly cloneAt: (top: string) => Clone;
  /** Whether the baseline has the path. A folder that has just been moved still shows which repository is meant. */
  readonly existedBefore: (path: string) => boolean;
}

const LEVELS_ABOVE_MAX = 4;
const URL_PARTS = /^(?:[a-z][a-z0-9+.-]*:\/\/)?(?:[^@/]*@)?([^:/]+)(?::\d+(?=\/))?[:/]+(.*?)(?:\.git)?\/*$/i;
/** Hosts that serve the same repositories over SSH, and the parts of a path that only one scheme has. */
const SSH_FORMS = /^(?:ssh|altssh)\.|(?<=dev\.azure\.com\/)v3\/|_git\//g;

/** A repository's host and path, whatever the scheme, user, port or `.git`. */
export function repositoryKey(url: string): string {
  const [, host, path] = URL_PARTS.exec(url.trim()) ?? [];
  return (host === undefined ? url : `${host}/${path ?? ''}`).toLowerCase().replace(SSH_FORMS, '');
}

/** As Flux and Argo CD join a path to a repository's top: it cannot lead out. */
export function inRepository(top: string, path: string): string {
  const inner = normalize(`/${path.replace(/^\/+/, '')}`).slice(1);
  return inner === '' ? top : child(top, inner);
}

/** Git holds no empty folder, so one that a move left on the disk is not there. */
export function isPresent(view: View, path: string): boolean {
  const entries = view.list(path);
  if (!entries) return view.entry(path) !== undefined;
  return entries.some(({ name, isFolder, isLink }) => !isFolder || isLink || isPresent(view, child(path, name)));
}

/** Answers for the deployers under one entry point. */
export class Repositories {
  /** The top under which a path of each repository has been found. */
  readonly #proven = new Map<string, string>();
  readonly #home: string;

  constructor(
    private readonly input: RepositoriesInput,
    private readonly entry: string,
  ) {
    this.#home = this.topOver(entry);
  }

  /** `awaits` is the key of a repository that another path may yet prove to be here. `proves` is one that this did. */
  resolve(query: RepositoryQuery): { repository: Repository; awaits?: string; proves?: string } {
    const { roots, cloneAt } = this.input;
    const key = repositoryKey(query.url);
    const tops = [this.#home, ...roots.map(({ folder }) => this.topOver(folder))];
    const matching = tops.find((top) => cloneAt(top).remotes.some((url) => repositoryKey(url) === key));
    if (matching !== undefined) return { repository: this.#at(matching, query) };
    const isForeign = !query.isOwn && cloneAt(this.#home).remotes.length > 0;
    const nested = isForeign ? this.#nestedTree() : undefined;
    const likeness = isForeign && nested === undefined ? this.#likenessTo(key) : 'none';
    // Many repositories share a name, so a path that is not here shows only that this one is another.
    if (likeness === 'name' && this.#having(query.path)(this.#home)) return { repository: this.#at(this.#home, query) };
    if (isForeign && nested === undefined && likeness !== 'path') return { repository: remote(query) };
    const proven = this.#proven.get(key);
    const top = proven ?? (nested === undefined ? this.#likelyTops(tops) : [nested]).find(this.#having(query.path));
    if (top === undefined)
      return { repository: query.isOwn ? this.#at(this.#home, query) : remote(query), awaits: key };
    this.#proven.set(key, top);
    return { repository: this.#at(top, query), proves: proven === undefined ? key : undefined };
  }

  /** A mirror has the path of a remote on another host. A fork, or a repository that changed hands, has its name. */
  #likenessTo(key: string): 'path' | 'name' | 'none' {
    const remotes = this.input.cloneAt(this.#home).remotes.map(repositoryKey);
    const shares = (part: RegExp): boolean => remotes.some((each) => part.exec(each)?.[0] === part.exec(key)?.[0]);
    return shares(/\/.*|$/) ? 'path' : shares(/[^/]*$/) ? 'name' : 'none';
  }

  /** A tree that is kept as an example, or opened from above, has its top between the repository's and the entry point. */
  #likelyTops(tops: readonly string[]): string[] {
    const { view, cloneAt } = this.input;
    const above = [...ancestry(this.entry)];
    const between = above.filter((folder) => isWithin(folder, this.#home)).reverse();
    const nameless = tops.filter((top) => cloneAt(top).remotes.length === 0);
    // Outside git, what is open or named may be only a part of the tree. A folder such as `/srv` is not its top.
    const outside = repositoryOf(view, this.#home) ? [] : above.slice(between.length, -2).slice(0, LEVELS_ABOVE_MAX);
    return [...between, ...nameless, ...outside];
  }

  /** A folder below the top that has its own `.drydockrc` may be a copy of another repository, such as an example. */
  #nestedTree(): string | undefined {
    const below = [...ancestry(this.entry)].filter((folder) => folder !== this.#home && isWithin(folder, this.#home));
    return below.find((folder) => this.input.view.entry(child(folder, CONFIG_NAME)));
  }

  #having(path: string): (top: string) => boolean {
    const { view, existedBefore } = this.input;
    return (top) => {
      const wanted = inRepository(top, path);
      return wanted !== top && (isPresent(view, wanted) || existedBefore(wanted));
    };
  }

  topOver(folder: string): string {
    const { view, roots } = this.input;
    if (!isAbsolute(folder)) return folder;
    const root = [...ancestry(folder)].findLast((each) => roots.some(({ folder: other }) => other === each));
    return repositoryOf(view, folder) ?? root ?? (view.list(folder) ? folder : parentOf(folder));
  }

  #at(top: string, { revision }: RepositoryQuery): Repository {
    const branch = revision.replace(/^refs\/heads\//, '');
    if (['', 'HEAD', ...this.input.cloneAt(this.topOver(top)).branches].includes(branch)) return { type: 'here', top };
    const omission = {
      reason: `Its source is pinned to ${code(revision)}, so it does not deploy the working files.`,
      advice: 'Check that revision out, or declare the folder under `sets` in `.drydockrc`.',
    };
    return { type: 'pinned', top, omission };
  }
}

function remote({ url }: RepositoryQuery): Repository {
  const omission = {
    reason: `It deploys from another repository, ${code(publicPartOf(url).replace(/\.git$/, ''))}.`,
    advice: 'Open a clone of that as another workspace folder, or name both folders to `drydock check`.',
  };
  return { type: 'remote', omission };
}
