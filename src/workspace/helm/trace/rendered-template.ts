// Helm says nothing of where a field came from. This finds out, by comparing a template's output with its text and with
// the values that its actions print.
import {
  type FieldPath,
  firstOfEach,
  groupBy,
  type Json,
  type JsonObject,
  memoize,
  startsWith,
  valueAt,
} from '../../../base';
import { type ChartFile, type ChartReads, type Read, readsOf, type Site, textOf } from '../../../chart';
import { textsIn } from '../../../kube';
import { linesOf } from '../sites';
import { align, type Alignment } from './alignment';
import type { ChartValues } from './chart-values';
import { isCollection, isPrintedAs, pathWithin, textOfScalar } from './likeness';

/** A value that a rendered field comes from. */
export interface Ingredient {
  readonly key: FieldPath;
  readonly value: Json | undefined;
  /**
   * - `copy`: the field is in a map or list that was printed whole.
   * - `scalar`: an action printed the field's value.
   * - `part`: an action printed a part of it.
   * - `text`: the field's line is in a value of several lines.
   */
  readonly form: 'copy' | 'scalar' | 'part' | 'text';
  /** For a copy, how many steps at the end of `key` are within the map or list. */
  readonly depth: number;
  readonly read: Read;
}

/** One value that an action may print. */
interface Printed extends Pick<Ingredient, 'key' | 'value' | 'read'> {
  /** The lines of the action in the template itself, which may be an `include`. */
  readonly first: number;
  readonly last: number;
  /** The lines of the outermost loop around it, or else its own. */
  readonly reach: readonly [first: number, last: number];
  /** The literal text before the action on its line, such as `replicas:`. */
  readonly label: string;
}

const byEntry = memoize(({ reads, branches }: ChartReads) => ({
  reads: groupBy(reads, ({ entry }) => entry.name),
  branches: groupBy(branches, ({ entry }) => entry.name),
}));

/** One template, and the lines of the render that come from it. */
export class RenderedTemplate {
  readonly #values: ChartValues;
  readonly #output: readonly string[];
  #alignments: ReadonlyMap<number, Alignment> | undefined;
  #printed: readonly Printed[] | undefined;

  /** `name` is as `# Source:` gives it. `documents` hold indexes into `output`, which is the whole render. */
  constructor(
    readonly file: ChartFile,
    readonly name: string,
    readonly documents: readonly (readonly number[])[],
    output: readonly string[],
    values: ChartValues,
  ) {
    this.#output = output;
    this.#values = values;
  }

  alignmentOf(outputLine: number): Alignment | undefined {
    if (!this.#alignments) {
      const [template, skipped] = [this.file.text.split(/\r?\n/), this.#skippedLines()];
      // Helm sorts the documents by kind, and a loop may make many, so each is aligned by itself.
      const entries = this.documents.flatMap((lines) =>
        align(
          template,
          lines.map((line) => this.#output[line] ?? ''),
          skipped,
        ).map((each, index) => [lines[index] ?? 0, each] as const),
      );
      this.#alignments = new Map(entries);
    }
    return this.#alignments.get(outputLine);
  }

  /** The one value that makes the field at `path`, which is on `outputLine`, or else those that make parts of it. */
  ingredientsOf(object: JsonObject, path: FieldPath, outputLine: number): Ingredient[] {
    const alignment = this.#candidates.length > 0 ? this.alignmentOf(outputLine) : undefined;
    if (!alignment || alignment.match === 'literal') return [];
    const [rendered, text] = [valueAt(object, path), this.#output[outputLine] ?? ''];
    const found = this.#candidates.flatMap((printed) => {
      const { key, value, read } = printed;
      const distance = distanceOf(printed, alignment);
      const inner = isCollection(value) && Object.keys(value).length > 0 ? pathWithin(value, object, path) : undefined;
      if (inner)
        return {
          key: [...key, ...inner],
          value: valueAt(value, inner),
          read,
          form: 'copy' as const,
          depth: inner.length,
          distance,
        };
      const form = distance <= 0 ? formOf(printed, rendered, text, distance < 0) : undefined;
      return form ? { key, value, read, form, depth: 0, distance } : [];
    });
    const affinity = ({ key }: Ingredient): number => this.#affinity(key, object, path);
    const ranked = found.sort(
      (a, b) =>
        a.distance - b.distance ||
        Number(a.value === undefined) - Number(b.value === undefined) ||
        affinity(b) - affinity(a),
    );
    const [nearest] = ranked;
    const whole = ranked.find(({ form, distance }) => form !== 'part' && (distance <= 0 || nearest?.form !== 'part'));
    if (whole) return [whole];
    // Of the items of a list that one action prints in turn, only one is in this field.
    const parts = firstOfEach(
      ranked.filter(({ distance }) => distance === nearest?.distance),
      ({ read }) => read,
    );
    return firstOfEach(parts, ({ key }) => JSON.stringify(key));
  }

  /** The keys that the template's line names, whatever became of their values. */
  keysOn(outputLine: number): FieldPath[] {
    const alignment = this.alignmentOf(outputLine);
    const here = this.#candidates.filter(
      (printed) =>
        alignment && distanceOf(printed, alignment) < 0 && (printed.read.includes.length === 0 || printed.value),
    );
    const single = [...groupBy(here, ({ read }) => read).values()].filter(({ length }) => length === 1).flat();
    return firstOfEach(
      single.map(({ key }) => key),
      (key) => JSON.stringify(key),
    );
  }

