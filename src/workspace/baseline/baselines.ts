import type { Baseline } from '../../analysis';
import { code, deepEqual, ensure, firstOfEach } from '../../base';
import type { Manifest } from '../../kube';
import { type Content, homeOf } from '../content';
import { deliveryOf } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import { WorkspaceError } from '../errors';
import { withStandInsFor } from '../findings/placeholders';
import { comparableManifests } from '../helm/partial';
import { installedNameOf } from '../helm/release';
import { nameOf, parentOf } from '../io/paths';
import type { Pending } from '../io/pending';
import type { View } from '../io/view';
import type { Project } from '../project';
import { remotesOf } from '../remote/needs';
import type { Remote } from '../remote/remote';
import { remotesUsedBy } from '../remote/uses';
import { causeOf } from '../render/failure';
import type { Renderer } from '../render/renderer';
import { type Changes, unavailableMessage, type WorkTree } from './changes';
import { type BaselineChoice, isCommit } from './choice';
import type { Commit, Commits } from './commits';
import { type Deletions, deletionsOf, isEnvironmentOnly } from './deletions';
import type { FleetChanges } from './fleet-changes';
import { SetBaselineError } from './gap';
import type { Revision } from './revision';
import { type SnapshotBaseline, snapshotIn, unreadableSnapshot, withValuesOf } from './snapshot';

export const EMPTY: Baseline = { type: 'empty' };

/** The sets that have been edited since a commit, and those that have been deleted. */
export interface ChangedSets {
  readonly edited: readonly ApplySet[];
  readonly deleted: Deletions['sets'];
}

export interface BaselineCommit {
  /** The top of its repository. */
  readonly top: string;
  readonly commit: Commit;
  readonly choice: BaselineChoice | undefined;
}

const NO_CHANGES: ChangedSets = { edited: [], deleted: [] };

/** Finds what each set is applied on top of. It throws a `WorkspaceError` if a baseline cannot be had. */
export class Baselines {
  readonly #latest = new Map<string, Baseline>();
  readonly #changedSets = new WeakMap<Changes, ChangedSets>();

  /**
   * `choiceFor` gives the baseline that the user chose for a set, if any. A set that `isReapplied` gets its commit's render as
   * its baseline even if it has not changed.
   */
  constructor(
    private readonly commits: Commits,
    private readonly workTree: WorkTree,
    private readonly renderer: Renderer,
    private readonly project: () => Project,
    readonly choiceFor: (set: ApplySet) => BaselineChoice | undefined,
    private readonly isReapplied: (set: ApplySet) => boolean = () => false,
  ) {}

