// Renders the charts of a scenario's `helm` lines.
import type { Place } from '../../../analysis';
import { code, isJsonObject, type JsonObject, own, withoutKeys } from '../../../base';
import { type Chart, merged, valuesIn } from '../../../chart';
import type { HelmMajor } from '../../../delivery';
import type { ChartRender, ChartRequest, Charts } from '../../../scenario';
import type { Trace } from '../../content';
import { borrowedBy, chartIn, filesOf } from '../../discovery/chart';
import type { Location } from '../../findings/diagnostic';
import { child, parentOf, resolve } from '../../io/paths';
import type { Programs } from '../../io/programs';
import type { View } from '../../io/view';
import { chartIndexOf } from '../dependencies';
import { ChartLoader } from '../load';
import { InstalledHelm } from '../release';
import { startChart } from './render';
import type { ChartSources } from './staging';

export class ScenarioCharts implements Charts {
  readonly #loader: ChartLoader;
  readonly #helm: InstalledHelm;
  /** By the source that origins name. */
  readonly #renders = new Map<string, { readonly id: string; readonly trace: Trace }>();
  /** Why a render timed out. A program that hangs would hold up every later line too. */
  #hang: string | undefined;

  /** Paths start from `folder`. */
  constructor(
    private readonly programs: Programs,
    private readonly view: View,
    private readonly folder: string,
  ) {
    this.#loader = new ChartLoader(view);
    this.#helm = new InstalledHelm(programs);
  }

  major(): HelmMajor {
    return this.#helm.majorIn(this.folder);
  }

  render(request: ChartRequest): ChartRender {
    const { name, line, release, cluster, values, flags, skipsCrds, isSpeltOut } = request;
    if (this.#hang !== undefined) return { manifests: [], defaults: {}, omissions: [], problem: this.#hang };
    const id = `${name}#${line}`;
    const sources = this.#sourcesOf(request);
    const defaults = request.defaults ?? valuesIn(sources.chart.defaults);
    const overrides = request.defaults ? merged(inPlaceOfDefaults(sources.chart, defaults), values) : values;
    const { content, definitions } = startChart(this.programs, {
      ...{ id, sources, release, cluster, kubernetes: cluster.release },
      overrides: isSpeltOut ? undefined : overrides,
      commandLine: { flags, values: overrides, skipsCrds },
    }).result();
    const { diagnostics, trace, chart, notSimulated = [], hasTimedOut } = content;
    const manifests = content.manifests?.map((manifest) => {
      if (manifest.isFromCrdsFolder) return manifest;
      const source = `${name}/${chart?.templateOf(manifest) ?? 'Chart.yaml'}#${line}`;
      this.#renders.set(source, { id, trace });
      return { ...manifest, origin: { ...manifest.origin, source } };
    });
    const problem = diagnostics.find(({ severity }) => !manifests || severity === 'error')?.message;
    if (hasTimedOut) this.#hang = problem;
    const omissions = notSimulated.map((each) => `The ${each.kind} ${code(each.name)} is not played. ${each.reason}`);
    return { manifests: manifests && problem === undefined ? manifests : definitions, defaults, problem, omissions };
  }

  /** The template that wrote a field of a render. */
  locate(place: Place): Location | undefined {
    const render = this.#renders.get(place.source);
    return render?.trace.locate({ ...place, source: render.id });
  }

  /** A dependency that is not in `charts/` may be a chart beside this one. */
  #sourcesOf(request: ChartRequest): ChartSources {
    const { view } = this;
    const folder = resolve(this.folder, request.folder);
    const root = child(folder, 'Chart.yaml');
    const values = request.valuesFiles.map((path) => resolve(this.folder, path));
    const beside = (view.list(parentOf(folder)) ?? []).map(({ name }) => child(parentOf(folder), name));
    const index = chartIndexOf(
      view,
      beside.filter((each) => chartIn(view, each)),
    );
    const { borrowed, files: lent } = borrowedBy(view, root, index);
    const files = [...new Set([...filesOf(view, root), ...values, ...lent])];
    return { view, folder, files, values, chart: this.#loader.load({ folder, files, borrowed }) };
  }
}

/** The values under which a chart has these defaults and not its own. A null removes a default. */
function inPlaceOfDefaults(chart: Chart, defaults: JsonObject): JsonObject {
  const without = (unwanted: JsonObject, kept: JsonObject): JsonObject => {
    const entries = Object.entries(unwanted).map(([key, value]) => {
      const other = own(kept, key);
      return [key, isJsonObject(value) && isJsonObject(other) ? without(value, other) : (other ?? null)] as const;
    });
    return { ...kept, ...Object.fromEntries(entries) };
  };
  // A null there would remove the subchart's own default too.
  const subcharts = chart.dependencies.map(({ key }) => key);
  return without(withoutKeys(valuesIn(chart.defaults), ...subcharts), defaults);
}
