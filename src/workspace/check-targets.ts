import { undefinedKindsIn } from '../analysis';
import { groupBy, memoize } from '../base';
import type { Release } from '../kube';
import type { BaselineChoice } from './baseline/choice';
import { CONFIG_NAME } from './config/config';
import type { ApplySet } from './discovery/apply-set';
import { sharedInputsOf } from './discovery/chart';
import { WorkspaceError } from './errors';
import { type Diagnostic, distinct, type Location, notice, startOf, withoutRepeats } from './findings/diagnostic';
import { excerptOf } from './findings/excerpt';
import { applyPolicy } from './findings/policy';
import type { Host } from './io/host';
import { isAmong, isWithin, nameOf, parentOf } from './io/paths';
import type { NotSimulated } from './not-simulated';
import type { PastRepository } from './plan/past-files';
import type { Coverage } from './project';
import { rootsAround } from './roots';
import type { SetResult } from './set-result';
import { type SetOutcome, shortfallsOf } from './shortfalls';
import { Workspace } from './workspace';

/** The name of the text that was piped in. */
export const STDIN = '<stdin>';

export interface CheckOptions {
  readonly host: Host;
  /** The working directory, whose `.drydockrc` holds for `stdin`. */
  readonly folder: string;
  /** Files and folders. If there are none, all of `folder` is checked. */
  readonly targets: readonly string[];
  readonly stdin?: string;
  readonly baseline?: BaselineChoice;
  readonly kubernetes?: Release;
  readonly exact?: boolean;
  readonly progress?: (label: string, done: number, total: number) => void;
}

export interface CheckResult {
  readonly diagnostics: readonly Diagnostic[];
  /** `objects` is missing for a set that could not be checked, and `baseline` for a first install. */
  readonly sets: readonly (Pick<ApplySet, 'label' | 'type'> & {
    readonly objects?: number;
    readonly baseline?: string;
    readonly kubernetes: string;
  })[];
  readonly coverage: Coverage;
  readonly notSimulated: readonly NotSimulated[];
  /** The custom kinds whose fields were not checked, for want of a definition. */
  readonly undefinedKinds: readonly string[];
  /** Why this is not the check that was asked for, a sentence each. */
  readonly shortfalls: readonly string[];
  readonly excerptOf: (location: Location) => string | undefined;
}

/** These rules mean that findings may be missing, so they concern every file of the set. */
const RUN_LEVEL_RULES = ['cut-short', 'internal-fault', 'no-baseline', 'unsupported-version'];

/** Checks files and folders once. */
export function checkTargets(options: CheckOptions): CheckResult {
  return checkIn(workspaceFor(options), options);
}

export function workspaceFor(options: CheckOptions, past?: readonly PastRepository[]): Workspace {
  const { host, folder, stdin, baseline, kubernetes, exact } = options;
  const targets = targetsOf(options);
  if (stdin?.trim() === '') throw new WorkspaceError('Standard input is empty. Did the command before the pipe fail?');
  const scope = { targets, roots: rootsAround(host, targets), home: folder, past };
  const workspace = new Workspace({ ...scope, host, baseline, kubernetes, exact, trusted: true });
  if (stdin !== undefined) {
    workspace.setBuffer(STDIN, stdin);
    const [skipped] = workspace.sets(STDIN).length > 0 ? [] : workspace.coverage([], STDIN).skipped;
    if (skipped) throw new WorkspaceError(`Standard input cannot be checked: it is ${skipped.reason}.`);
  }
  return workspace;
}

export function targetsOf({ targets, folder }: CheckOptions): readonly string[] {
  return targets.length > 0 ? targets : [folder];
}

/**
 * A set whose root, values file or partial is a target is reported whole, wherever its findings land. Any other set that
 * includes a target is run too, but only its findings on the targets are reported. `visit` sees each run before it is dropped.
 */
