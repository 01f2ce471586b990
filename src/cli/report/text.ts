import type { Severity } from '../../analysis';
import type { ReportedFinding, Report, FileRegion } from './report';
import { omissionsOf, summaryOf } from './summary';
import { oneLine, type Paint, painter } from './terminal';

const COLOURS: Record<Severity, string> = { error: '1;31', warning: '1;33', information: '1;36' };
const [BOLD, DIM] = ['1', '2'];
const EXCERPT_WIDTH = 120;
const RELATED_MAX = 5;

export function* text(report: Report): Generator<string> {
  const paint = painter();
  for (const entry of report.entries) {
    const { severity, message, rule, related } = entry;
    yield `${paint(BOLD, where(entry))} ${paint(COLOURS[severity], `${severity}:`)} ${oneLine(message)} ${paint(DIM, `[${rule}]`)}\n`;
    yield* excerptOf(entry, paint);
    for (const other of related.slice(0, RELATED_MAX))
      yield `  ${paint(DIM, where(other))} ${oneLine(other.message)}\n`;
    if (related.length > RELATED_MAX) yield `  and ${related.length - RELATED_MAX} more\n`;
    yield '\n';
  }
  for (const { heading, members } of omissionsOf(report)) {
    yield `${paint(BOLD, 'Not played:')} ${oneLine(heading)}\n`;
    for (const { file, line, name } of members.slice(0, RELATED_MAX))
      yield `  ${paint(DIM, `${oneLine(file)}:${line}:`)} ${oneLine(name)}\n`;
    if (members.length > RELATED_MAX) yield `  and ${members.length - RELATED_MAX} more, which \`-o json\` lists\n`;
    yield '\n';
  }
  yield `${oneLine(summaryOf(report))}\n`;
}

function where({ file, line, column }: FileRegion): string {
  return `${oneLine(file)}:${line}:${column}:`;
}

function* excerptOf(
  { excerpt, line, column, endLine, endColumn, severity }: ReportedFinding,
  paint: Paint,
): Generator<string> {
  const whole = excerpt();
  if (!whole || (endLine === line && endColumn === column && column === 1)) return;
  const from = column > EXCERPT_WIDTH - 20 ? column - 20 : 0;
  const shown = oneLine(whole.slice(from, from + EXCERPT_WIDTH));
  const widthOf = (start: number, end?: number): number => Array.from(shown.slice(start, end)).length;
  const marks = '^'.repeat(
    Math.max(1, widthOf(column - 1 - from, endLine === line ? endColumn - 1 - from : undefined)),
  );
  const gutter = String(line).padStart(4);
  yield `${paint(DIM, `${gutter} |`)} ${shown}\n`;
  yield `${paint(DIM, `${' '.repeat(gutter.length)} |`)} ${' '.repeat(widthOf(0, column - 1 - from))}${paint(COLOURS[severity], marks)}\n`;
}