  /** The set's baseline. The default is git's HEAD, or an empty cluster if there is no HEAD. */
  of(set: ApplySet): Baseline {
    const [baseline, latest] = [this.#find(set), this.#latest.get(set.id)];
    // The engine keeps a played baseline for as long as it is the same object.
    if (latest && deepEqual(latest, baseline)) return latest;
    this.#latest.set(set.id, baseline);
    return baseline;
  }

  /** Whether any of the set's files differs from the baseline commit. */
  differs(set: ApplySet): boolean {
    const commit = this.#commitOf(set);
    if (!commit) return true;
    if (set.deployer) return this.commits.fleetSince(commit).differs(set);
    try {
      const earlier = set.type === 'plain' ? set : this.commits.changesSince(commit.revision).renderedSet(set);
      return !earlier || !isUnchangedSince(set, earlier, commit.revision);
    } catch (error) {
      if (error instanceof SetBaselineError) return true;
      throw error;
    }
  }

  /** Whether the file differs from the baseline commit, if there is one. */
  hasChanged(file: string, set: ApplySet): boolean {
    return this.#commitOf(set)?.revision.isUnchanged(file) === false;
  }

  /** The files of the set's baseline commit, if there is one. */
  filesBefore(set: ApplySet): View | undefined {
    return this.#commitOf(set)?.revision;
  }

  /** How what Flux and Argo CD deploy differs from the baseline of a set, if that is a commit. */
  fleetChangesOf(set: ApplySet): FleetChanges | undefined {
    const commit = isCommit(this.choiceFor(set)) ? this.#commitOf(set) : null;
    return commit ? this.commits.fleetSince(commit) : undefined;
  }

  /** What the set sent at its baseline commit, which is HEAD for one that is played onto a snapshot. */
  committed(set: ApplySet): readonly Manifest[] {
    try {
      const baseline = this.choiceFor(set)?.type === 'snapshot' ? undefined : this.of(set);
      if (baseline) return baseline.type === 'manifests' ? baseline.manifests : [];
      const commit = this.#commitOf(set);
      return (commit && this.#manifestsAt(commit, set)) ?? [];
    } catch (error) {
      // The set's own check tells of that.
      if (error instanceof WorkspaceError) return [];
      throw error;
    }
  }

  /** The changes to the sets that neither Flux nor Argo CD deploys. The same commit gives the same result. */
  changesAround(set: ApplySet): ChangedSets {
    const commit = this.choiceFor(set)?.type === 'empty' ? null : this.#commitOf(set);
    if (!commit) return NO_CHANGES;
    const changes = this.commits.changesSince(commit.revision);
    return ensure(this.#changedSets, changes, () => {
      const [project, { edited, deleted }] = [this.project(), changes.files()];
      if (edited.length + deleted.length === 0) return NO_CHANGES;
      const sets = project.sets([...edited, ...deleted.map(parentOf)]).filter(({ cluster }) => !cluster);
      const gone = deleted.length > 0 ? this.#deletionsSince(commit, () => true).sets : [];
      // Nothing uninstalls the release of a deleted environment, so its objects are still there.
      return { edited: sets, deleted: gone.filter(({ set }) => !isEnvironmentOnly(set, this.workTree.view)) };
    });
  }

  /** The commits that are the roots' baselines. `chosen` overrides `.drydockrc`. */
  commitsOfRoots(chosen: BaselineChoice | undefined): BaselineCommit[] {
    const project = this.project();
    const found = project.roots.flatMap(({ folder }) => {
      const [choice, top] = [chosen ?? project.configFor(folder).baseline, this.workTree.repositoryOf(folder)];
      const commit = isCommit(choice) ? this.commits.over(folder, choice) : null;
      return commit && top !== undefined ? { top, commit, choice } : [];
    });
    return firstOfEach(found, ({ commit }) => commit);
  }

  /** The sets that each root's baseline commit has and the working files lack. */
  deletions(chosen: BaselineChoice | undefined): Deletions[] {
    const isWanted = (file: string): boolean => this.project().isTargeted(file);
    return this.commitsOfRoots(chosen).map(({ commit }) => this.#deletionsSince(commit, isWanted));
  }

  #deletionsSince(commit: Commit, isWanted: (file: string) => boolean): Deletions {
    const changes = this.commits.changesSince(commit.revision);
    const undeployed = (set: ApplySet): ApplySet | undefined =>
      this.commits.fleetSince(commit).before.fleet.undeployed(set);
    return deletionsOf(
      new Set(changes.removedFiles(isWanted)),
      { ...commit, changes, undeployed },
      this.project(),
      this.workTree.view,
    );
  }

  /** A chart's objects are named after its release, so on a snapshot it is rendered under the name that it has there. */
  asInstalled(set: ApplySet): ApplySet {
    const choice = this.choiceFor(set);
    if (set.type !== 'helm' || choice?.type !== 'snapshot') return set;
    try {
      const { objects } = this.#snapshot(choice.file);
      return { ...set, installedAs: installedNameOf(this.renderer.chartOf(set), deliveryOf(set).namespace, objects) };
    } catch (error) {
      // The set's baseline says what is wrong with the snapshot.
      if (error instanceof WorkspaceError) return set;
      throw error;
    }
  }

  /** What a Kustomize root or chart held at its baseline in git, unless it is new. */
  contentBefore(set: ApplySet): Content | undefined {
    const commit = this.#commitOf(set);
    const earlier = commit && this.#earlierOf(commit, set);
    return earlier ? commit.renderer.contentOf(earlier) : undefined;
  }

  /** Starts the render that the set's baseline will need, if it needs one. */
  startRender(set: ApplySet): Pending<unknown> | undefined {
    const isOntoCommit = set.type !== 'plain' && !set.isSuspended && isCommit(this.choiceFor(set));
    const commit = isOntoCommit ? this.#commitOf(set) : null;
    const earlier = commit && this.differs(set) && this.#earlierOf(commit, set);
    return earlier ? commit.renderer.start(earlier) : undefined;
  }

  #earlierOf(commit: Commit, set: ApplySet): ApplySet | undefined {
    return set.deployer
      ? this.commits.fleetSince(commit).earlierOf(set)
      : this.commits.changesSince(commit.revision).renderedSet(set);
  }

  /** What the set needed from elsewhere at its baseline in git. It throws if a named commit cannot be had. */
  remotesBefore(set: ApplySet): Remote[] {
    const choice = this.choiceFor(set);
    const top = isCommit(choice) ? this.workTree.repositoryOf(homeOf(set)) : undefined;
    const commit = top === undefined ? null : this.commits.at(top, choice);
    if (!commit) return [];
    const { revision } = commit;
    if (set.cluster) {
      const changes = this.commits.fleetSince(commit);
      const earlier = changes.before.fleet.setOf(set.id) ?? changes.earlierOf(set);
      return earlier ? remotesOf([earlier], changes.before) : [];
    }
    const remotesIn = (earlier: ApplySet | undefined): Remote[] =>
      earlier ? remotesUsedBy(revision, earlier).map(({ remote }) => remote) : [];
    try {
      return set.type === 'plain' ? [] : remotesIn(this.commits.changesSince(revision).renderedSet(set));
    } catch (error) {
      // What it lacks may be the very dependency that is to be fetched.
      if (error instanceof SetBaselineError) return remotesIn(set);
      throw error;
    }
  }

