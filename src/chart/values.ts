// The values that a chart's templates see. Models pkg/chart/common/util/coalesce.go and pkg/chart/v2/util/dependencies.go.

import { isJsonObject, type JsonObject, memoize, own, setOwn, valueAt } from '../base';
import { objectAt } from '../kube';
import type { Source } from '../manifest';
import type { Chart, Dependency } from './chart';

/** A dependency that is switched on. `scope` is the path of its values. */
export interface Subchart {
  readonly parent: Chart;
  readonly dependency: Dependency;
  readonly scope: readonly string[];
}

export function valuesIn(file: Source | undefined): JsonObject {
  const documents = file?.sections.map(({ document }) => document.value) ?? [];
  return documents.filter(isJsonObject).reduce(merged, {});
}

/** Of files that are given with `--values`, the last wins. */
export function valuesInAll(files: readonly Source[]): JsonObject {
  return files.map(valuesIn).reduce(merged, {});
}

/** Maps are merged key by key. Anything else in `over`, a null too, takes the place of what `base` has. */
export function merged(base: JsonObject, over: JsonObject): JsonObject {
  const result = { ...base };
  for (const [key, value] of Object.entries(over)) {
    const under = own(base, key);
    setOwn(result, key, isJsonObject(value) && isJsonObject(under) ? merged(under, value) : value);
  }
  return result;
}

/** `given` over the defaults of the chart and its subcharts, each of which also gets its parent's `global`. */
export function coalesced(chart: Chart, given: JsonObject): JsonObject {
  const values = merged(valuesIn(chart.defaults), given);
  for (const { key, chart: subchart } of chart.dependencies) {
    if (!subchart) continue;
    const handed = merged(objectAt(values, key), { global: objectAt(values, 'global') });
    setOwn(values, key, coalesced(subchart, handed));
  }
  return values;
}

/** At every depth. `values` are the coalesced ones of `chart`. */
export function enabledSubcharts(chart: Chart, values: JsonObject, scope: readonly string[] = []): Subchart[] {
  return chart.dependencies
    .filter((dependency) => isEnabled(dependency, values, scope))
    .flatMap((dependency) => {
      const inner = [...scope, dependency.key];
      const nested = dependency.chart ? enabledSubcharts(dependency.chart, values, inner) : [];
      return [{ parent: chart, dependency, scope: inner }, ...nested];
    });
}

function isEnabled({ conditions, tags }: Dependency, values: JsonObject, scope: readonly string[]): boolean {
  const decided = conditions
    .map((path) => valueAt(values, [...scope, ...path]))
    .find((each) => typeof each === 'boolean');
  const switches = tags.map((tag) => valueAt(values, ['tags', tag]));
  return decided ?? (switches.includes(true) || !switches.includes(false));
}

/** Whether a comment in the chart's `values.yaml` offers a key of this name. */
export function isMentioned({ defaults }: Chart, key: string): boolean {
  return !!defaults && keysInComments(defaults).has(key);
}

const keysInComments = memoize(({ text }: Source) => new Set(text.match(/(?<=#[# \t-]*)[\w-]+(?=:)/g)));
