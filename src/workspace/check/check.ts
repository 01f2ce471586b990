import { undefinedKindsIn } from '../../analysis';
import { asSet, ensure, firstOfEach, groupBy, memoize } from '../../base';
import type { Release } from '../../kube';
import { CONFIG_NAME } from '../config/config';
import type { ApplySet } from '../discovery/apply-set';
import {
  type Diagnostic,
  distinct,
  identityOf,
  type Location,
  notice,
  repeatKeyOf,
  startOf,
} from '../findings/diagnostic';
import { excerptOf } from '../findings/excerpt';
import { applyPolicy } from '../findings/policy';
import { isWithin, nameOf, parentOf } from '../io/paths';
import type { NotSimulated } from '../not-simulated';
import type { Coverage } from '../project';
import type { SetResult } from '../set-result';
import type { Workspace } from '../workspace';
import { type CheckOptions, type CheckResult, targetsOf } from './options';
import { type BySet, oncePerKey } from './repeats';
import { type Scope, scopeOf } from './scope';
import { type Share, unfetchedAmong } from './shard';
import { type SetOutcome, shortfallsOf } from './shortfalls';

/** These rules mean that findings may be missing, so they concern every file of the set. */
const RUN_LEVEL_RULES = ['cut-short', 'internal-fault', 'no-baseline', 'unsupported-version'];

/**
 * One check of some files and folders. What it reports for a set is the same whichever others are asked for, so that
 * shards add up to the whole. It plays another set only to learn whether that one reports a finding first.
 */
export class Check {
  readonly sets: readonly ApplySet[];
  /** A finding that several sets have goes with only one. */
  readonly findingsOf: BySet<Diagnostic>;
  readonly #omissionsOf: BySet<NotSimulated>;
  readonly #scope: Scope;
  readonly #outcomes = new Map<ApplySet, SetOutcome>();
  readonly #holders = new Map<string, ApplySet[]>();
  #rest: readonly Diagnostic[] | undefined;

