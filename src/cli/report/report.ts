import type { Severity } from '../../analysis';
import { groupBy, sum } from '../../kube/collections';
import { compareText } from '../../kube/object';
import { count, list } from '../../kube/wording';
import { type Checked, type Location, relative, type SkipReason } from '../../workspace';

/** Relative to the working directory. Lines and columns count from 1, and the end is just past the last character. */
export interface Spot {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface Entry extends Spot {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly related: readonly (Spot & { readonly message: string })[];
  /** Its line of the source, unless that may hold a Secret's value. */
  readonly excerpt: () => string | undefined;
}

export interface Report {
  readonly entries: readonly Entry[];
  readonly sets: Checked['sets'];
  readonly checkedFiles: number;
  readonly skipped: readonly { readonly file: string; readonly reason: SkipReason }[];
}

export type Format = (report: Report) => Iterable<string>;

export function reportOf({ diagnostics, sets, coverage, excerptOf }: Checked, folder: string): Report {
  const spotOf = ({ file, range: { start, end } }: Location): Spot => ({
    file: relative(folder, file),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  });
  const entries = diagnostics.map((diagnostic) => ({
    rule: diagnostic.rule,
    severity: diagnostic.severity,
    message: diagnostic.message,
    ...spotOf(diagnostic),
    related: diagnostic.related.map((other) => ({ message: other.message, ...spotOf(other) })),
    excerpt: () => excerptOf(diagnostic),
  }));
  return {
    entries: entries.sort((a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column),
    sets,
    checkedFiles: coverage.checked.length,
    skipped: coverage.skipped.map(({ file, reason }) => ({ file: relative(folder, file), reason })),
  };
}

export function summaryOf({ entries, sets, checkedFiles, skipped }: Report): string {
  const bySeverity = groupBy(entries, ({ severity }) => severity);
  const tallies = (['error', 'warning', 'information'] as const).flatMap((severity) => {
    const found = bySeverity.get(severity)?.length;
    return found ? count(found, severity === 'information' ? 'note' : severity) : [];
  });
  const run = sets.filter(({ objects }) => objects !== undefined);
  const objects = sum(run, (set) => set.objects ?? 0);
  const baselines = [...new Set(run.flatMap(({ baseline }) => baseline ?? []))];
  const onto = baselines.length > 0 ? `, on top of ${list(baselines)}` : '';
  const reasons = [...groupBy(skipped, ({ reason }) => reason)].map(([reason, files]) => `${reason}: ${files.length}`);
  return [
    tallies.length > 0 ? `${list(tallies)}.` : sets.length > 0 ? 'No findings.' : 'No manifests were found.',
    run.length > 0 &&
      `Checked ${count(objects, 'object')} in ${count(checkedFiles, 'file')} and ${count(run.length, 'set')}${onto}.`,
    run.length < sets.length && `${count(sets.length - run.length, 'set')} could not be checked.`,
    skipped.length > 0 && `Skipped ${count(skipped.length, 'file')} (${reasons.join(', ')}).`,
  ]
    .filter(Boolean)
    .join(' ');
}
