// Renders a tree's `helmCharts` as Kustomize would have Helm do it: see AsHelmArgs() in api/types/helmchartargs.go.
// `--enable-helm` stays off, since it downloads, writes into the user's folder, and hands Helm any text as a flag.
import { deepEqual, isJsonObject, valueAt } from '../../base';
import { type Origin, type Release, textAt, textsIn } from '../../kube';
import { printYaml } from '../../manifest';
import type { Content, Trace } from '../content';
import { firstDocumentOf } from '../discovery/first-document';
import { type ListedChart, outputOf } from '../discovery/helm-charts';
import { type KustomizeTree, locationIn } from '../discovery/kustomization';
import type { Diagnostic, Location } from '../findings/diagnostic';
import { ChartLoader } from '../helm/load';
import { startChart } from '../helm/render/render';
import { child, parentOf, resolve } from '../io/paths';
import type { Programs } from '../io/programs';
import type { View } from '../io/view';
import { renderFailed } from '../render/failure';
import { diagnosticInOwnFiles, fieldsOf, inOwnFiles, printedFile } from '../render/generated';
import { viewOf, type Workdir } from '../render/workdir';

/** Helm's own, for a render that is given none. */
const DEFAULT_NAME = 'release-name';

interface Inflated {
  readonly chart: ListedChart;
  /** Its manifests are the documents of the chart's output, in order. */
  readonly content: Content;
  /** It holds `valuesInline` as a file. */
  readonly workdir: Workdir;
}

/** The charts that are at hand, each as a file of resources beside its kustomization. */
export class Inflation {
  readonly view: View;
  readonly tree: KustomizeTree;
  /** That of the first chart which Helm refuses. */
  readonly failure: Content | undefined;
  readonly #byOutput: ReadonlyMap<string, Inflated>;

  constructor(programs: Programs, view: View, tree: KustomizeTree, kubernetes: Release) {
    const all = tree.charts
      .filter(({ files }) => files.length > 0)
      .flatMap((chart) => inflate(programs, view, tree, chart, kubernetes));
    const generated = all.map(({ chart, content: { manifests = [] } }) => ({
      path: outputOf(chart),
      text: manifests.map(({ body }) => printYaml(body)).join('---\n'),
      locate: () => nameFieldOf(view, chart),
    }));
    const outputs = generated.map(({ path }) => path);
    this.view = viewOf(view, outputs.length > 0 ? { generated } : undefined);
    this.tree = {
      ...tree,
      files: new Set([...tree.files, ...outputs]),
      resources: new Set([...tree.resources, ...outputs]),
    };
    this.failure = all.find(({ content }) => !content.manifests)?.content;
    this.#byOutput = new Map(all.map((each) => [outputOf(each.chart), each]));
  }

