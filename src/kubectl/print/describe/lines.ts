import { withoutKeys } from '../../../base';
import type { Objects } from '../../../cluster';
import { controllerOf, isKind, type KubeObject, type Labels, LAST_APPLIED, msOf, type ObjectOf } from '../../../kube';
import { NONE, sortedEntries } from '../cells';

/** Lines whose cells end in tabs, which are aligned last. */
export type Lines = readonly string[];

export interface DescribeContext {
  readonly store: Objects;
  readonly nowMs: number;
}

export interface Describer {
  readonly kind: string;
  readonly lines: (object: KubeObject, context: DescribeContext) => Lines;
  /** The kind's description has no list of events. */
  readonly isEventless?: boolean;
}

export function describer<K extends string>(
  kind: K,
  lines: (object: ObjectOf<K>, context: DescribeContext) => Lines,
): Describer {
  return { kind, lines: (object, context) => (isKind(object, kind) ? lines(object, context) : []) };
}

type Printable = string | number | boolean | undefined;

/** `Label:  value` for each that is set. A list's items stand one below the other. */
export function fields(values: Readonly<Record<string, Printable | Lines>>): string[] {
  return Object.entries(values).flatMap(([label, value]) => {
    if (value === undefined) return [];
    const [first = NONE, ...others] = typeof value === 'object' ? value : [value];
    return [`${label}:\t${first}`, ...others.map((other) => `\t${other}`)];
  });
}

export function indented(lines: Lines, margin = '  '): string[] {
  return lines.map((line) => (line.startsWith('\t') ? line : margin + line));
}

/** A heading and its lines. With none it says `empty`, or is left out. */
export function section(heading: string, lines: Lines, empty?: string): string[] {
  if (lines.length > 0) return [`${heading}:`, ...indented(lines)];
  return fields({ [heading]: empty });
}

type Row = readonly Printable[];

/** Underlined headers, and the rows below them. */
export function headed(headers: Lines, rows: readonly Row[], ruleLengthMin = 0): string[] {
  const rules = headers.map((header) => '-'.repeat(Math.max(header.length, ruleLengthMin)));
  return [headers, rules, ...rows].map((row) => row.join('\t'));
}

/** As `headed`, but nothing at all if there are no rows. */
export function grid(headers: Lines, rows: readonly Row[], ruleLengthMin = 0): string[] {
  return rows.length > 0 ? headed(headers, rows, ruleLengthMin) : [];
}

export function pairs(labels: Labels | undefined): string[] {
  return sortedEntries(labels).map(([key, value]) => `${key}=${value}`);
}

const ANNOTATION_WIDTH = 140;

export function annotationLines(annotations: Labels | undefined): string[] {
  const cut = (line: string): string =>
    line.length > ANNOTATION_WIDTH - 2 ? `${line.slice(0, ANNOTATION_WIDTH - 2)}...` : line;
  return sortedEntries(withoutKeys(annotations, LAST_APPLIED)).flatMap(([key, text]) => {
    const value = text.replace(/\n$/, '');
    const fits = key.length + value.length + 2 <= ANNOTATION_WIDTH && !value.includes('\n');
    return fits ? `${key}: ${value}` : [`${key}:`, ...value.split('\n').map((line) => `  ${cut(line)}`)];
  });
}

export function names({ metadata }: KubeObject): string[] {
  return fields({ Name: metadata.name, Namespace: metadata.namespace });
}

export function tags({ metadata }: KubeObject): string[] {
  return fields({ Labels: pairs(metadata.labels), Annotations: annotationLines(metadata.annotations) });
}

export function controller(object: KubeObject): string[] {
  const owner = controllerOf(object);
  return fields({ 'Controlled By': owner && `${owner.kind}/${owner.name}` });
}

/** `Thu, 01 Jan 2026 00:00:00 +0000`. */
export function date(time: string | undefined): string | undefined {
  return time && new Date(msOf(time)).toUTCString().replace('GMT', '+0000');
}
