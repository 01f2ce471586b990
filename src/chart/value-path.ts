import { type FieldPath, formatPath, isJsonArray, isJsonObject } from '../base';
import { textAt } from '../kube';
import type { Chart } from './chart';

/** Stands for every key of a map, or every item of a list. */
export const ANY = Symbol('any key');

/** From the root of the top chart's values. A subchart's are under its name or alias. */
export type ValuePath = readonly (string | number | typeof ANY)[];

/** Whether they agree for as far as the shorter one goes. */
export function overlaps(a: ValuePath, b: ValuePath): boolean {
  return a.every((step, i) => i >= b.length || step === b[i] || step === ANY || b[i] === ANY);
}

/** Whether it is `outer`, or a key at any depth under that. */
export function isWithin(path: ValuePath, outer: ValuePath): boolean {
  return path.length >= outer.length && overlaps(path, outer);
}

export function isExact(path: ValuePath): path is FieldPath {
  return !path.includes(ANY);
}

export function formatValuePath(path: ValuePath): string {
  return formatPath(path.map((step) => (step === ANY ? '*' : step)));
}

/** Equal paths have equal keys. */
export function pathKey(path: ValuePath): string {
  return path.map((step) => (step === ANY ? '\u0001' : step)).join('\0');
}

/**
 * The path itself, then each other path whose value Helm copies to it or into it: the `global` of every chart above,
 * and what `import-values` takes from a subchart. Models processImportValues() in pkg/chart/v2/util/dependencies.go.
 */
export function originsOf(chart: Chart, path: ValuePath): ValuePath[] {
  const imported = importsOf(chart).flatMap(({ from, to }) =>
    overlaps(path, to) ? [[...from, ...path.slice(to.length)]] : [],
  );
  const inherited = [path, ...imported].flatMap(([first, ...rest]) => {
    const subchart = chart.dependencies.find(({ key }) => key === first)?.chart;
    if (!subchart || first === undefined) return [];
    const inner = originsOf(subchart, rest);
    const globals = inner.filter((each) => overlaps(each, ['global'])).map((each) => ['global', ...each.slice(1)]);
    return [...inner.slice(1).map((each): ValuePath => [first, ...each]), ...globals];
  });
  return [path, ...imported, ...inherited];
}

function importsOf({ metadata: { dependencies: listed }, dependencies }: Chart): { from: string[]; to: string[] }[] {
  const steps = (path: string): string[] => path.split('.').filter(Boolean);
  return dependencies.flatMap(({ key, index }) => {
    const entry = isJsonArray(listed) && index !== undefined ? listed[index] : undefined;
    const imports = isJsonObject(entry) ? entry['import-values'] : undefined;
    return (isJsonArray(imports) ? imports : []).map((each) =>
      typeof each === 'string'
        ? { from: [key, 'exports', ...steps(each)], to: [] }
        : { from: [key, ...steps(textAt(each, 'child'))], to: steps(textAt(each, 'parent')) },
    );
  });
}
