import { ensure, type JsonObject } from '../base';
import type { Release } from '../kube';
import type { Source } from '../manifest';
import type { BaselineCommit } from './baseline/baselines';
import type { BaselineChoice } from './baseline/choice';
import type { Deletions } from './baseline/deletions';
import { leftBehindBy, type Remains, remainsOf, unknownDeletionsIn } from './baseline/remains';
import { givenValuesOf } from './content';
import type { ApplySet } from './discovery/apply-set';
import { EditorSets } from './editor-sets';
import type { Diagnostic } from './findings/diagnostic';
import { applyPolicy, type RuleLevels } from './findings/policy';
import { touches } from './gitops/fleet';
import { changedMissingDependencies } from './helm/partial';
import { ChartValues } from './helm/trace/chart-values';
import { isWithin, normalize, parentOf } from './io/paths';
import type { NotSimulated } from './not-simulated';
import { Parts, type PastSource, type WorkspaceOptions } from './parts';
import type { PastRepository } from './plan/past-files';
import { Reach, type Side } from './plan/reach';
import type { Coverage } from './project';
import { Remotes, withDeployed } from './remote/needs';
import { playFile, type ScenarioResult } from './scenario';
import type { SetResult } from './set-result';
import { declaredVersionAt } from './version';

/** `present` is the workspace whose renders serve where nothing differs. */
export type PastOptions = Omit<PastSource, 'present'> & { readonly present: Workspace };

/** Finds the apply sets and their baselines, and checks them. It works lazily, and caches its results. */
export class Workspace {
  readonly editor: EditorSets;
  readonly remotes: Remotes;
  readonly #parts: Parts;
  readonly #results = new Map<string, SetResult>();
  readonly #scenarios = new Map<string, ScenarioResult>();

