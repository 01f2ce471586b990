import { ensure } from '../base';
import { DEFAULT_RELEASE, type Release } from '../kube';
import type { Source } from '../manifest';
import { activeAmong, type ActiveSetInput, senderOf, setsBearingOn } from './active-set';
import { type BaselineCommit, Baselines } from './baseline/baselines';
import type { BaselineChoice } from './baseline/choice';
import { Commits } from './baseline/commits';
import { leftBehindBy, type Remains, remainsOf, type SetObjects, unknownDeletionsIn } from './baseline/deleted-sets';
import { givenValuesOf } from './content';
import { baselineSetFor } from './delivery';
import type { ApplySet } from './discovery/apply-set';
import { isIgnoredByGit, type Root } from './discovery/scan';
import type { FileContext } from './findings/check-text';
import type { Diagnostic, Location } from './findings/diagnostic';
import { applyPolicy, type RuleLevels } from './findings/policy';
import { Clones } from './git/clones';
import { superprojectOf } from './git/repository';
import { touches } from './gitops/fleet';
import { setsLeftDangling } from './gitops/references';
import { changedMissingDependencies } from './helm/partial';
import { ChartValues } from './helm/trace/chart-values';
import type { Host } from './io/host';
import { isWithin, normalize, parentOf } from './io/paths';
import { type ProgramPaths, Programs } from './io/programs';
import { WorkingFiles } from './io/working-files';
import type { NotSimulated } from './not-simulated';
import { PastFiles, type PastRepository } from './plan/past-files';
import { Reach, type Side } from './plan/reach';
import { Player } from './player';
import { type Coverage, Inheritance, Project } from './project';
import type { Needed } from './remote/fetch';
import { remotesOf, unfetchedBy, withDeployed } from './remote/needs';
import { isPinned, type Remote } from './remote/remote';
import { Renderer } from './render/renderer';
import { playFile, type ScenarioResult } from './scenario';
import type { SetResult } from './set-result';
import { declaredVersionAt, Versions } from './version';

export interface WorkspaceOptions {
  readonly host: Host;
  /** There may be none: then each open buffer is a set by itself. */
  readonly roots: readonly (string | Root)[];
  /** Whether programs may run: git, Helm and Kustomize. */
  readonly trusted: boolean;
  readonly programs?: ProgramPaths;
  /** Overrides `.drydockrc`. */
  readonly baseline?: BaselineChoice;
  /** Overrides `.drydockrc` and a snapshot. */
  readonly kubernetes?: Release;
  readonly exact?: boolean;
  /** The releases of a chart that a cluster installs more often than this are unknown to its other sets. */
  readonly releasesSeenMax?: number;
  /** The files and folders that the user named, if any. They count even if they are ignored or oddly named. */
  readonly targets?: readonly string[];
  /** The folder whose `.drydockrc` holds for untitled buffers. */
  readonly home?: string;
  /** Repositories that are read as a commit has them, and the workspace whose renders serve where nothing differs. */
  readonly past?: { readonly repositories: readonly PastRepository[]; readonly present: Workspace };
  /** Called now and then during long work. It may throw `Cancelled`. */
  readonly checkpoint?: () => void;
}

/** Finds the apply sets and their baselines, and checks them. It works lazily, and caches its results. */
export class Workspace {
  readonly #options: WorkspaceOptions;
  readonly #checkpoint: () => void;
  readonly #programs: Programs;
  readonly #files: WorkingFiles;
  readonly #versions: Versions;
  readonly #renderer: Renderer;
  readonly #baselines: Baselines;
  readonly #commits: Commits;
  readonly #clones: Clones;
  readonly #player: Player;
  readonly #chosenBaselines = new Map<string, BaselineChoice | undefined>();
  /** The latest choice comes first. */
  #chosenSets: string[] = [];
  readonly #results = new Map<string, SetResult>();
  readonly #scenarios = new Map<string, ScenarioResult>();
  readonly #inheritance = new Inheritance();
  #current: Project | undefined;

