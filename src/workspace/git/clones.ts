import { ensure } from '../../base';
import { child, parentOf, relative } from '../io/paths';
import type { Programs } from '../io/programs';
import type { View } from '../io/view';
import { Git } from './git';
import { repositoryOf } from './repository';

/** What a work tree is a clone of. */
export interface Clone {
  /** Their URLs. */
  readonly remotes: readonly string[];
  /** The current branch and the default one. */
  readonly branches: readonly string[];
}

/** A checkout in CI does not record which branch is the default. */
const USUAL_DEFAULTS = ['main', 'master'];
const NO_CLONE: Clone = { remotes: [], branches: USUAL_DEFAULTS };
const RECENT_COMMITS = 5;

/** Asks git once for each work tree. */
export class Clones {
  readonly #known = new Map<string, Clone>();
  readonly #recent = new Map<string, ReadonlySet<string>>();

  constructor(
    private readonly programs: Programs,
    private readonly view: View,
  ) {}

  readonly at = (top: string): Clone => {
    if (!this.view.entry(child(top, '.git'))) return NO_CLONE;
    return ensure(this.#known, top, () => {
      const git = new Git(this.programs, top);
      const defaults = git.defaultBranches();
      return { remotes: git.remotes(), branches: [git.branch(), ...(defaults.length > 0 ? defaults : USUAL_DEFAULTS)] };
    });
  };

  /** Whether one of the last few commits added the file. */
  readonly isRecent = (file: string): boolean => {
    const top = repositoryOf(this.view, parentOf(file));
    if (top === undefined) return false;
    const added = ensure(this.#recent, top, () => new Set(new Git(this.programs, top).addedWithin(RECENT_COMMITS)));
    return added.has(relative(top, file));
  };

  forget(): void {
    this.#recent.clear();
    this.#known.clear();
  }
}
