import {
  type FieldPath,
  firstOfEach,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  startsWith,
} from '../../base';
import type { Span } from '../../manifest';
import { type Chart, type ChartFile, chartsIn } from '../chart';
import { originsOf, overlaps, pathKey, type ValuePath } from '../value-path';
import { inParseOrder, instancesOf, isLibrary, isPartial, templateOf } from './entries';
import { type ChartReads, Interpreter } from './interpreter';
import type { Part } from './output';
import type { Context, Entry, Read, Site } from './read';
import { UNKNOWN } from './value';

/** Under the chart's first file. Each environment loads a `Chart` of its own from the same files. */
const analyses = new WeakMap<ChartFile, { readonly inputs: readonly unknown[]; readonly found: ChartReads }>();

/**
 * Every read of a value in the chart, its subcharts and the helpers that they include, whatever the values are. Where
 * the analysis loses track of a value, that is a `whole` read of it. It is remembered for as long as the files stay.
 */
export function readsOf(chart: Chart): ChartReads {
  const charts = [...chartsIn(chart)];
  const files = charts.flatMap((each) => [...each.templates, ...each.files.filter(({ text }) => text.includes('{{'))]);
  const inputs = [
    ...files,
    ...charts.map((each) => JSON.stringify([each.metadata, each.dependencies.map((d) => [d.key, !d.chart])])),
  ];
  const known = files[0] && analyses.get(files[0]);
  if (known?.inputs.length === inputs.length && inputs.every((input, i) => input === known.inputs[i]))
    return known.found;
  const found = analyse(chart);
  if (files[0]) analyses.set(files[0], { inputs, found });
  return found;
}

/** False in a helper that nothing includes, and in a branch that is never taken. */
export function mayBeRendered({ entry, guards }: Context): boolean {
  return !isPartial(entry.file) && guards.every(({ condition }) => condition.type !== 'constant' || condition.holds);
}

export function renderedReadsOf(chart: Chart): Read[] {
  return readsOf(chart).reads.filter(mayBeRendered);
}

/** What each entry prints, but for partials. Few charts are asked, so the analysis is run again and does not keep this. */
export function outputsOf(chart: Chart): Map<Entry, readonly Part[]> {
  const outputs = new Map<Entry, readonly Part[]>();
  analyse(chart, outputs);
  return outputs;
}

function analyse(chart: Chart, outputs?: Map<Entry, readonly Part[]>): ChartReads {
  const instances = instancesOf(chart);
  const interpreter = new Interpreter(instances);
  const runs = instances
    .filter((each) => !isLibrary(each.chart))
    .flatMap(({ entries, root }) => entries.map((entry) => ({ entry, root, file: entry.file })))
    .sort((a, b) => inParseOrder(a.entry, b.entry));
  for (const { entry, root, file } of runs.filter((each) => !isPartial(each.file))) {
    const parts = interpreter.run(entry, { file, nodes: templateOf(file).nodes }, root);
    outputs?.set(entry, parts);
  }
  // A helper that nothing includes may be there for a parent chart, or for `tpl`.
  for (const { entry, file } of runs)
    for (const nodes of templateOf(file).definitions.values())
      if (!interpreter.hasRun(nodes)) interpreter.run(entry, { file, nodes }, UNKNOWN);
  return interpreter;
}

/** The reads of the templates that stand in these values, which `tpl` may run in any of the charts that see them. */
export function readsInValues(chart: Chart, values: readonly JsonObject[]): readonly Read[] {
  const found = values.flatMap((each) => [...templatesIn(each, [])]);
  const texts = firstOfEach(found, ({ path, text }) => `${pathKey(path)}\0${text}`);
  if (texts.length === 0) return [];
  const instances = instancesOf(chart);
  const interpreter = new Interpreter(instances);
  for (const { path, text } of texts) {
    const file = { name: 'values.yaml', path: undefined, text };
    for (const { scope, root } of instances)
      if (path[0] === 'global' || startsWith(path, scope))
        interpreter.run({ file, scope, name: file.name }, { file, nodes: templateOf(file).nodes }, root);
  }
  return interpreter.reads;
}

function* templatesIn(value: Json | undefined, path: FieldPath): Generator<{ path: FieldPath; text: string }> {
  if (typeof value === 'string' && value.includes('{{')) yield { path, text: value };
  if (isJsonObject(value) || isJsonArray(value))
    for (const [key, inner] of Object.entries(value)) yield* templatesIn(inner, [...path, key]);
}

/** Whether a read of `path` with this use depends on the key: it names it or one under it, or takes one above it whole. */
function reaches({ path, use }: Pick<Read, 'path' | 'use'>, key: ValuePath): boolean {
  return overlaps(path, key) && (path.length >= key.length || use === 'whole' || use === 'printed');
}

/** Where a key of the top chart's values is read, also as a subchart's `global` or through `import-values`. */
export function readsOfKey(chart: Chart, key: ValuePath): Read[] {
  const answers = new Map<string, boolean>();
  return readsOf(chart).reads.filter(({ path, use }) => {
    const id = `${use} ${pathKey(path)}`;
    if (!answers.has(id))
      answers.set(
        id,
        originsOf(chart, path).some((origin) => reaches({ path: origin, use }, key)),
      );
    return answers.get(id);
  });
}

/** The reads of the actions that touch this span of a file, with those in the helpers that these actions include. */
export function readsAt(chart: Chart, file: ChartFile, { start, end }: Span): Read[] {
  const touches = (site: Site): boolean => site.file === file && site.start <= end && start <= site.end;
  return readsOf(chart).reads.filter(({ action, includes }) => touches(action) || includes.some(touches));
}
