import { deepEqual, memoize } from '../../base';
import type { BaselineChoice } from '../baseline/choice';
import { Check } from '../check/check';
import { workspaceFor } from '../check/check-targets';
import { type CheckOptions, STDIN, targetsOf } from '../check/options';
import { type Share, shareOf } from '../check/shard';
import type { SetOutcome } from '../check/shortfalls';
import type { ApplySet } from '../discovery/apply-set';
import type { Diagnostic } from '../findings/diagnostic';
import { type Found, hidesObjects, isOnUnchangedLines, type Novelty, noveltyOf, unsettledFilesOf } from './novelty';
import type { PastRepository } from './past-files';
import type { Reach } from './reach';

/** These stop the render of a part of a chart that is switched off. */
const RENDER_FAULTS = ['render-failed', 'wrong-dot'];

/** The same check at the baseline commit. */
export class Past {
  readonly #before: Check;
  readonly #successors: ReadonlyMap<string, ApplySet>;
  #reach: Reach | undefined;

  /** Undefined if no commit is the baseline, or it has none of the targets. */
  static of(now: Check, options: CheckOptions): Past | undefined {
    const repositories = now.workspace.pastRepositories();
    const existed = (path: string): boolean =>
      path !== STDIN && repositories.some(({ top, files }) => path === top || files.entry(path) !== undefined);
    const targets = targetsOf(options).filter(existed);
    if (targets.length === 0) return undefined;
    const earlier = { ...options, stdin: undefined, targets: options.targets.length > 0 ? targets : [] };
    return new Past(now, earlier, repositories);
  }