  /** The actions that print the value at `key`, or a part of it. */
  printersOf(key: FieldPath): Site[] {
    const overlapping = this.#candidates.filter((each) => startsWith(key, each.key) || startsWith(each.key, key));
    const outermost = overlapping.map(({ read }) => read.includes[0] ?? read.action);
    return firstOfEach(outermost, ({ start }) => start);
  }

  get #candidates(): readonly Printed[] {
    const values = this.#values;
    return (this.#printed ??= (byEntry(readsOf(values.chart)).reads.get(this.name) ?? [])
      .filter(({ use, guards, path }) => use === 'printed' && path.length > 0 && values.mayRun(guards))
      .flatMap((read) => {
        const [first, last] = this.#linesOf(read.includes[0] ?? read.action);
        const loop = read.guards.find(({ keyword, action }) => keyword === 'range' && action.file === this.file);
        const reach = loop ? this.#linesOf(loop.branch) : ([first, last] as const);
        const label = labelOf([read.action, ...read.includes.toReversed()]);
        return values.expand(read.path).map((each) => ({ ...each, read, first, last, reach, label }));
      }));
  }

  #linesOf(span: Pick<Site, 'start' | 'end'>): readonly [number, number] {
    const { start, end } = linesOf(this.file).rangeOf(span);
    return [start.line, end.line];
  }

  #skippedLines(): Set<number> {
    const branches = byEntry(readsOf(this.#values.chart)).branches.get(this.name) ?? [];
    const own = branches.filter(
      ({ includes, guards }) => includes.length === 0 && guards.at(-1)?.action.file === this.file,
    );
    const skipped = new Set<number>();
    for (const [branch, runs] of groupBy(own, ({ guards }) => guards.at(-1)?.branch)) {
      if (!branch || runs.some(({ guards }) => this.#values.mayRun(guards))) continue;
      const [first, last] = this.#linesOf(branch);
      for (let line = first + 1; line < last; line++) skipped.add(line);
    }
    return skipped;
  }

  /** Tells equal values apart: by what their neighbours have in common with the field's, and then by their paths. */
  #affinity(key: FieldPath, object: JsonObject, path: FieldPath): number {
    const around = new Set(textsIn(valueAt(object, path.slice(0, -1))));
    const item = key.findLastIndex((step) => typeof step === 'number');
    const neighbours = item < 0 ? [] : textsIn(valueAt(this.#values.values, key.slice(0, item + 1)));
    const shared = neighbours.filter((text) => around.has(text)).length / Math.max(1, neighbours.length);
    return 100 * shared + key.filter((step) => path.includes(step)).length;
  }
}

/** In lines. It is -1 on the line that surely made the output, and 0 wherever else that may have been. */
function distanceOf({ first, last, reach }: Printed, { line, match, above, below }: Alignment): number {
  if (match && first <= line && line <= last) return -1;
  return Math.max(0, reach[0] - below, above - reach[1]);
}

/** The innermost action that has literal text before it gives the label, unless its output starts a new line. */
function labelOf(sites: readonly Site[]): string {
  for (const site of sites) {
    if (textOf(site).includes('indent')) break;
    const { text } = site.file;
    const [before = ''] = text.slice(text.lastIndexOf('\n', site.start) + 1, site.start).split('{{');
    const label = before.replace(/^[\s-]*/, '').trimEnd();
    if (label) return label;
  }
  return '';
}

function formOf(
  { value, label }: Printed,
  rendered: Json | undefined,
  line: string,
  isOnLine: boolean,
): Ingredient['form'] | undefined {
  if (isCollection(value)) return undefined;
  const text = textOfScalar(value);
  if (text.includes('\n') && text.split('\n').some((each) => each.trim() === line.trim())) return 'text';
  if (isCollection(rendered) || !line.includes(label)) return undefined;
  const isSure = isOnLine || label !== '';
  if (isPrintedAs(value, rendered)) return isSure || (text !== '' && !text.includes('{{')) ? 'scalar' : undefined;
  return text !== '' && (isSure || line.trimStart().startsWith('-')) && textOfScalar(rendered).includes(text)
    ? 'part'
    : undefined;
}
