// From offsets in a chart's files to places that the user can open.
import { memoize } from '../../base';
import type { ChartFile, Site } from '../../chart';
import { Lines } from '../../manifest';
import type { Location } from '../findings/diagnostic';

export const linesOf = memoize(({ text }: ChartFile) => new Lines(text));

/** As far as its first line goes. A file in an archive has no place. */
export function locationOfSite(site: Site): Location | undefined {
  return site.file.path === undefined ? undefined : locationInOwnFile(site);
}

export function locationInOwnFile({ file, start, end }: Site): Location {
  const lines = linesOf(file);
  const lineEnd = lines.spanOfLine(lines.rangeOf({ start, end }).start.line).end;
  return { file: file.path ?? '', range: lines.rangeOf({ start, end: Math.min(end, lineEnd) }) };
}