  constructor(options: WorkspaceOptions) {
    this.#programs = new Programs(options.host, options.trusted, options.programs);
    this.#options = options;
    this.#checkpoint = options.checkpoint ?? (() => undefined);
    this.#files = options.past
      ? new PastFiles(options.host, this.#programs, options.past.repositories)
      : new WorkingFiles(options.host, this.#programs);
    this.#versions = new Versions(options.kubernetes, this.#files, (set) => this.namedBaselineOf(set));
    this.#renderer = new Renderer(
      this.#programs,
      this.#files,
      {
        clusterBefore: (set) => this.#player.inputs.clusterBefore(set),
        versionOf: (set) => this.#versions.of(set),
      },
      options.past && options.past.present.#renderer,
    );
    const workTree = {
      view: this.#files,
      files: () => this.#project.layout.files(),
      isGitIgnored: (file: string) => isIgnoredByGit(this.#files, file),
      repositoryOf: (folder: string) => superprojectOf(this.#files, folder, this.#project.roots),
    };
    const project = (): Project => this.#project;
    this.#commits = new Commits(this.#programs, workTree, this.#renderer, project);
    this.#baselines = new Baselines(this.#commits, workTree, this.#renderer, project, (set) =>
      this.namedBaselineOf(set),
    );
    this.#clones = new Clones(this.#programs, this.#files);
    const { exact = false, releasesSeenMax = Infinity, targets = [] } = options;
    this.#player = new Player({
      ...{ programs: this.#programs, files: this.#files, renderer: this.#renderer, baselines: this.#baselines },
      ...{ project, exact, releasesSeenMax, targets, checkpoint: this.#checkpoint },
      versions: this.#versions,
    });
  }

  /**
   * Overlays a file with an editor's text, or removes the overlay. A name that is no absolute path is an untitled
   * buffer.
   */
  setBuffer(name: string, text: string | undefined): void {
    const path = normalize(name);
    if (this.#files.buffers.get(path) === text) return;
    const before = this.#files.text(path);
    this.#files.setBuffer(path, text);
    const after = this.#files.text(path);
    // An open template is tried with its guards on.
    const isUnfound = !this.#current?.scan.folders.has(parentOf(path));
    if (before !== after || path.includes('/templates/') || isUnfound) this.#changed();
  }

  /** For files or folders that were created, changed or deleted. Anything under `.git` means that refs may have moved. */
  invalidate(paths?: readonly string[]): void {
    const changed = paths?.map(normalize);
    this.#files.invalidate(changed);
    if (changed?.some((path) => /\/\.git(?:\/|$)/.test(path)) ?? true) {
      this.#commits.forgetRefs();
      this.#files.forgetIndexes();
      this.#clones.forget();
    }
    this.#programs.forgetAbsent();
    if (!paths) this.#player.inputs.forgetHelm();
    this.#renderer.forgetFailures(paths === undefined);
    this.#changed();
  }

  /** Every set, or those that have a file at or under one of the paths. Those that the change removes come last. */
  sets(...paths: readonly string[]): ApplySet[] {
    const places = new Set(paths.map(normalize));
    const changes = new Set(
      this.#project.fleet.clusters.flatMap(({ entry }) => this.#baselines.fleetChangesOf(entry) ?? []),
    );
    const removed = [...changes].flatMap((each) => each.removals.sets()).filter((set) => touches(set, places));
    // While a mistake hides some deployers, what they deployed is not played with defaults that nobody uses.
    const isHeldBack = (set: ApplySet): boolean =>
      this.#project.fleet.isBroken &&
      !set.deployer &&
      [...changes].some(({ before }) => !before.fleet.undeployed(set)) &&
      !this.differsFromBaseline(set);
    return [...this.#project.sets([...places]).filter((set) => !isHeldBack(set)), ...removed];
  }

  /** The other sets that these deploy, directly or not, and that differ from their baseline, as after an edit to a patch. */
  changedThrough(sets: readonly ApplySet[]): ApplySet[] {
    const known = new Set(sets.map(({ id }) => id));
    const senders = sets.filter((set) => set.cluster && this.differsFromBaseline(set));
    return withDeployed(senders, this.#project).filter((set) => !known.has(set.id) && this.differsFromBaseline(set));
  }

  /** Of the sets that a file belongs to, the one that an editor shows. */
  activeSet(file: string): ApplySet | undefined {
    return activeAmong(this.#setsOf(file));
  }

  /** The set that sends the file's own objects. For a deployer's file, the active set is another: what that deploys. */
  sendingSet(file: string): ApplySet | undefined {
    const input = this.#setsOf(file);
    const active = activeAmong(input);
    return active && senderOf(input, active);
  }

  /** The sets that an editor checks while the file is open. */
  setsToCheck(file: string): ApplySet[] {
    const input = this.#setsOf(file);
    const active = activeAmong(input);
    if (!active) return [];
    const dangling = active.cluster ? setsLeftDangling(active, this.#baselines.fleetChangesOf(active)) : [];
    return [...new Set([...setsBearingOn(input, active), ...dangling])];
  }

  /** By its id, by a values file that it is rendered with, or by the file of its deployer. */
  chooseSet(chosen: string): void {
    this.#chosenSets = [chosen, ...this.#chosenSets.filter((other) => other !== chosen)];
  }

  /** A chart's values as this set has them. It renders nothing. */
  valuesOf(set: ApplySet): ChartValues | undefined {
    if (set.type !== 'helm') return undefined;
    return new ChartValues(this.#renderer.charts.chartOf(set), givenValuesOf(this.#files, set));
  }

  /** Overrides the options and `.drydockrc` for one set, or stops doing so. */
  chooseBaseline(setId: string, choice: BaselineChoice | undefined): void {
    this.#chosenBaselines.set(setId, choice);
    this.#changed();
  }

  /** The baseline that the user chose for the set, if any. */
  namedBaselineOf(set: ApplySet): BaselineChoice | undefined {
    return this.#chosenBaselines.get(set.id) ?? this.#options.baseline ?? baselineSetFor(set);
  }

  versionOf(set: ApplySet): Release {
    return this.#versions.of(set);
  }

  /** The version of Kubernetes that a file is checked on: that of the set which an editor shows for it. */
  versionAt(name: string): Release {
    const { kubernetes } = this.#options;
    // Finding the file's set may render others, for which a keystroke check would have to wait.
    if (kubernetes || !this.#project.mayGiveVersions) return kubernetes ?? DEFAULT_RELEASE;
    const set = this.sendingSet(name);
    return set ? this.#versions.of(set) : (declaredVersionAt(this.#files, normalize(name)) ?? DEFAULT_RELEASE);
  }

  /** Whether any of the set's files differs from its baseline commit. */
  differsFromBaseline(set: ApplySet): boolean {
    return this.#baselines.differs(set);
  }

  /** Those of a chart's dependencies that are not at hand, and whose version or values are not as in git. */
  changedMissingDependencies(set: ApplySet): string[] {
    const content = this.#renderer.contentOf(set);
    if (!content.chart || !this.differsFromBaseline(set)) return [];
    return changedMissingDependencies(this.#baselines.contentBefore(set), content);
  }

  /** What the sets within these paths need from elsewhere, as they are now and at their baselines. */
  remotes(...paths: readonly string[]): Needed {
    const now = { fleet: this.#project.fleet, view: this.#files };
    const sets = withDeployed(this.sets(...paths), now);
    const all = [...remotesOf(sets, now), ...sets.flatMap((set) => this.#baselines.remotesBefore(set))];
    const isKept = (remote: Remote): boolean => isPinned(remote) && this.#files.cache.entryOf(remote) !== undefined;
    return { wanted: all.filter((remote) => !isKept(remote)), kept: all.filter(isKept) };
  }

  /** The fields of a file that name what has not been fetched, and could be. */
  unfetchedIn(name: string): Location[] {
    const file = normalize(name);
    return this.setsToCheck(file)
      .flatMap((set) => unfetchedBy(this.check(set), this.#files))
      .filter((at) => at.file === file);
  }

  /** An internal error becomes a diagnostic of this set, and does not reach the others. */
  check(set: ApplySet): SetResult {
    return ensure(this.#results, set.id, () => this.#player.play(set));
  }

  /** The sets in turn, for a caller that checks each. Those that come next are rendered meanwhile. */
  inTurn(sets: readonly ApplySet[]): Iterable<ApplySet> {
    const [renderer, baselines] = [this.#renderer, this.#baselines];
    return renderer
      .lookahead()
      .over(sets, [(set) => renderer.start(baselines.asInstalled(set)), (set) => baselines.startRender(set)]);
  }

  /** Like `check`, but caches nothing, for a caller with more sets than memory would hold. */
  checkOnce(set: ApplySet): SetResult {
    const result = this.#player.play(set);
    this.#player.forget(set);
    return result;
  }

  /** The diagnostics that belong to no set: bad settings, and files that cannot be read. */
  diagnostics(): Diagnostic[] {
    return this.#underPolicy(this.#project.diagnostics());
  }

  /** The objects of deleted sets that no other set takes over. `checked` are the sets that may have. */
  remains(checked: readonly ApplySet[]): Remains[] {
    const sets = this.#baselines.deletions(this.#options.baseline).flatMap((each) => each.sets);
    return remainsOf(sets, this.#objectsOf(checked), this.#project.neighbours);
  }

  /** What deleted sets leave in the cluster. */
  leftBehind(checked: readonly ApplySet[]): Diagnostic[] {
    const unknown = this.#baselines.deletions(this.#options.baseline).flatMap(unknownDeletionsIn);
    return [...this.remains(checked).flatMap(leftBehindBy), ...this.#underPolicy(unknown)];
  }

  /** Each root's repository as its baseline commit has it, where the baseline is one. */
  pastRepositories(): (PastRepository & Pick<BaselineCommit, 'choice'>)[] {
    return this.#baselines
      .commitsOfRoots(this.#options.baseline)
      .map(({ top, commit, choice }) => ({ top, files: commit.revision, choice }));
  }

  /** Which sets can play otherwise than in `past`. `isUnchanged` tells those whose own files are as they are there. */
  reachSince(past: Workspace, isUnchanged: (set: ApplySet) => boolean): Reach {
    const removesAround = (set: ApplySet): boolean => this.#player.inputs.siblings.removesAround(set);
    return new Reach(this.#side, past.#side, { isUnchanged, removesAround });
  }

  /** What `checkSource` needs to know of a file. */
  contextOf(name: string): FileContext {
    const file = normalize(name);
    return { role: this.#project.layout.roleOf(file), rules: this.rulesFor(file), kubernetes: this.versionAt(file) };
  }

  rulesFor(file: string): RuleLevels {
    return this.#project.configFor(parentOf(normalize(file))).rules;
  }

  /** Which YAML and JSON files these sets cover and why each other was skipped, optionally only `within` a path. */
  coverage(sets: readonly ApplySet[], within?: string): Coverage {
    return this.#project.coverage(sets, within === undefined ? undefined : normalize(within));
  }

  /** The files that look meant for deployment but are in no set, optionally only those `within` a path. */
  unplayedFiles(within?: string): NotSimulated[] {
    return this.#project.unplayedFiles(within === undefined ? undefined : normalize(within));
  }

  /** Whether `ignore` in a `.drydockrc` lists this file or folder. */
  isIgnored(path: string): boolean {
    return this.#project.isIgnored(normalize(path));
  }

  /** Whether `ignore` lists the path, or anything under it. */
  ignoresAnyOf(path: string): boolean {
    return this.isIgnored(path) || this.#project.scan.ignored.some((each) => isWithin(each, normalize(path)));
  }

  /** Whether a path lies in one of the roots. */
  holds(path: string): boolean {
    return this.#project.roots.some(({ folder }) => isWithin(normalize(path), folder));
  }

  sourceOf(file: string): Source | undefined {
    return this.#files.source(normalize(file));
  }

  /** Plays a `.drydock` file, or this text in its place. Undefined if there is no such file. */
  playScenario(name: string, replacement?: string): ScenarioResult | undefined {
    const file = normalize(name);
    const text = replacement ?? this.#files.text(file);
    if (typeof text !== 'string') return undefined;
    const known = this.#scenarios.get(file);
    if (known?.text === text) return known;
    const result = playFile(this.#programs, this.#files, file, text, {
      exact: this.#options.exact,
      declared: this.#options.kubernetes ?? declaredVersionAt(this.#files, file),
      checkpoint: this.#checkpoint,
    });
    this.#scenarios.set(file, result);
    return result;
  }

  get #project(): Project {
    if (this.#current) return this.#current;
    const { roots, targets = [], baseline, home } = this.#options;
    const scope = {
      roots: roots.map((root) => (typeof root === 'string' ? { folder: normalize(root) } : root)),
      targets,
      home,
      baselines: [baseline, ...this.#chosenBaselines.values()],
      checkpoint: this.#checkpoint,
      cloneAt: this.#clones.at,
      existedBefore: (path: string) => this.#commits.over(path, baseline)?.revision.entry(path) !== undefined,
    };
    return (this.#current = new Project(this.#files, this.#renderer, scope, this.#inheritance));
  }

  get #side(): Side {
    return { project: this.#project, renderer: this.#renderer, view: this.#files };
  }

  /** Each that renders, with what it sent at its baseline too: its own run reports what it leaves behind. */
  *#objectsOf(sets: readonly ApplySet[]): Generator<SetObjects> {
    for (const set of this.inTurn(sets)) {
      const { manifests } = this.#renderer.contentOf(this.#baselines.asInstalled(set));
      if (manifests) yield { set, manifests: [...manifests, ...this.#baselines.committed(set)] };
    }
  }

  #setsOf(file: string): ActiveSetInput {
    return {
      file: normalize(file),
      sets: this.sets(file),
      recent: this.#chosenSets,
      fleet: this.#project.fleet,
      view: this.#files,
      renders: (set) => !!this.#renderer.contentOf(set).manifests,
    };
  }

  #underPolicy(diagnostics: readonly Diagnostic[]): Diagnostic[] {
    return diagnostics.flatMap((each) => applyPolicy([each], this.rulesFor(each.file), () => undefined));
  }

  #changed(): void {
    this.#current = undefined;
    this.#results.clear();
    this.#player.forgetCharts();
    this.#scenarios.clear();
    this.#commits.forgetChanges();
  }
}
