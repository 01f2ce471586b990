import type { JsonObject } from '../base';
import type { Source } from '../manifest';

/** It stays the same object for as long as its text does, so what is worked out from it can be remembered. */
export interface ChartFile {
  /** From the chart's folder: `templates/web.yaml`. */
  readonly name: string;
  /** Where the user can open it. A file in an archive has none. */
  readonly path: string | undefined;
  /** The path of the outermost archive that holds it. */
  readonly archive?: string;
  readonly text: string;
}

/** A chart as Helm loads it, with its subcharts. Models pkg/chart/v2/loader/load.go. */
export interface Chart {
  readonly name: string;
  readonly version: string;
  /** `Chart.yaml`. */
  readonly metadata: JsonObject;
  /** A packed chart has none. */
  readonly folder: string | undefined;
  /** `values.yaml`. Its id is its path, unless the chart is packed. */
  readonly defaults: Source | undefined;
  /** All under `templates/`, also partials and notes. */
  readonly templates: readonly ChartFile[];
  /** The rest, without its subcharts: definitions, the schema, and what `.Files` reads. */
  readonly files: readonly ChartFile[];
  readonly dependencies: readonly Dependency[];
  /** Its packed subcharts unpack to too much, so some are missing here. */
  readonly isOversized?: boolean;
}

/** An entry of `dependencies`, or a chart in `charts/` that none lists. */
export interface Dependency {
  readonly name: string;
  /** Its alias, or else its name: the key of its values, and its folder in a render's `# Source:` lines. */
  readonly key: string;
  /** A range. */
  readonly version: string;
  readonly repository: string;
  /** Paths of values. The first that holds a boolean decides. */
  readonly conditions: readonly (readonly string[])[];
  readonly tags: readonly string[];
  /** Its place among the `dependencies`. */
  readonly index: number | undefined;
  /** Missing if it would have to be downloaded. */
  readonly chart: Chart | undefined;
  /** The chart is not in `charts/`, but elsewhere in the repository. */
  readonly isBorrowed: boolean;
}

/** The chart and each subchart, switched on or not. */
export function* chartsIn(chart: Chart): Generator<Chart> {
  yield chart;
  for (const dependency of chart.dependencies) if (dependency.chart) yield* chartsIn(dependency.chart);
}

/** The chart, and its own subcharts at every depth. */
export function ownChartsIn(chart: Chart): Chart[] {
  return [chart, ...ownSubcharts(chart).flatMap((each) => ownChartsIn(each.chart))];
}

/** The subcharts that are kept in the chart's folder and come from no repository, and so are the user's to mend. */
export function ownSubcharts({ dependencies }: Chart): (Dependency & { readonly chart: Chart })[] {
  return dependencies.flatMap(({ chart, ...rest }) =>
    chart?.folder !== undefined && !rest.isBorrowed && /^(?:$|file:)/.test(rest.repository) ? { ...rest, chart } : [],
  );
}