  /** `visit` sees each run before it is dropped. */
  constructor(
    readonly workspace: Workspace,
    private readonly options: CheckOptions,
    private readonly visit?: (result: SetResult) => void,
  ) {
    this.#scope = scopeOf(workspace, targetsOf(options), options.targets.length > 0);
    this.sets = this.#scope.sets;
    for (const set of this.sets)
      for (const file of new Set([...set.files, ...(set.settingFiles ?? [])]))
        ensure(this.#holders, file, () => []).push(set);
    const holdersFirst = ({ file }: Location): (readonly ApplySet[])[] => [this.holdersOf(file), this.sets];
    const unrepeated = oncePerKey(this.#foundIn, repeatKeyOf, holdersFirst);
    const agreed = (set: ApplySet): Diagnostic[] => unrepeated(set).filter((each) => this.#isAgreed(each));
    const onceEachGap = oncePerKey(agreed, this.#missingBaselineOf, () => [this.sets]);
    this.findingsOf = oncePerKey(onceEachGap, identityOf, holdersFirst);
    this.#omissionsOf = oncePerKey(this.#unplayedIn, omissionKeyOf, holdersFirst);
  }

  /** Every file that a set reads, or that says how one is deployed. */
  files(): Iterable<string> {
    return this.#holders.keys();
  }

  holdersOf(file: string): readonly ApplySet[] {
    return this.#holders.get(file) ?? [];
  }

  outcomeOf(set: ApplySet): SetOutcome {
    return ensure(this.#outcomes, set, () => {
      const result = this.workspace.checkOnce(set);
      this.visit?.(result);
      const { diagnostics, simulation, notSimulated, baselineGap } = result;
      const [input, isUpgrade] = [simulation?.input, simulation?.upgrade !== undefined];
      const undefinedKinds = simulation ? undefinedKindsIn(simulation) : [];
      return { set, diagnostics, notSimulated, baselineGap, input, isUpgrade, undefinedKinds };
    });
  }

  /** The findings that go with these sets and, if `hasRest`, those that go with none. */
  diagnosticsOf(sets: readonly ApplySet[], hasRest: boolean): Diagnostic[] {
    const unplayed = sets.filter((set) => !this.#outcomes.has(set));
    let done = 0;
    for (const set of this.workspace.inTurn(unplayed)) {
      this.options.progress?.(set.label, done++, unplayed.length);
      this.outcomeOf(set);
    }
    const outside = new Set(this.#outsideSets().map(identityOf));
    const found = sets.flatMap(this.findingsOf).filter((each) => !outside.has(identityOf(each)));
    return distinct(hasRest ? [...this.#outsideSets(), ...found, ...this.#leftBehind(this.sets)] : found);
  }

  resultOf(share: Share): CheckResult {
    const { workspace, options } = this;
    const sets = this.sets.filter(share.has);
    const diagnostics = this.diagnosticsOf(sets, share.hasRest);
    const outcomes = sets.map((set) => this.outcomeOf(set));
    const { omissions, senders } = this.#omissionsIn(share, sets);
    return {
      diagnostics,
      notSimulated: firstOfEach([...omissions, ...(share.hasRest ? workspace.unplayedFiles() : [])], omissionKeyOf),
      undefinedKinds: [...new Set(outcomes.flatMap(({ undefinedKinds }) => undefinedKinds))].sort(),
      shortfalls: shortfallsOf({
        ...{ workspace, diagnostics, folder: options.folder, named: options.targets },
        outcomes: [...outcomes, ...senders.map((set) => this.outcomeOf(set))],
        whole: share.hasRest ? { sets: this.sets, all: this.#all } : undefined,
        hasBaselineFlag: !!options.baseline,
      }),
      sets: outcomes.map((outcome) => summaryOf(outcome, workspace.versionOf(outcome.set))),
      coverage: this.#coverageOf(share, outcomes),
      shard: options.shard,
      excerptOf({ file, range }) {
        const source = workspace.sourceOf(file);
        return source && excerptOf(source, range.start.line);
      },
    };
  }

  /** Whether every outcome passes. Those that are known are tried first. */
  readonly #all = (sets: readonly ApplySet[], test: (outcome: SetOutcome) => unknown): boolean =>
    [...sets.filter((set) => this.#outcomes.has(set)), ...sets].every((set) => test(this.outcomeOf(set)));

  readonly #foundIn = (set: ApplySet): readonly Diagnostic[] => {
    const [{ input, diagnostics }, { isWhole, isTargeted }] = [this.outcomeOf(set), this.#scope];
    return isWhole(set) || !input
      ? diagnostics
      : diagnostics.filter(({ file, rule }) => isTargeted(file) || RUN_LEVEL_RULES.includes(rule));
  };

  readonly #unplayedIn = (set: ApplySet): readonly NotSimulated[] => {
    const [{ input, notSimulated }, { isWhole, isTargeted }] = [this.outcomeOf(set), this.#scope];
    return isWhole(set) || !input
      ? notSimulated
      : notSimulated.filter(({ file }) => isTargeted(file) || !set.files.includes(file));
  };

  /** A baseline that is missing altogether is one finding, however many sets lack it. */
  readonly #missingBaselineOf = ({ message }: Diagnostic, set: ApplySet): string | undefined => {
    const gap = this.outcomeOf(set).baselineGap;
    return gap?.extent === 'baseline' && gap.message === message ? message : undefined;
  };

  /** Alternative sets are guessed, so a finding on a file that they share counts only if all of them find it, or none. */
  #isAgreed(diagnostic: Diagnostic): boolean {
    const guessed = this.holdersOf(diagnostic.file).filter(
      (set) => set.type === 'plain' && !set.declared && !set.deployer,
    );
    if (guessed.length < 2 || RUN_LEVEL_RULES.includes(diagnostic.rule)) return true;
    return new Set(guessed.map((set) => this.#linesIn(set).has(lineKeyOf(diagnostic)))).size === 1;
  }

  readonly #linesIn = memoize((set: ApplySet) => new Set(this.outcomeOf(set).diagnostics.map(lineKeyOf)));

  #outsideSets(): readonly Diagnostic[] {
    const { workspace, options } = this;
    const governs = (file: string): boolean =>
      nameOf(file) === CONFIG_NAME && targetsOf(options).some((target) => isWithin(target, parentOf(file)));
    return (this.#rest ??= [
      ...workspace.diagnostics().filter(({ file }) => this.#scope.isTargeted(file) || governs(file)),
      ...options.targets.flatMap((path) => noticeIfUnplayed(workspace, path)),
    ]);
  }

  readonly #leftBehind = memoize((sets: readonly ApplySet[]) => this.workspace.leftBehind(sets));

  /** A chart that is not fetched is named by the shard that would have played it, which asks the set that sends it. */
  #omissionsIn(share: Share, sets: readonly ApplySet[]): { omissions: NotSimulated[]; senders: ApplySet[] } {
    const byId = new Map(this.sets.map((set) => [set.id, set]));
    const unfetched = groupBy(
      unfetchedAmong(this.sets).flatMap(({ deployer, notSimulated = [] }) =>
        notSimulated.map((omission) => ({ deployer, key: omissionKeyOf(omission) })),
      ),
      ({ key }) => key,
    );
    const isOwn = (key: string): boolean => {
      const first = unfetched.get(key)?.[0];
      return !!first && share.hasUnfetched(first.deployer);
    };
    const deployers = [...unfetched].flatMap(([key, [first]]) => (first && isOwn(key) ? first.deployer : []));
    const senders = [...new Set(deployers.flatMap(({ set }) => byId.get(set.id) ?? []))];
    const omissions = [
      ...sets.flatMap(this.#omissionsOf).filter((each) => !unfetched.has(omissionKeyOf(each))),
      ...senders.flatMap(this.#unplayedIn).filter((each) => isOwn(omissionKeyOf(each))),
    ];
    return { omissions, senders };
  }

  /** A file whose sets could not be run is skipped by the first of them. */
  #coverageOf(share: Share, outcomes: readonly SetOutcome[]): Coverage {
    const { checked, skipped } = this.workspace.coverage(outcomes.flatMap(({ set, input }) => (input ? set : [])));
    const isOwn = ({ file }: { file: string }): boolean => {
      const readers = this.holdersOf(file).filter(({ files }) => asSet(files).has(file));
      return readers[0] ? share.has(readers[0]) && this.#all(readers, ({ input }) => !input) : share.hasRest;
    };
    return { checked, skipped: skipped.filter(isOwn) };
  }
}

/** A file that the user names and that no set holds gets a finding, which they can turn off. */
function noticeIfUnplayed(workspace: Workspace, path: string): Diagnostic[] {
  const isFile = workspace.sourceOf(path) !== undefined;
  const [omission] = isFile && !workspace.isIgnored(path) ? workspace.unplayedFiles(path) : [];
  if (!omission) return [];
  const message = `This ${omission.kind} was not checked. ${omission.reason} ${omission.advice}`;
  const rules = workspace.rulesFor(path);
  return applyPolicy([notice('not-rendered', 'warning', message, startOf(path))], rules, () => undefined);
}

function lineKeyOf({ file, rule, range }: Diagnostic): string {
  return `${rule} ${range.start.line} ${file}`;
}

function omissionKeyOf({ kind, name, file, range }: NotSimulated): string {
  return `${kind} ${name} ${range.start.line} ${file}`;
}

function summaryOf(
  { set: { label, type }, input, isUpgrade }: SetOutcome,
  { version }: Release,
): CheckResult['sets'][number] {
  const onto = isUpgrade ? input?.baseline : undefined;
  return {
    label,
    type,
    objects: input?.manifests.length,
    baseline: onto && 'label' in onto ? onto.label : undefined,
    kubernetes: version,
  };
}
