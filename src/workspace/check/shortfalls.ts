// The ways in which a check falls short of the one that was asked for, and so must not pass. docs/ci.md lists them.
import type { SimulationInput } from '../../analysis';
import { code, list, named } from '../../base';
import { writtenRefOf } from '../../kube';
import { changedDeployers } from '../baseline/changed-deployers';
import type { ApplySet } from '../discovery/apply-set';
import type { Diagnostic } from '../findings/diagnostic';
import { isWithin, relative } from '../io/paths';
import type { SetResult } from '../set-result';
import type { Workspace } from '../workspace';

/** What is kept of a set's result. Thousands of simulations would not fit in memory. */
export interface SetOutcome extends Pick<SetResult, 'set' | 'diagnostics' | 'notSimulated' | 'baselineGap'> {
  /** Missing if the set could not be run. */
  readonly input?: SimulationInput;
  readonly isUpgrade: boolean;
  readonly undefinedKinds: readonly string[];
}

interface Whole {
  readonly sets: readonly ApplySet[];
  /** It plays as few of the sets as it can. */
  readonly all: (sets: readonly ApplySet[], test: (outcome: SetOutcome) => unknown) => boolean;
}

export interface CheckRun {
  readonly workspace: Workspace;
  /** Those that this run answers for. */
  readonly outcomes: readonly SetOutcome[];
  /** For the run that also answers for the check as a whole. */
  readonly whole: Whole | undefined;
  /** All that this run reports. */
  readonly diagnostics: readonly Diagnostic[];
  readonly folder: string;
  /** The paths on the command line. */
  readonly named: readonly string[];
  readonly hasBaselineFlag: boolean;
}

const SKIPPED_RULES = ['not-rendered', 'unreadable', 'input-limit'];

/** One sentence for each shortfall. */
export function shortfallsOf(run: CheckRun): string[] {
  const { outcomes, named, whole } = run;
  const specific = [
    ...named.flatMap((path) => (whole && namedShortfall(run, whole, path)) ?? []),
    ...outcomes.flatMap((outcome) => baselineShortfall(run, outcome) ?? []),
  ];
  return specific.length === 0 && whole && checkedNothing(run, whole)
    ? ['Nothing could be checked.']
    : [...new Set(specific)];
}

/** Why a set was not run. Undefined if it was, if the cause is an error in its own files, or if that rule is off. */
function whyNotRun({ input, diagnostics }: SetOutcome): Diagnostic | undefined {
  const isCause = ({ rule }: Diagnostic): boolean => rule === 'internal-fault' || SKIPPED_RULES.includes(rule);
  return input ? undefined : diagnostics.find(isCause);
}

function checkedNothing({ workspace, diagnostics, folder, named }: CheckRun, { sets, all }: Whole): boolean {
  if (sets.length > 0) return all(sets, whyNotRun);
  const paths = named.length > 0 ? named : [folder];
  const isExcused = (path: string): boolean =>
    workspace.ignoresAnyOf(path) ||
    workspace.unplayedFiles(path).some(({ file }) => workspace.rulesFor(file)['not-rendered'] === 'off');
  return !paths.some(isExcused) && !diagnostics.some(({ rule }) => rule === 'left-behind');
}

function namedShortfall(
  { workspace, diagnostics, folder }: CheckRun,
  { sets, all }: Whole,
  path: string,
): string | undefined {
  if (workspace.isIgnored(path)) return undefined;
  const touched = sets.filter((set) => set.files.some((file) => isWithin(file, path)));
  const rooted = touched.filter((set) => set.type !== 'plain' && set.folder === path);
  const candidates = rooted.length > 0 ? rooted : touched;
  const isUnchecked =
    candidates.length > 0
      ? all(candidates, whyNotRun)
      : diagnostics.some(({ file, rule }) => file === path && SKIPPED_RULES.includes(rule));
  return isUnchecked ? `${code(relative(folder, path))} could not be checked.` : undefined;
}

function baselineShortfall({ workspace, hasBaselineFlag }: CheckRun, outcome: SetOutcome): string | undefined {
  const { set, input, diagnostics, baselineGap: gap } = outcome;
  const choice = workspace.namedBaselineOf(set);
  if (!choice) return undefined;
  const isReported = diagnostics.some(({ rule }) => rule === 'no-baseline');
  if (gap?.extent === 'baseline' && (isReported || hasBaselineFlag)) return gap.message;
  if (gap?.extent === 'set' && isReported) return `${code(set.label)} has no baseline. ${gap.message}`;
  if (choice.type !== 'git' || gap || set.config.rules['not-rendered'] === 'off') return undefined;
  const deployers = input ? changedDeployers(input).map(({ body }) => named(writtenRefOf(body))) : [];
  const dependencies = input && set.type === 'helm' ? workspace.changedMissingDependencies(set) : [];
  const changed = outcome.notSimulated.filter(({ isChange }) => isChange).map(named);
  const names = [...new Set([...deployers, ...changed, ...dependencies.map((key) => `the dependency ${code(key)}`)])];
  if (names.length === 0 && !whyNotRun(outcome)) return undefined;
  if (changed.length === 0 && !workspace.differsFromBaseline(set)) return undefined;
  if (!input) return `${code(set.label)} differs from ${code(choice.ref)}, and could not be checked.`;
  return `What ${list(names, 'and', 3)} in ${code(set.label)} would deploy differs from ${code(choice.ref)}, and was not played.`;
}
