import type { Finding, Severity } from '../../analysis';
import { Cancelled, ensure, firstOfEach } from '../../base';
import { type Edit, type Problem, PROBLEM_RULES, type Range, type Source } from '../../manifest';

/** The rules that are about files rather than about a run. */
export const FILE_RULES = [
  ...PROBLEM_RULES,
  'bad-setting',
  'command-failed',
  'config-file-broken',
  'dependency-cycle',
  'dependency-missing',
  'dependency-never-ready',
  'expectation-failed',
  'file-not-listed',
  'garbled-printf',
  'internal-fault',
  'mismatched-value',
  'namespace-missing',
  'namespace-override-ignored',
  'no-baseline',
  'not-rendered',
  'object-contested',
  'patch-selects-nothing',
  'path-missing',
  'project-forbids',
  'render-failed',
  'scenario-syntax',
  'trapped-value',
  'unreadable',
  'unset-variable',
  'unsupported-version',
  'unused-value',
  'version-check-fails',
  'wrong-dot',
] as const;

export type FileRule = (typeof FILE_RULES)[number];

export interface Location {
  readonly file: string;
  readonly range: Range;
}

export interface FileEdit extends Location {
  readonly newText: string;
}

/** A finding on a file that the user can open. */
export interface Diagnostic extends Location {
  readonly rule: string;
  readonly severity: Severity;
  /** Plain text, with `code` in backticks. */
  readonly message: string;
  readonly related: readonly (Location & { readonly message: string })[];
  /** The quick fix, if there is exactly one. */
  readonly fix?: { readonly title: string; readonly edits: readonly FileEdit[] };
  /** Missing for what reading, rendering or the configuration found. */
  readonly finding?: Finding;
}

export function startOf(file: string): Location {
  const start = { line: 0, character: 0 };
  return { file, range: { start, end: start } };
}

export function notice(rule: FileRule, severity: Severity, message: string, at: Location): Diagnostic {
  return { rule, severity, message, file: at.file, range: at.range, related: [] };
}

/** What an error that Drydock itself has thrown becomes. A cancellation is thrown on. */
export function internalFault(subject: string, error: unknown, at: Location): Diagnostic {
  if (error instanceof Cancelled) throw error;
  const cause = error instanceof Error ? error.message : String(error);
  return notice('internal-fault', 'warning', `${subject} was not checked, because of a fault in Drydock: ${cause}`, at);
}

export function fileEdits(source: Source, edits: readonly Edit[]): FileEdit[] {
  return edits.map((edit) => ({ file: source.id, range: source.lines.rangeOf(edit), newText: edit.text }));
}

export function fromProblem(source: Source, problem: Problem): Diagnostic {
  const { rule, message, stops, fix } = problem;
  return {
    ...notice(rule, stops ? 'error' : 'warning', message, { file: source.id, range: source.lines.rangeOf(problem) }),
    fix: fix && { title: fix.title, edits: fileEdits(source, fix.edits) },
  };
}

/** Equal for two diagnostics that say the same at the same place. */
export function identityOf({ file, range: { start }, rule, message }: Diagnostic): string {
  return `${file}:${start.line}:${start.character} ${rule} ${message}`;
}

export function distinct(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return firstOfEach(diagnostics, identityOf);
}

/** A mistake in a base or in `values.yaml` is one finding, although each set words it with names of its own. */
export function repeatKeyOf({ file, range: { start, end }, rule, severity }: Diagnostic): string | undefined {
  const isOnField = end.character > start.character;
  return isOnField ? `${rule} ${severity} ${start.line}:${start.character} ${file}` : undefined;
}

export function withoutRepeats(bySet: readonly (readonly Diagnostic[])[]): Diagnostic[] {
  const firstSets = new Map<string, number>();
  return bySet.flatMap((diagnostics, index) =>
    diagnostics.filter((diagnostic) => {
      const key = repeatKeyOf(diagnostic);
      return key === undefined || ensure(firstSets, key, () => index) === index;
    }),
  );
}
