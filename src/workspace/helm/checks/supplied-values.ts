// A feature that is switched on often needs a value as well: a host, a Secret's name. To lack it is no fault.
import { isJsonArray, isJsonObject, type Json, type JsonObject, valueAt } from '../../../base';
import {
  ANY,
  type Chart,
  type ChartFile,
  holds,
  holdsObject,
  isExact,
  isMentioned,
  type Guard,
  type Read,
  readsAt,
  readsOf,
  textOf,
} from '../../../chart';
import { lineStart, type Span } from '../../../manifest';
import type { Diagnostic } from '../../findings/diagnostic';
import { linesOf } from '../sites';

/** A line of a template. */
export interface TemplateLine {
  readonly file: ChartFile;
  readonly line: number;
}

/** No value makes these right. */
const STRUCTURAL_RULES = ['unknown-field', 'removed-api'];

/** For a finding of a run, on this line. `field` is what the render has at the finding's place. */
export function fieldNeedsValue(
  chart: Chart,
  values: JsonObject,
  { rule, finding }: Diagnostic,
  { file, line }: TemplateLine,
  field: Json | undefined,
): boolean {
  if (STRUCTURAL_RULES.includes(rule)) return false;
  const marked = linesOf(file).spanOfLine(line);
  if (typeof field !== 'object' && !isBlank(field))
    return blankReadsAt(chart, values, file, marked).some((read) => isPrintedAsIs(read));
  const block = blockFrom(file.text, marked);
  const text = file.text.slice(block.start, block.end);
  const name = String(finding?.at.path.at(-1));
  const mayBeWritten = field !== undefined || text.includes(`${name}:`) || mayAddKeys(text);
  return mayBeWritten && blankReadsAt(chart, values, file, block).length > 0;
}