  constructor(options: WorkspaceOptions, past?: PastOptions) {
    const forgetResults = (): void => {
      this.#results.clear();
      this.#scenarios.clear();
    };
    const source = past && { ...past, present: past.present.#parts };
    this.#parts = new Parts(options, forgetResults, source);
    this.editor = new EditorSets(this.#parts, (file) => this.sets(file));
    this.remotes = new Remotes(this.#parts);
  }

  /** Overlays a file with an editor's text, or removes the overlay. A name that is no absolute path is an untitled buffer. */
  setBuffer(name: string, text: string | undefined): void {
    this.#parts.setBuffer(normalize(name), text);
  }

  /** For files or folders that were created, changed or deleted. Anything under `.git` means that refs may have moved. */
  invalidate(paths?: readonly string[]): void {
    this.#parts.invalidate(paths?.map(normalize));
  }

  /** Overrides the options and `.drydockrc` for one set, or stops doing so. */
  chooseBaseline(setId: string, choice: BaselineChoice | undefined): void {
    this.#parts.chooseBaseline(setId, choice);
  }

  /** Every set, or those that have a file at or under one of the paths. Those that the change removes come last. */
  sets(...paths: readonly string[]): ApplySet[] {
    const { project, baselines } = this.#parts;
    const places = new Set(paths.map(normalize));
    const changes = new Set(project.fleet.clusters.flatMap(({ entry }) => baselines.fleetChangesOf(entry) ?? []));
    const removed = [...changes].flatMap((each) => each.removals.sets()).filter((set) => touches(set, places));
    // While a mistake hides some deployers, what they deployed is not played with defaults that nobody uses.
    const isHeldBack = (set: ApplySet): boolean =>
      project.fleet.isBroken &&
      !set.deployer &&
      [...changes].some(({ before }) => !before.fleet.undeployed(set)) &&
      !baselines.differs(set);
    return [...project.sets([...places]).filter((set) => !isHeldBack(set)), ...removed];
  }

  /** The other sets that these deploy, directly or not, and that differ from their baseline, as after an edit to a patch. */
  changedThrough(sets: readonly ApplySet[]): ApplySet[] {
    const known = new Set(sets.map(({ id }) => id));
    const senders = sets.filter((set) => set.cluster && this.differsFromBaseline(set));
    return withDeployed(senders, this.#parts.project).filter(
      (set) => !known.has(set.id) && this.differsFromBaseline(set),
    );
  }

  /** All that some deployers of a set's cluster deploy, directly or not, now and at its baseline. It plays nothing. */
  deployedBy(set: ApplySet, keys: readonly string[]): JsonObject[] {
    const now = { fleet: this.#parts.project.fleet, renderer: this.#parts.renderer };
    const before = set.cluster && this.#parts.baselines.fleetChangesOf(set)?.before;
    return (before ? [now, before] : [now]).flatMap(({ fleet, renderer }) => {
      const cluster = fleet.clusterOf(set.cluster?.id);
      const direct = keys.flatMap((key) => cluster?.expansions.get(key)?.sets ?? []);
      for (const each of renderer.lookahead().over(direct, [(next) => renderer.start(next)])) renderer.contentOf(each);
      const manifests = withDeployed(direct, { fleet }).flatMap((each) => renderer.contentOf(each).manifests ?? []);
      return manifests.map(({ body }) => body);
    });
  }

  /** A chart's values as this set has them. It renders nothing. */
  valuesOf(set: ApplySet): ChartValues | undefined {
    if (set.type !== 'helm') return undefined;
    return new ChartValues(this.#parts.renderer.charts.chartOf(set), givenValuesOf(this.#parts.files, set));
  }

  /** The baseline that the user chose for the set, if any. */
  namedBaselineOf(set: ApplySet): BaselineChoice | undefined {
    return this.#parts.baselines.choiceFor(set);
  }

  versionOf(set: ApplySet): Release {
    return this.#parts.versions.of(set);
  }

  /** Whether any of the set's files differs from its baseline commit. */
  differsFromBaseline(set: ApplySet): boolean {
    return this.#parts.baselines.differs(set);
  }

  /** Those of a chart's dependencies that are not at hand, and whose version or values are not as in git. */
  changedMissingDependencies(set: ApplySet): string[] {
    const content = this.#parts.renderer.contentOf(set);
    if (!content.chart || !this.differsFromBaseline(set)) return [];
    return changedMissingDependencies(this.#parts.baselines.contentBefore(set), content);
  }

  /** An internal error becomes a diagnostic of this set, and does not reach the others. */
  check(set: ApplySet): SetResult {
    return ensure(this.#results, set.id, () => this.#parts.player.play(set));
  }

  /** The sets in turn, for a caller that checks each. Those that come next are rendered meanwhile. */
  inTurn(sets: readonly ApplySet[]): Iterable<ApplySet> {
    const { renderer, baselines } = this.#parts;
    return renderer
      .lookahead()
      .over(sets, [(set) => renderer.start(baselines.asInstalled(set)), (set) => baselines.startRender(set)]);
  }

  /** Like `check`, but caches nothing, for a caller with more sets than memory would hold. */
  checkOnce(set: ApplySet): SetResult {
    const result = this.#parts.player.play(set);
    this.#parts.player.forget(set);
    return result;
  }

  /** The diagnostics that belong to no set: bad settings, unreadable files, and Components that nothing includes. */
  diagnostics(): Diagnostic[] {
    return this.#underPolicy(this.#parts.project.diagnostics());
  }

  /** The objects of deleted sets that no other set takes over. `checked` are the sets that may have. */
  remains(checked: readonly ApplySet[]): Remains[] {
    return this.#deletions().flatMap((each) => remainsOf(each, this.inTurn(checked), this.#parts));
  }

  /** What deleted sets leave in the cluster. */
  leftBehind(checked: readonly ApplySet[]): Diagnostic[] {
    const unknown = this.#deletions().flatMap(unknownDeletionsIn);
    return [...this.remains(checked).flatMap(leftBehindBy), ...this.#underPolicy(unknown)];
  }

  /** Each root's repository as its baseline commit has it, where the baseline is one. */
  pastRepositories(): (PastRepository & Pick<BaselineCommit, 'choice'>)[] {
    return this.#parts.baselines
      .commitsOfRoots(this.#parts.options.baseline)
      .map(({ top, commit, choice }) => ({ top, files: commit.revision, choice }));
  }

  /** Which sets can play otherwise than in `past`. `isUnchanged` tells those whose own files are as they are there. */
  reachSince(past: Workspace, isUnchanged: (set: ApplySet) => boolean): Reach {
    const removesAround = (set: ApplySet): boolean => this.#parts.player.inputs.siblings.removesAround(set);
    return new Reach(this.#side, past.#side, { isUnchanged, removesAround });
  }

  rulesFor(file: string): RuleLevels {
    return this.#parts.project.configFor(parentOf(normalize(file))).rules;
  }

  /** Which YAML and JSON files these sets cover and why each other was skipped, optionally only `within` a path. */
  coverage(sets: readonly ApplySet[], within?: string): Coverage {
    return this.#parts.project.coverage(sets, within === undefined ? undefined : normalize(within));
  }

  /** The files that look meant for deployment but are in no set, optionally only those `within` a path. */
  unplayedFiles(within?: string): NotSimulated[] {
    return this.#parts.project.unplayedFiles(within === undefined ? undefined : normalize(within));
  }

  /** Whether `ignore` in a `.drydockrc` lists this file or folder. */
  isIgnored(path: string): boolean {
    return this.#parts.project.isIgnored(normalize(path));
  }

  /** Whether `ignore` lists the path, or anything under it. */
  ignoresAnyOf(path: string): boolean {
    return this.isIgnored(path) || this.#parts.project.scan.ignored.some((each) => isWithin(each, normalize(path)));
  }

  /** Whether a path lies in one of the roots. */
  holds(path: string): boolean {
    return this.#parts.project.roots.some(({ folder }) => isWithin(normalize(path), folder));
  }

  sourceOf(file: string): Source | undefined {
    return this.#parts.files.source(normalize(file));
  }

  /** Plays a `.drydock` file, or this text in its place. Undefined if there is no such file. */
  playScenario(name: string, replacement?: string): ScenarioResult | undefined {
    const { programs, files, options, checkpoint } = this.#parts;
    const file = normalize(name);
    const text = replacement ?? files.text(file);
    if (typeof text !== 'string') return undefined;
    const known = this.#scenarios.get(file);
    if (known?.text === text) return known;
    const result = playFile(programs, files, file, text, {
      exact: options.exact,
      declared: options.kubernetes ?? declaredVersionAt(files, file),
      checkpoint,
    });
    this.#scenarios.set(file, result);
    return result;
  }

  get #side(): Side {
    const { project, renderer, files } = this.#parts;
    return { project, renderer, view: files };
  }

  #deletions(): Deletions[] {
    return this.#parts.baselines.deletions(this.#parts.options.baseline);
  }

  #underPolicy(diagnostics: readonly Diagnostic[]): Diagnostic[] {
    return diagnostics.flatMap((each) => applyPolicy([each], this.rulesFor(each.file), (file) => this.sourceOf(file)));
  }
}
