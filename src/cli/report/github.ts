import { printable } from '../io';
import type { Report } from './report';
import { omissionsOf, summaryOf } from './summary';

/** GitHub Actions' workflow commands, which become annotations on a pull request. */
export function* github(report: Report, summary = summaryOf(report)): Generator<string> {
  for (const { severity, message, rule, file, line, column, endLine, endColumn } of report.entries) {
    const columns = endLine === line ? `,col=${column},endColumn=${endColumn}` : '';
    const properties = `file=${escaped(file, /[%\n:,]/g)},line=${line},endLine=${endLine}${columns},title=${rule}`;
    yield `::${severity === 'information' ? 'notice' : severity} ${properties}::${escaped(message)}\n`;
  }
  for (const { heading } of omissionsOf(report)) yield `Not played: ${escaped(heading)}\n`;
  yield `${escaped(summary)}\n`;
}

function escaped(text: string, special = /[%\n]/g): string {
  return printable(text).replace(special, encodeURIComponent);
}