  #find(set: ApplySet): Baseline {
    const choice = this.choiceFor(set);
    if (choice?.type === 'empty' || set.isSuspended) return EMPTY;
    if (choice?.type === 'snapshot') {
      const snapshot = this.#snapshot(choice.file);
      const { manifests = [] } = this.renderer.contentOf(set);
      return withValuesOf(manifests, deliveryOf(set).namespace, snapshot);
    }
    const ref = choice?.ref ?? 'HEAD';
    const top = this.workTree.repositoryOf(homeOf(set));
    if (top === undefined) {
      if (choice) throw new WorkspaceError(`${code(set.label)} is in no git repository, so it has no ${code(ref)}.`);
      return EMPTY;
    }
    const commit = this.commits.at(top, choice);
    const manifests = commit && this.#manifestsAt(commit, set);
    if (!manifests) return commit && !this.differs(set) ? { type: 'empty', label: `git ${ref}` } : EMPTY;
    if (manifests.length === 0) return EMPTY;
    const withStandIns = withStandInsFor(this.renderer.versionOf(set));
    return { type: 'manifests', label: `git ${ref}`, manifests: manifests.map((each) => withStandIns(each).manifest) };
  }

  #commitOf(set: ApplySet): Commit | null {
    return this.commits.over(homeOf(set), this.choiceFor(set));
  }

  /** The set's manifests at the commit. Undefined for a chart or Kustomize root that is new or unchanged. */
  #manifestsAt(commit: Commit, set: ApplySet): readonly Manifest[] | undefined {
    if (set.deployer) return this.#deployedAt(commit, set);
    const { revision } = commit;
    const changes = this.commits.changesSince(revision);
    if (set.type === 'plain') return changes.plainManifests(set);
    const earlier = changes.renderedSet(set);
    if (!earlier || (isUnchangedSince(set, earlier, revision) && !this.isReapplied(set))) return undefined;
    // If no file has changed, the render failed only for lack of an untracked file, which is no error.
    return this.#renderedAt(
      commit,
      earlier,
      set,
      earlier.files.every((file) => revision.isUnchanged(file)),
    );
  }

  #deployedAt(commit: Commit, set: ApplySet): readonly Manifest[] | undefined {
    const { revision } = commit;
    const changes = this.commits.fleetSince(commit);
    if (set.type === 'helm' && !set.fetchedFrom) this.commits.changesSince(revision).lendDependencies(set);
    if (!changes.differs(set) && !this.isReapplied(set)) return undefined;
    const earlier = changes.earlierOf(set);
    const unknown = earlier?.files.find((file) => revision.isUnknown(file));
    if (unknown !== undefined) throw new SetBaselineError(unavailableMessage(nameOf(unknown), revision.ref));
    const [omission] = earlier ? [] : changes.omissionsBefore(set);
    if (omission)
      throw new SetBaselineError(`At ${code(revision.ref)} it cannot be played. ${omission.reason} ${omission.advice}`);
    return changes.running(set, earlier, (earlier && this.#renderedAt(commit, earlier, set, false)) ?? []);
  }

  #renderedAt(
    { revision, renderer }: Commit,
    earlier: ApplySet,
    set: ApplySet,
    mayFail: boolean,
  ): readonly Manifest[] | undefined {
    const content = renderer.contentOf(earlier);
    if (content.manifests || mayFail) return comparableManifests(content, this.renderer.contentOf(set));
    const extent = content.diagnostics.some(({ severity }) => severity === 'error') ? 'broken' : 'set';
    throw new SetBaselineError(
      `The set cannot be rendered as it is at ${code(revision.ref)}. ${causeOf(content)}`,
      extent,
    );
  }

  #snapshot(file: string): SnapshotBaseline {
    const [text, source] = [this.workTree.view.text(file), this.workTree.view.source(file)];
    if (source) return snapshotIn(source);
    throw unreadableSnapshot(file, `${typeof text === 'string' ? 'it is gone' : text.message}.`);
  }
}

function isUnchangedSince({ files }: ApplySet, earlier: ApplySet, revision: Revision): boolean {
  return earlier.files.length === files.length && files.every((file) => revision.isUnchanged(file));
}