/** Whether another template would have what the field names, such as a port, if one of its own blocks were on. */
export function isOfferedElsewhere(
  chart: Chart,
  values: JsonObject,
  { file }: TemplateLine,
  field: Json | undefined,
): boolean {
  if (typeof field !== 'string' && typeof field !== 'number') return false;
  const { branches, reads } = readsOf(chart);
  // A block further out may be the one that is off, but not that of the whole object.
  const isOff = ({ entry, guards }: Pick<Read, 'entry' | 'guards'>): boolean => {
    const off = guards.find(({ condition }) => holds(condition, values) === false);
    return entry.file !== file && !!off && (off === guards.at(-1) || !holdsObject(off));
  };
  // As with `ports.metrics.enabled`, in a loop over `ports`.
  const isOffItem = ({ entry, path, use }: Read): boolean =>
    entry.file !== file &&
    use === 'tested' &&
    path.at(-2) === ANY &&
    valuesAt(values, path.slice(0, -2))
      .flatMap((items) => Object.entries(isJsonObject(items) || isJsonArray(items) ? items : {}))
      .some(
        ([key, item]) =>
          isJsonObject(item) && item[String(path.at(-1))] === false && [key, ...Object.values(item)].includes(field),
      );
  const hasField = ({ branch }: Guard): boolean =>
    branch.nodes.some((node) => node.type === 'text' && node.text.split(/[\s"']+/).includes(String(field)));
  return (
    branches.some((each) => each.guards.slice(-1).some(hasField) && isOff(each)) ||
    reads.some((read) => read.guards.length > 0 && valuesAt(values, read.path).includes(field) && isOff(read)) ||
    reads.some(isOffItem)
  );
}

/** For an error of Helm's on this line. */
export function renderNeedsValue(
  chart: Chart,
  values: JsonObject,
  message: string,
  { file, line }: TemplateLine,
): boolean {
  // The line of a YAML error is one of the output's, so all of the template is suspect.
  if (/\bYAML\b/.test(message)) {
    const blanks = blankReadsAt(chart, values, file, { start: 0, end: file.text.length });
    return blanks.some((read) => isPrintedAsIs(read) && !isWholeField(read));
  }
  const marked = linesOf(file).spanOfLine(line);
  if (/\b(?:required|fail)\b/.test(file.text.slice(marked.start, marked.end))) return true;
  if (message.includes('error calling tpl')) return true;
  if (!/\bnil\b|interface \{\}|invalid value|out of range|reflect/.test(message)) return false;
  // Helm names the chain that ran into a nil, so another blank value on the line is not the cause.
  const [, chain] = /at <([^<>\s]+)>: nil pointer/.exec(message) ?? [];
  const isCause = ({ at }: Read): boolean =>
    chain === undefined || at.file.text.slice(at.start, at.end).includes(chain);
  const blanks = blankReadsAt(chart, values, file, marked);
  const causes = blanks.some(isCause) ? blanks.filter(isCause) : blanks;
  return causes.some(({ path }) => isExact(path) && isOffered(chart, values, path));
}

/** The first key on its path that has no value is left blank in the defaults, or stands in a comment there. */
function isOffered(chart: Chart, values: JsonObject, path: readonly (string | number)[]): boolean {
  const length = path.findIndex((_, i) => isBlank(valueAt(values, path.slice(0, i + 1)))) + 1;
  if (length === path.length || valueAt(values, path.slice(0, length)) !== undefined) return true;
  return isMentioned(chart, String(path[length - 1]));
}

function blankReadsAt(chart: Chart, values: JsonObject, file: ChartFile, span: Span): Read[] {
  return readsAt(chart, file, span).filter(
    ({ path, guards }) =>
      valuesAt(values, path).some(isBlank) && guards.every(({ condition }) => holds(condition, values) !== false),
  );
}

function valuesAt(value: Json | undefined, [step, ...rest]: Read['path']): (Json | undefined)[] {
  if (step === undefined) return [value];
  if (typeof step !== 'symbol') return valuesAt(valueAt(value, [step]), rest);
  const inner = isJsonArray(value) ? value : Object.values(isJsonObject(value) ? value : {});
  return inner.flatMap((each) => valuesAt(each, rest));
}

export function isBlank(value: Json | undefined): boolean {
  return typeof value === 'object' && value !== null ? Object.keys(value).length === 0 : (value ?? '') === '';
}

/** Helpers are left out, since most of them read a `nameOverride` that is blank. */
function isPrintedAsIs({ use, includes, action }: Read): boolean {
  return use === 'printed' && includes.length === 0 && !/\b(?:default|coalesce|or)\b/.test(textOf(action));
}

/** It is all that follows a key, so the YAML parses if it is blank. A list may stand level with its key, but `[]` not. */
function isWholeField({ action: { file, start, end } }: Read): boolean {
  const before = file.text.slice(0, start);
  const keyLine = before.slice(lineStart(before, before.trimEnd().length));
  const indent = Number(/indent (\d+)/.exec(file.text.slice(start, end))?.[1] ?? Infinity);
  const endsLine = /^["']?[ \t]*(?:\r?\n|$)/.test(file.text.slice(end, end + 20));
  return /:\s*["']?$/.test(keyLine) && indent > keyLine.search(/[^\s-]/) && endsLine;
}

/** The line, with those under it that are indented further, are its list's items, or hold only actions. */
function blockFrom(text: string, first: Span): Span {
  const indent = text.slice(first.start, first.end).search(/\S/);
  const next = new RegExp(`^(?: {0,${Math.max(0, indent)}}[\\w"']|---)`, 'gm');
  next.lastIndex = first.end;
  return { start: first.start, end: (next.exec(text)?.index ?? text.length + 1) - 1 };
}

/** Whether an action may print keys straight under the block's first line. */
function mayAddKeys(block: string): boolean {
  const indent = block.search(/\S/);
  return [...block.matchAll(/^.*\b(?:toYaml|include|template|tpl)\b.*$/gm)].some(
    ([line]) => /^\s*\{\{/.test(line) && Number(/indent (\d+)/.exec(line)?.[1] ?? 0) <= indent + 2,
  );
}
