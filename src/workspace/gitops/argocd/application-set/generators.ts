// From a generator to its sets of parameters. Models Transform() in applicationset/generators of argoproj/argo-cd.
import {
  code,
  type FieldPath,
  isJsonArray,
  isJsonObject,
  type JsonObject,
  leavesOf,
  own,
  withoutKeys,
} from '../../../../base';
import { merged } from '../../../../chart';
import { labelsAt, type LabelSelector, listAt, matches, objectAt, textAt, textsAt } from '../../../../kube';
import { parsedYaml } from './functions';
import { checkCount, countParameterSets, flattened, type Generation, type Generator } from './generator';
import { gitParameters } from './git';
import type { ParameterSet } from './templater';

const GENERATORS = new Map([
  ['list', listParameters],
  ['git', gitParameters],
  ['matrix', matrixParameters],
]);

/** The kind of an item of `generators`, such as `git`. */
export function kindOf(item: JsonObject): string {
  return Object.keys(item).find((key) => key !== 'selector' && item[key] !== null) ?? '';
}

/** `field` is an item of some `generators`. */
export function parametersFrom(field: FieldPath, generation: Generation, outer?: ParameterSet): ParameterSet[] {
  const { templater } = generation;
  const written = objectAt(templater.owner.body, ...field);
  const kind = kindOf(written);
  const generate = GENERATORS.get(kind);
  if (!generate) throw templater.omission(`Its ${code(kind)} generator is not run.`, [...field, kind]);
  const settings = objectAt(written, kind);
  // These are filled in later, once the generator's own parameters are known.
  const fillable = withoutKeys(settings, 'values', 'template', 'generators');
  const filled = outer && templater.filled(fillable, outer, (path) => [...field, kind, ...path]);
  const all = generate({ settings: { ...settings, ...filled }, field: [...field, kind], outer }, generation);
  countParameterSets(all.length, [...field, kind], generation);
  if (!isJsonObject(written.selector)) return all;
  const selector = selectorIn(written.selector);
  return all.filter(({ values }) => matches(selector, flattened(values)));
}

function selectorIn(written: JsonObject): LabelSelector {
  return {
    matchLabels: labelsAt(written, 'matchLabels'),
    matchExpressions: listAt(written, 'matchExpressions').map((term) => ({
      key: textAt(term, 'key'),
      operator: textAt(term, 'operator'),
      values: textsAt(term, 'values'),
    })),
  };
}

function listParameters({ settings, field }: Generator, generation: Generation): ParameterSet[] {
  const { templater } = generation;
  const { owner, usesGo } = templater;
  const elements = listAt(settings, 'elements').map((written, index): ParameterSet => {
    const at = [...field, 'elements', index];
    if (!isJsonObject(written)) throw templater.refusal('an element must be a map', owner.locate(at));
    const [path] = (usesGo ? undefined : leavesOf(written).find(isNoParameter)) ?? [];
    if (path)
      throw templater.refusal(
        'without `goTemplate`, each value of an element must be a string',
        owner.locate([...at, ...path]),
      );
    const origins = [
      { written, locate: (inner, part) => owner.locate([...at, ...inner], part) },
    ] satisfies ParameterSet['origins'];
    return { values: usesGo ? written : flattened(written), origins };
  });
  const yaml = textAt(settings, 'elementsYaml');
  const [more, locate] = [yaml === '' ? null : parsedYaml(yaml), () => owner.locate([...field, 'elementsYaml'])];
  if (more === null) return elements;
  if (!isJsonArray(more) || !more.every(isJsonObject))
    throw templater.refusal('`elementsYaml` must be a list of maps', locate());
  return [...elements, ...more.map((written) => ({ values: written, origins: [{ written, locate }] }))];
}

/** Only `values` may be a map. */
function isNoParameter([path, value]: ReturnType<typeof leavesOf>[number]): boolean {
  return typeof value !== 'string' || path.length !== (path[0] === 'values' ? 2 : 1);
}

function matrixParameters({ settings, field, outer }: Generator, generation: Generation): ParameterSet[] {
  const { templater } = generation;
  if (listAt(settings, 'generators').length !== 2)
    throw templater.refusal('a matrix takes exactly two generators', templater.owner.locate(field, 'key'));
  if (field.filter((step) => step === 'matrix').length > 2)
    throw templater.refusal('a matrix can be nested only once', templater.owner.locate(field, 'key'));
  const combined: ParameterSet[] = [];
  for (const first of parametersFrom([...field, 'generators', 0], generation, outer)) {
    const known = outer ? combination(outer, first, field, generation) : first;
    const seconds = parametersFrom([...field, 'generators', 1], generation, known);
    checkCount(combined.length + seconds.length, field, generation);
    combined.push(...seconds.map((second) => combination(first, second, field, generation)));
  }
  return combined;
}

/** With `goTemplate` the first wins. Without it, the two must agree. */
function combination(
  first: ParameterSet,
  second: ParameterSet,
  field: FieldPath,
  { templater }: Generation,
): ParameterSet {
  const both = { values: merged(second.values, first.values), origins: [...first.origins, ...second.origins] };
  const differs = (key: string): boolean => ![undefined, first.values[key]].includes(own(second.values, key));
  const key = templater.usesGo ? undefined : Object.keys(first.values).find(differs);
  if (key === undefined) return both;
  const hint = key.startsWith('path') ? '. Give one of them a `pathParamPrefix`' : '';
  const cause = `both generators of the matrix set ${code(key)}, to different values${hint}`;
  throw templater.refusal(cause, templater.owner.locate(field, 'key'), both);
}
