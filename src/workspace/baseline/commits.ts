import { code, ensure, firstOfEach } from '../../base';
import { WorkspaceError } from '../errors';
import type { Programs } from '../io/programs';
import type { Project } from '../project';
import type { Renderer } from '../render/renderer';
import { Changes, type WorkTree } from './changes';
import type { BaselineChoice } from './choice';
import { FleetChanges } from './fleet-changes';
import { SetBaselineError } from './gap';
import { Revision } from './revision';

export interface Commit {
  readonly revision: Revision;
  readonly renderer: Renderer;
}

/** Opens the commits that serve as baselines, and keeps what has been worked out of each. */
export class Commits {
  readonly #commits = new Map<string, Commit | null>();
  /** The commit that each ref last named. It is kept across `forgetRefs`, because a ref seldom moves. */
  readonly #opened = new Map<string, Commit>();
  readonly #changes = new Map<Revision, Changes>();
  readonly #fleetChanges = new Map<Revision, FleetChanges>();

  constructor(
    private readonly programs: Programs,
    private readonly workTree: WorkTree,
    private readonly renderer: Renderer,
    private readonly project: () => Project,
  ) {}

  forgetChanges(): void {
    this.#changes.clear();
    this.#fleetChanges.clear();
    for (const [key, commit] of this.#commits) if (commit?.revision.isOutdated()) this.#commits.delete(key);
  }

  /** Call this when a ref may have moved. */
  forgetRefs(): void {
    this.#commits.clear();
  }

  /** Null if the repository has no commit yet. It throws a `WorkspaceError` if a chosen one cannot be had. */
  at(top: string, choice: BaselineChoice | undefined): Commit | null {
    const ref = choice?.type === 'git' ? choice.ref : 'HEAD';
    return ensure(this.#commits, `${ref}\0${top}`, (key) => {
      const commit = this.#open(top, ref, choice !== undefined, this.#opened.get(key));
      if (commit) this.#opened.set(key, commit);
      return commit;
    });
  }

  /** That of the folder's repository. Null if it cannot be opened. Checking a set reports the cause. */
  over(folder: string, choice: BaselineChoice | undefined): Commit | null {
    const top = this.workTree.repositoryOf(folder);
    try {
      return top === undefined ? null : this.at(top, choice);
    } catch (error) {
      if (error instanceof WorkspaceError) return null;
      throw error;
    }
  }

  changesSince(revision: Revision): Changes {
    return ensure(this.#changes, revision, () => new Changes(revision, this.workTree));
  }

  fleetSince({ revision, renderer }: Commit): FleetChanges {
    return ensure(this.#fleetChanges, revision, () => {
      const project = this.project();
      const charts = project.fleet.sets.filter(({ type, fetchedFrom }) => type === 'helm' && !fetchedFrom);
      for (const chart of firstOfEach(charts, ({ folder }) => folder)) {
        try {
          this.changesSince(revision).lendDependencies(chart);
        } catch (error) {
          // It is thrown again for each set of the chart.
          if (!(error instanceof SetBaselineError)) throw error;
        }
      }
      const now = { fleet: project.fleet, renderer: this.renderer, view: this.workTree.view };
      return new FleetChanges(now, { fleet: project.fleetOf(revision, renderer), renderer, view: revision });
    });
  }

  #open(top: string, ref: string, isChosen: boolean, earlier: Commit | undefined): Commit | null {
    const revision = Revision.open(this.programs, this.workTree.view, { top, ref }, earlier?.revision);
    if (revision === earlier?.revision) {
      earlier.renderer.forgetFailures();
      return earlier;
    }
    if (revision instanceof Revision) return { revision, renderer: this.renderer.of(revision) };
    const isUnknown = revision.stderr.includes('Not a valid object name');
    const hasNoGit =
      revision.ending === 'untrusted' ||
      revision.ending === 'not-found' ||
      revision.stderr.includes('not a git repository');
    if ((isUnknown && ref === 'HEAD') || (hasNoGit && !isChosen)) return null;
    if (revision.stderr.includes('dubious ownership'))
      throw new WorkspaceError('git refuses a repository of another user, unless its `safe.directory` lists it.');
    throw new WorkspaceError(isUnknown ? `git knows no commit ${code(ref)}. Is it fetched?` : revision.message);
  }
}
