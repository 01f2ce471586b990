// `.drydock` files: what is wrong in one, and what came of each line.
import { unplayedInRun } from '../../analysis';
import { truncated } from '../../base';
import { resultOf, type Run, type Step } from '../../kubectl';
import { Lines, linesDown, type Range, Source } from '../../manifest';
import type { Expectations } from '../../protocol';
import { parseScenario, releaseGivenIn, withoutTypedSecrets } from '../../scenario';
import { applyPolicy, checkSource, type Diagnostic, type FileContext, type ScenarioResult } from '../../workspace';
import type { Annotations, RangeText } from './messages';
import { describeUnplayed, versionNameOf } from './file-summary';

const INLAY_LENGTH_MAX = 90;
const OUTPUT_LINES_MAX = 40;

/** Checks a scenario's syntax, and the manifests in its heredocs. */
export function checkScenario(file: string, text: string, context?: FileContext): Diagnostic[] {
  const scenario = parseScenario(text, file);
  const { statements, problems } = scenario;
  const lines = new Lines(text);
  const kubernetes = releaseGivenIn(scenario) ?? context?.kubernetes;
  const asManifest: FileContext = { role: 'manifest', rules: context?.rules ?? {}, kubernetes };
  const inHeredocs = statements
    .flatMap(({ heredoc }) => heredoc ?? [])
    .flatMap(({ text: body, line }) =>
      checkSource(new Source(file, body), asManifest).map((each) => movedDown(each, line - 1)),
    );
  const inSyntax = problems.map((problem): Diagnostic => {
    const { message } = problem;
    return { file, range: lines.rangeOf(problem), rule: 'scenario-syntax', severity: 'error', message, related: [] };
  });
  return [...applyPolicy(inSyntax, asManifest.rules, () => undefined), ...inHeredocs];
}

function movedDown(diagnostic: Diagnostic, by: number): Diagnostic {
  const moved = <T extends { range: Range }>(item: T): T => ({ ...item, range: linesDown(item.range, by) });
  const { related, fix } = diagnostic;
  return { ...moved(diagnostic), related: related.map(moved), fix: fix && { ...fix, edits: fix.edits.map(moved) } };
}

interface Line {
  readonly range: Range;
  readonly step: Step;
}

function linesOf({ text, scenario, run }: ScenarioResult): Line[] {
  const lines = new Lines(text);
  return scenario.statements.flatMap((statement, index) => {
    const step = run?.steps[index];
    return step ? { range: lines.rangeOf(statement), step } : [];
  });
}

/** A scenario may mean a command to fail, so only an expectation is an error. */
export function failuresOf(file: string, result: ScenarioResult): Diagnostic[] {
  return linesOf(result).flatMap(({ range, step }): Diagnostic[] => {
    if (step.exitCode === 0 && step.expectation !== 'failed') return [];
    const related = step.outcomes.flatMap(({ origin, refusal }) =>
      origin && refusal ? { ...result.locate(origin), message: 'This object was refused.' } : [],
    );
    const verdict = step.expectation
      ? ({ rule: 'expectation-failed', severity: 'error' } as const)
      : ({ rule: 'command-failed', severity: 'warning' } as const);
    return [{ ...verdict, file, range, related, message: resultOf(step) }];
  });
}

export function annotateScenario(result: ScenarioResult | undefined): Omit<Annotations, 'revision'> {
  if (!result) return { summary: { type: 'failed', reason: 'The scenario cannot be read.' } };
  const { run, scenario } = result;
  if (!run)
    return {
      summary: { type: 'failed', reason: `The scenario was not played. ${scenario.problems[0]?.message ?? ''}` },
    };
  const lines = linesOf(result);
  return {
    summary: {
      type: 'scenario',
      kubernetes: versionNameOf(run.final.release),
      notPlayed: describeUnplayed(unplayedInRun(run)),
    },
    inlays: lines.flatMap(inlayOf),
    hovers: lines.flatMap(({ range, step }) => {
      const output = (step.stdout + step.stderr).trimEnd();
      return output === '' ? [] : { range, text: fenced(output) };
    }),
  };
}

function inlayOf({ range, step }: Line): RangeText[] {
  const printed = step.stdout.split('\n').filter(Boolean).length;
  const result = resultOf(step).replaceAll('`', '') || (printed > 0 ? 'Hover for the output.' : '');
  const sign = step.exitCode !== 0 ? '✗' : step.expectation ? '✓' : '→';
  return result === '' ? [] : [{ range, text: `${sign} ${truncated(result, INLAY_LENGTH_MAX)}` }];
}

/** A block of Markdown that nothing inside it can close. */
function fenced(output: string): string {
  const lines = output.split('\n');
  const more = lines.length > OUTPUT_LINES_MAX ? [`… and ${lines.length - OUTPUT_LINES_MAX} more lines`] : [];
  const shown = [...lines.slice(0, OUTPUT_LINES_MAX), ...more].join('\n');
  const fence = '`'.repeat((shown.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}text\n${shown}\n${fence}`;
}

/** A scenario's `expect` lines, with their verdicts if `run` played `text`. */
export function expectationsOf(text: string, run?: Run): Expectations {
  const { statements, problems } = parseScenario(text);
  const lines = new Lines(text);
  const expectations = statements.flatMap((statement, index) => {
    if (statement.action.type !== 'expect') return [];
    const step = run?.steps[index];
    const verdict = step && { passed: step.expectation === 'met', message: resultOf(step) };
    return { text: withoutTypedSecrets(statement.command), range: lines.rangeOf(statement), verdict };
  });
  const [problem] = problems;
  return { expectations, obstacle: problem && { message: problem.message, range: lines.rangeOf(problem) } };
}
