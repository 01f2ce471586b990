import type { Severity } from '../../analysis';
import { compareText } from '../../kube';
import { type CheckResult, type Location, relative, type SkipReason } from '../../workspace';

/**
 * `file` is relative to the report's folder. Lines and columns count from 1, and the end is just past the last
 * character.
 */
export interface FileRegion {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export interface ReportedFinding extends FileRegion {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly related: readonly (FileRegion & { readonly message: string })[];
  /** Its line of the source, unless that may hold a Secret's value. */
  readonly excerpt: () => string | undefined;
}

export interface ReportedOmission extends Pick<FileRegion, 'file' | 'line'> {
  readonly kind: string;
  readonly name: string;
  readonly reason: string;
  readonly advice: string;
}

export interface Report {
  readonly entries: readonly ReportedFinding[];
  readonly sets: CheckResult['sets'];
  readonly checkedFiles: number;
  readonly skipped: readonly { readonly file: string; readonly reason: SkipReason }[];
  readonly notSimulated: readonly ReportedOmission[];
  readonly undefinedKinds: readonly string[];
  /** As in `2/8`. */
  readonly shard?: string;
}

export interface Format<Subject = Report> {
  readonly write: (subject: Subject) => Iterable<string>;
  /** A code host looks files up from the top of the repository, wherever the command ran. */
  readonly pathsFrom: 'working directory' | 'repository';
}

export function reportOf(checked: CheckResult, folder: string): Report {
  const { diagnostics, sets, coverage, notSimulated, undefinedKinds, shard, excerptOf } = checked;
  const regionOf = ({ file, range: { start, end } }: Location): FileRegion => ({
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
    ...regionOf(diagnostic),
    related: diagnostic.related.map((other) => ({ message: other.message, ...regionOf(other) })),
    excerpt: () => excerptOf(diagnostic),
  }));
  return {
    entries: entries.sort((a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column),
    sets,
    checkedFiles: coverage.checked.length,
    skipped: coverage.skipped.map(({ file, reason }) => ({ file: relative(folder, file), reason })),
    notSimulated: notSimulated
      .map(({ kind, name, file, range, reason, advice }) => {
        return { kind, name, file: relative(folder, file), line: range.start.line + 1, reason, advice };
      })
      .sort((a, b) => compareText(a.file, b.file) || a.line - b.line),
    undefinedKinds,
    shard: shard && `${shard.index}/${shard.count}`,
  };
}