  private constructor(
    private readonly now: Check,
    private readonly options: CheckOptions,
    private readonly repositories: readonly (PastRepository & { readonly choice: BaselineChoice | undefined })[],
  ) {
    // Comparing a set lends the commit what git does not track, such as built dependencies, so that comes first.
    now.sets.forEach(this.#isUnchanged);
    this.#successors = new Map(now.sets.map((set) => [set.id, set]));
    // What only a change makes Drydock look for must be looked for at the commit too, or it would always seem new.
    const past = workspaceFor(options, {
      repositories,
      present: now.workspace,
      isReapplied: (set) => set.type === 'helm' && !!this.#outcomeIfChanged(set)?.input?.upgrade?.drawn.length,
      mirrorsEdits: (set) => !!this.#outcomeIfChanged(set)?.diagnostics.some(({ finding }) => !finding),
    });
    this.#before = new Check(past, options);
  }

  /** Whether the set may send other objects than at the commit, or have other findings. */
  mayDiffer(set: ApplySet): boolean {
    // A folder of plain files needs no render, and most changes could reach it.
    if (!this.#isUnchanged(set) || (set.type === 'plain' && !set.cluster)) return true;
    this.#reach ??= this.now.workspace.reachSince(this.#before.workspace, this.#isUnchanged);
    return this.#reach.has(set);
  }

  /** Which of the share's findings are old, and which of those that it had are mended. */
  noveltyIn({ has, hasRest }: Share): Novelty {
    const [now, before, successors] = [this.now, this.#before, this.#successors];
    const gone = shareOf(
      before.sets.filter(({ id }) => !successors.has(id)),
      this.options.shard,
    );
    const had = (set: ApplySet): boolean => {
      const successor = successors.get(set.id);
      return successor ? has(successor) : gone.has(set);
    };
    // Onto a snapshot or an empty cluster, nothing says which findings were there before.
    const current = new ShareFindings(now, has, hasRest, (set) => this.#isOntoPast(set));
    const earlier = new ShareFindings(before, had, hasRest, () => true);
    const unsettled = this.#withRenamed(unsettledFilesOf(current, earlier));
    const { old, mended } = noveltyOf(current.withAllOn(unsettled), earlier.withAllOn(unsettled));
    // What is no longer found in a set that was not run is not mended.
    const isRun = (file: string): boolean =>
      now.holdersOf(file).some((set) => this.#isOntoPast(set) && now.outcomeOf(set).input);
    // A deployed set's findings may be on its deployer's file, which the set that sends it still runs.
    const isRunNow = (set: ApplySet | undefined): boolean => !!set && !!now.outcomeOf(set).input;
    const stopped = before.sets.filter((set) => set.deployer && had(set) && !isRunNow(successors.get(set.id)));
    const unknown = new Set(stopped.flatMap((set) => before.outcomeOf(set).diagnostics));
    const isMended = (each: Diagnostic): boolean =>
      (isRun(each.file) && !unknown.has(each)) || !current.sourceOf(each.file);
    const uncovered = before.sets
      .flatMap((set) => (had(set) ? this.#hiddenFrom(set) : []))
      .filter((each) => current.own.has(each) && !old.has(each) && isOnUnchangedLines(each, current, earlier));
    return {
      old: new Set([...old].filter((each) => current.own.has(each))),
      uncovered: new Set(uncovered),
      mended: mended.filter((each) => earlier.own.has(each) && isMended(each)),
    };
  }

  /** The present findings of a set that a fault of its earlier version, which the change mends, may have hidden. */
  #hiddenFrom(earlier: ApplySet): readonly Diagnostic[] {
    const current = this.#outcomeIfChanged(earlier);
    if (!current?.input) return [];
    const previous = this.#before.outcomeOf(earlier);
    const isMended = (isFault: (each: Diagnostic) => boolean): boolean =>
      previous.diagnostics.filter(isFault).length > current.diagnostics.filter(isFault).length;
    const findings = this.now.findingsOf(current.set).filter(({ rule }) => rule !== 'no-baseline');
    if (!previous.input || isMended(hidesObjects)) return findings;
    // Those of switched-off parts come from other runs than the set's, and so have no `finding`.
    return isMended(({ rule }) => RENDER_FAULTS.includes(rule)) ? findings.filter(({ finding }) => !finding) : [];
  }

  /** What comes of a set of the commit now, if it is still there and has changed. */
  #outcomeIfChanged({ id }: ApplySet): SetOutcome | undefined {
    const set = this.#successors.get(id);
    return set && this.#isOntoPast(set) && !this.#isUnchanged(set) ? this.now.outcomeOf(set) : undefined;
  }

  /** A finding in a file that one side lacks may have its match in any file that the other lacks. */
  #withRenamed(files: ReadonlySet<string>): ReadonlySet<string> {
    const onlyIn = (check: Check, other: Check): string[] =>
      [...check.files()].filter((file) => other.holdersOf(file).length === 0);
    const [added, removed] = [onlyIn(this.now, this.#before), onlyIn(this.#before, this.now)];
    const moved = added.length > 0 && removed.length > 0 ? [...added, ...removed] : [];
    return moved.some((file) => files.has(file)) ? new Set([...files, ...moved]) : files;
  }

  readonly #isUnchanged = memoize(
    (set: ApplySet): boolean => this.#isOntoPast(set) && !this.now.workspace.differsFromBaseline(set),
  );

  #isOntoPast(set: ApplySet): boolean {
    return this.repositories.some(({ choice }) => deepEqual(this.now.workspace.namedBaselineOf(set), choice));
  }
}

/** A share's findings in one version of the files. Only the sets that pass `isCompared` count. */
class ShareFindings implements Found {
  readonly diagnostics: readonly Diagnostic[];
  readonly own: ReadonlySet<Diagnostic>;

  constructor(
    private readonly check: Check,
    private readonly has: Share['has'],
    private readonly hasRest: boolean,
    private readonly isCompared: (set: ApplySet) => boolean,
  ) {
    this.diagnostics = check.diagnosticsOf(check.sets.filter(has).filter(isCompared), hasRest);
    this.own = new Set(this.diagnostics);
  }

  readonly sourceOf: Found['sourceOf'] = (file) => this.check.workspace.sourceOf(file);

  /** With what other sets find in these files, since a finding may pass from one set to another. */
  withAllOn(files: ReadonlySet<string>): Found {
    const { check, own, sourceOf } = this;
    const holders = new Set([...files].flatMap((file) => check.holdersOf(file)));
    const sets = check.sets.filter((set) => (this.has(set) || holders.has(set)) && this.isCompared(set));
    const diagnostics = check.diagnosticsOf(sets, this.hasRest).filter((each) => own.has(each) || files.has(each.file));
    return { diagnostics, sourceOf };
  }
}