  /** The build, with what it says of a chart's output moved to the template or the value. */
  traced(built: Content): Content {
    if (this.#byOutput.size === 0) return built;
    const charts = [...this.#byOutput.values()].map(({ content }) => content);
    const moved = (each: Diagnostic): Diagnostic =>
      this.#byOutput.has(each.file) ? { ...each, ...this.#inTemplate(each), fix: undefined } : each;
    const trace: Trace = {
      locate: (place) => {
        const at = built.trace.locate(place);
        return at && this.#inTemplate(at);
      },
      fieldAt: (file, position) => built.trace.fieldAt(file, position),
      editable: (origin, action) => {
        const found = built.trace.editable(origin, action);
        return found && this.#byOutput.has(found.source.id) ? undefined : found;
      },
      blame: (each) => this.#blamed(each, each.finding && built.trace.locate(each.finding.at)),
    };
    return {
      ...built,
      trace,
      diagnostics: [...built.diagnostics, ...charts.flatMap(({ diagnostics }) => diagnostics)].map((each) => ({
        ...moved(each),
        related: each.related.map((other) => ({ ...other, ...this.#inTemplate(other) })),
      })),
      notSimulated: charts.flatMap(({ notSimulated = [] }) => notSimulated),
    };
  }

  #inTemplate(at: Location): Location {
    const [inflated, origin] = [this.#byOutput.get(at.file), this.#originOf(at)];
    if (!inflated) return { file: at.file, range: at.range };
    const traced = origin && inflated.content.trace.locate(origin);
    return traced ? inOwnFiles(inflated.workdir, traced) : nameFieldOf(this.view, inflated.chart);
  }

  #blamed(diagnostic: Diagnostic, inOutput: Location | undefined): Diagnostic {
    const { finding } = diagnostic;
    const [inflated, at] = inOutput ? [this.#byOutput.get(inOutput.file), this.#originOf(inOutput)] : [];
    const blamed = finding && at && inflated?.content.trace.blame?.({ ...diagnostic, finding: { ...finding, at } });
    return blamed ? { ...diagnosticInOwnFiles(this.view, inflated?.workdir, blamed), finding } : diagnostic;
  }

  /** The field of Helm's render that stands at this place of a chart's output. */
  #originOf({ file, range }: Location): Origin | undefined {
    const manifests = this.#byOutput.get(file)?.content.manifests;
    const field = manifests && this.view.source(file)?.fieldAt(range.start)?.origin;
    const origin = field && manifests[field.document]?.origin;
    return origin && { ...origin, path: [...origin.path, ...field.path] };
  }
}

function nameFieldOf(view: View, { file, path }: ListedChart): Location {
  return locationIn(view, { file, path: [...path, 'name'] });
}

/** There is none while a values file has not been fetched. */
function inflate(
  programs: Programs,
  base: View,
  tree: KustomizeTree,
  chart: ListedChart,
  kubernetes: Release,
): Inflated | [] {
  const { file, path, settings, folder, files, borrowed } = chart;
  const filesAt = (key: string): (string | undefined)[] =>
    textsIn(settings[key]).map((name) => {
      const url = tree.remotes.find(
        (each) => each.file === file && valueAt(firstDocumentOf(base, file), each.path) === name,
      );
      return url ? url.target : resolve(parentOf(file), name);
    });
  const inline = printedFile(base, `${outputOf(chart)}#valuesInline.yaml`, settings.valuesInline ?? {}, (field, part) =>
    fieldsOf(base, file)([...path, 'valuesInline', ...field], part),
  );
  const own = filesAt('valuesFile');
  const hasInline = isJsonObject(settings.valuesInline) && !deepEqual(settings.valuesInline, {});
  const merged = {
    merge: [inline.path, ...(own.length > 0 ? own : [child(folder, 'values.yaml')].filter((each) => base.entry(each)))],
    replace: [inline.path],
  }[textAt(settings, 'valuesMerge')] ?? [...own, inline.path];
  const values = [...(hasInline ? merged : own), ...filesAt('additionalValuesFiles')];
  if (!values.every((each) => each !== undefined)) return [];
  const workdir = { generated: [inline] };
  const name = textAt(settings, 'releaseName') || DEFAULT_NAME;
  if (name.startsWith('-')) {
    const at = locationIn(base, { file, path: [...path, 'releaseName'] });
    return { chart, workdir, content: renderFailed('The name of a release cannot start with `-`.', at) };
  }
  const view = viewOf(base, workdir);
  const namespace = textAt(settings, 'namespace') || textAt(firstDocumentOf(base, file), 'namespace') || 'default';
  const { content } = startChart(programs, {
    id: base.idOf(`render:${outputOf(chart)}`),
    sources: { view, chart: new ChartLoader(view).load({ folder, files, borrowed }), folder, files, values },
    release: { name, namespace, revision: 1, isUpgrade: false },
    kubernetes,
    cluster: undefined,
    template: {
      skipsCrds: settings.includeCRDs !== true,
      flags: [
        ...textsIn(settings.apiVersions).map((api) => `--api-versions=${api}`),
        ...textsIn(settings.kubeVersion).map((version) => `--kube-version=${version}`),
        ...(settings.skipTests === true ? ['--skip-tests'] : []),
        ...(settings.skipHooks === true ? ['--no-hooks'] : []),
      ],
    },
  }).result();
  const diagnostics = content.diagnostics.map((each) => diagnosticInOwnFiles(base, workdir, each));
  return { chart, workdir, content: { ...content, diagnostics } };
}
