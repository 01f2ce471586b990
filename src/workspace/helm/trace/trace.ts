import type { Place } from '../../../analysis';
import { ensure, type FieldPath, leavesOf, valueAt } from '../../../base';
import type { Manifest, ManifestEdit, Origin } from '../../../kube';
import type { Field, Position, Range, Source } from '../../../manifest';
import type { Assignment, Trace } from '../../content';
import { type Diagnostic, type Location, startOf } from '../../findings/diagnostic';
import { child } from '../../io/paths';
import { templateNamed } from '../files';
import { linesOf } from '../sites';
import { blamed, type TracedField } from './blame';
import type { ChartValues } from './chart-values';
import { type Ingredient, RenderedTemplate } from './rendered-template';

/** How many rendered fields are traced for the hovers of a values file. */
const FIELDS_MAX = 50_000;

/** Helm names each document's template in a comment. All else is worked out when it is first asked for. */
export class HelmTrace implements Trace {
  readonly #values: ChartValues;
  readonly #rendered: Source;
  readonly #lines: readonly string[];
  readonly #templates: readonly RenderedTemplate[];
  readonly #templateOfLine: (RenderedTemplate | undefined)[] = [];
  #assignments: readonly Assignment[] | undefined;

  constructor(values: ChartValues, rendered: Source) {
    this.#values = values;
    this.#rendered = rendered;
    this.#lines = rendered.text.split(/\r?\n/);
    const outputs = new Map<string, number[][]>();
    let current: number[] = [];
    for (const [index, line] of this.#lines.entries()) {
      if (line.startsWith('# Source: '))
        ensure(outputs, line.slice('# Source: '.length), () => []).push((current = []));
      current.push(index);
    }
    this.#templates = [...outputs].flatMap(([name, documents]) => {
      const file = templateNamed(values.chart, name);
      const template = file && new RenderedTemplate(file, name, documents, this.#lines, values);
      for (const line of documents.flat()) this.#templateOfLine[line] = template;
      return template ?? [];
    });
  }

  locate(place: Place): Location | undefined {
    return place.source === this.#rendered.id ? this.locateRange(this.#rendered.rangeOf(place)) : undefined;
  }

  /** A packed dependency has no template to open, so its lines lead to `Chart.yaml`. */
  locateRange({ start, end }: Range): Location {
    const template = this.#templateOfLine[start.line];
    const file = template?.file.path;
    const line = file === undefined ? undefined : template?.alignmentOf(start.line)?.line;
    if (!template || file === undefined || line === undefined)
      return startOf(child(this.#values.chart.folder ?? '', 'Chart.yaml'));
    const span = linesOf(template.file).spanOfLine(line);
    const [written, output] = [template.file.text.slice(span.start, span.end), this.#lines[start.line] ?? ''];
    const agreesUpTo = (length: number): boolean => written.startsWith(output.slice(0, length));
    const from = agreesUpTo(start.character) ? start.character : Math.max(0, written.search(/\S/));
    const to = agreesUpTo(end.character) ? end.character : written.trimEnd().length;
    return { file, range: { start: { line, character: from }, end: { line, character: Math.max(from, to) } } };
  }

  fieldAt(file: string, { line, character }: Position): Field | undefined {
    const template = this.#templates.find((each) => each.file.path === file);
    const output = template?.documents
      .flat()
      .find((index) => template.alignmentOf(index)?.line === line && /^\s*[^\s#]/.test(this.#lines[index] ?? ''));
    if (output === undefined) return undefined;
    const first = this.#lines[output]?.search(/\S/) ?? 0;
    const field = this.#rendered.fieldAt({ line: output, character: Math.max(first, character) });
    return field && { ...field, range: this.locateRange(field.range).range };
  }

  readonly blame = (diagnostic: Diagnostic): Diagnostic =>
    blamed(
      {
        values: this.#values,
        fieldOf: (place) => this.#fieldOf(place),
        isPrintedOnce: (each) => this.#isPrintedOnce(each),
      },
      diagnostic,
    );

  /** Only a value that is printed as it is written, and nowhere else. Removing one must not uncover a default. */
  editable(origin: Origin, action?: ManifestEdit['action']): ReturnType<Trace['editable']> {
    const field = this.#fieldOf(origin);
    const [ingredient] = field?.ingredients ?? [];
    const written = ingredient && this.#values.winner(ingredient.key);
    if (!field || !ingredient || !written || !this.#isPrintedOnce(ingredient)) return undefined;
    const { form, depth, key, value } = ingredient;
    const missing = origin.path.slice(field.path.length);
    const isSettable =
      form === 'copy' || (form === 'scalar' && missing.length === 0 && value === valueAt(field.object, field.path));
    const isRemovable = depth > 0 && this.#values.writings(key).length === 1;
    if (!(action === 'set' ? isSettable : isRemovable && (action === 'remove' || action === 'rename')))
      return undefined;
    const { source, document, path } = written;
    return { source, origin: { source: source.id, document, path: [...path, ...missing] } };
  }

  readonly assignments = (): readonly Assignment[] => {
    if (this.#assignments) return this.#assignments;
    const deployed = this.#rendered.manifests.filter(({ body }) => body.kind !== 'CustomResourceDefinition');
    const leaves = deployed.flatMap((manifest) => leavesOf(manifest.body).map(([field]) => ({ manifest, field })));
    return (this.#assignments = leaves
      .slice(0, FIELDS_MAX)
      .flatMap(({ manifest, field }) =>
        this.#ingredientsOf(manifest, field).map(({ key, depth }) => ({ key, manifest, field, shared: depth })),
      ));
  };

  #ingredientsOf({ body, origin }: Manifest, path: FieldPath): Ingredient[] {
    const line = this.#lineOf(origin, path);
    return this.#templateOfLine[line]?.ingredientsOf(body, path, line) ?? [];
  }

  #lineOf({ document, path: top }: Origin, path: FieldPath): number {
    return this.#rendered.rangeOf({ document, path: [...top, ...path], part: 'key' }).start.line;
  }

  #fieldOf({ source, document, path: wanted }: Origin): TracedField | undefined {
    const manifests = source === this.#rendered.id ? this.#rendered.sections[document]?.manifests : undefined;
    const manifest = manifests?.find(({ origin }) => origin.path.every((step, index) => step === wanted[index]));
    if (!manifest) return undefined;
    const { body: object, origin } = manifest;
    let path = wanted.slice(origin.path.length);
    while (valueAt(object, path) === undefined) path = path.slice(0, -1);
    const line = this.#lineOf(origin, path);
    const keys = this.#templateOfLine[line]?.keysOn(line) ?? [];
    return { object, path, keys, ingredients: this.#ingredientsOf(manifest, path), text: this.#lines[line] ?? '' };
  }

  #isPrintedOnce({ key }: Ingredient): boolean {
    return this.#templates.flatMap((template) => template.printersOf(key)).length === 1;
  }
}