export function checkIn(workspace: Workspace, options: CheckOptions, visit?: (result: SetResult) => void): CheckResult {
  const { progress, folder, targets: named, baseline } = options;
  const targets = targetsOf(options);
  const places = new Set(targets);
  const isTargeted = (file: string): boolean => isAmong(file, places);
  const holding = workspace.sets(...targets);
  const downstream = new Set(named.length > 0 ? workspace.changedThrough(holding) : []);
  const isWhole = memoize(
    (set: ApplySet): boolean =>
      downstream.has(set) ||
      [...(set.deployer ? [set.folder] : []), ...(set.settingFiles ?? [])].some(isTargeted) ||
      (set.type === 'plain'
        ? set.files.every(isTargeted)
        : [...set.files.slice(0, 1), ...sharedInputsOf(set)].some(isTargeted)),
  );
  const touched = [...holding, ...downstream];
  const covered = new Set(touched.filter(isWhole).flatMap(({ files }) => files));
  const sets = touched.filter(
    (set) => isWhole(set) || set.files.some((file) => isTargeted(file) && (!!set.deployer || !covered.has(file))),
  );
  const results = Array.from(workspace.inTurn(sets), (set, index): SetOutcome => {
    progress?.(set.label, index, sets.length);
    const result = workspace.checkOnce(set);
    visit?.(result);
    const { diagnostics, simulation, notSimulated, baselineGap } = result;
    const [input, isUpgrade] = [simulation?.input, simulation?.upgrade !== undefined];
    const undefinedKinds = simulation ? undefinedKindsIn(simulation) : [];
    return { set, diagnostics, notSimulated, baselineGap, input, isUpgrade, undefinedKinds };
  });
  const isFoundByAll = foundByAllAlternatives(results);
  const found = results.map(({ set, input, diagnostics }) =>
    isWhole(set) || !input
      ? diagnostics
      : diagnostics.filter(({ file, rule }) => isTargeted(file) || RUN_LEVEL_RULES.includes(rule)),
  );
  const governs = (file: string): boolean =>
    nameOf(file) === CONFIG_NAME && targets.some((target) => isWithin(target, parentOf(file)));
  const unplayedFiles = workspace.unplayedFiles();
  const diagnostics = distinct([
    ...workspace.diagnostics().filter(({ file }) => isTargeted(file) || governs(file)),
    ...named.flatMap((path) => noticeIfUnplayed(workspace, path)),
    ...onceForEachBaseline(results, withoutRepeats(found).filter(isFoundByAll)),
    ...workspace.leftBehind(results.flatMap(({ input }) => input ?? [])),
  ]);
  const unplayed = results.flatMap(({ set, input, notSimulated }) =>
    isWhole(set) || !input
      ? notSimulated
      : notSimulated.filter(({ file }) => isTargeted(file) || !set.files.includes(file)),
  );
  return {
    diagnostics,
    notSimulated: distinctOmissions([...unplayed, ...unplayedFiles]),
    undefinedKinds: [...new Set(results.flatMap(({ undefinedKinds }) => undefinedKinds))].sort(),
    shortfalls: shortfallsOf({ workspace, outcomes: results, diagnostics, folder, named, hasBaselineFlag: !!baseline }),
    sets: results.map((outcome) => summaryOf(outcome, workspace.versionOf(outcome.set))),
    coverage: workspace.coverage(results.flatMap(({ set, input }) => (input ? set : []))),
    excerptOf({ file, range }) {
      const source = workspace.sourceOf(file);
      return source && excerptOf(source, range.start.line);
    },
  };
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

/** A baseline that is missing altogether is one finding, however many sets lack it. */
function onceForEachBaseline(results: readonly SetOutcome[], diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const missing = new Set(results.flatMap(({ baselineGap: gap }) => (gap?.extent === 'baseline' ? gap.message : [])));
  const said = new Set<string>();
  return diagnostics.filter(({ message }) => !missing.has(message) || (!said.has(message) && said.add(message)));
}

function distinctOmissions(omissions: readonly NotSimulated[]): NotSimulated[] {
  const keyOf = ({ kind, name, file, range }: NotSimulated): string => `${kind} ${name} ${range.start.line} ${file}`;
  return [...new Map(omissions.map((omission) => [keyOf(omission), omission])).values()];
}

/** Alternative sets are guessed, so a finding on a file that they share counts only if all of them find it. */
function foundByAllAlternatives(results: readonly SetOutcome[]): (diagnostic: Diagnostic) => boolean {
  const guessed = results.filter(({ set }) => set.type === 'plain' && !set.declared && !set.deployer);
  const keyOf = ({ file, rule, range }: Diagnostic): string => `${rule} ${range.start.line} ${file}`;
  const setsByFile = groupBy(
    guessed.flatMap(({ set }) => set.files),
    (file) => file,
  );
  const findingsByKey = groupBy(
    guessed.flatMap(({ diagnostics }) => [...new Set(diagnostics.map(keyOf))]),
    (key) => key,
  );
  return (diagnostic) =>
    RUN_LEVEL_RULES.includes(diagnostic.rule) ||
    (findingsByKey.get(keyOf(diagnostic))?.length ?? Infinity) >= (setsByFile.get(diagnostic.file)?.length ?? 0);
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
