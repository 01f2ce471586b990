// One render of a chart, as what the set holds.
import { code, type JsonObject, list, memoize, named, valueAt } from '../../../base';
import {
  type Chart,
  type ChartFile,
  coalesced,
  enabledSubcharts,
  merged,
  type Subchart,
  valuesIn,
} from '../../../chart';
import type { Cluster } from '../../../cluster';
import type { Manifest, Release } from '../../../kube';
import { type Problem, Source } from '../../../manifest';
import { type Content, sourcesOf } from '../../content';
import { fromProblem, type Location, startOf } from '../../findings/diagnostic';
import { child } from '../../io/paths';
import { Pending } from '../../io/pending';
import type { Programs } from '../../io/programs';
import { textOf, type View } from '../../io/view';
import { unplayedDependency, unplayedSchema, unplayedTemplate } from '../../not-simulated';
import { notRendered, pastLimit, rendererFailed } from '../../render/failure';
import { helmRedactor } from '../../render/redaction';
import { UNPACKED_SIZE_MAX } from '../archive';
import type { GroupVersionKind, ReleaseOptions, Transcript } from './api';
import { type Attempted, needsMissing, startAttempts } from './attempts';
import { ChartValues } from '../trace/chart-values';
import { definitionFilesOf, kindsDefinedIn, namesOf } from '../files';
import { refusalOf } from '../trace/refusal';
import { remoteSchemasIn } from './remote-schemas';
import type { ChartSources } from './staging';
import type { HelmTemplate } from './template';
import { HelmTrace } from '../trace/trace';

export interface RenderRequest {
  /** The id of the rendered text, by which origins name it. */
  readonly id: string;
  readonly sources: ChartSources;
  readonly release: ReleaseOptions;
  readonly kubernetes: Release;
  /** What the chart sees. One that does not ask needs none. */
  readonly cluster: Cluster | undefined;
  readonly overrides?: JsonObject;
  /** For a scenario's `helm` line: flags for Helm, such as `--set`, and the values that they and all else come to. */
  readonly commandLine?: {
    readonly flags: readonly string[];
    readonly values: JsonObject;
    readonly skipsCrds: boolean;
  };
  /** Set if the chart is only rendered, and is shown no object of the cluster. */
  readonly template?: HelmTemplate;
  readonly assumedKinds?: readonly GroupVersionKind[];
  /** An earlier render, whose unchanged documents are not parsed again. */
  readonly previous?: Source;
}

export interface Render {
  readonly content: Content;
  readonly text?: Source;
  /** Those in `crds/`, which Helm installs even if the render then fails. */
  readonly definitions: readonly Manifest[];
  readonly transcripts: readonly Transcript[];
}

/** What a chart's files and values tell before Helm runs. */
interface Prepared {
  readonly given: readonly Source[];
  readonly values: JsonObject;
  /** The dependencies that are switched on and not at hand. */
  readonly missing: readonly Subchart[];
  readonly definitions: readonly Source[];
  readonly remoteSchemas: readonly string[];
}

const OVERSIZED = `Its packed subcharts unpack to more than Drydock's limit of ${UNPACKED_SIZE_MAX / 1024 / 1024} MB.`;

export function startChart(programs: Programs, request: RenderRequest): Pending<Render> {
  const { sources, release, kubernetes, cluster, overrides, commandLine, template, assumedKinds = [] } = request;
  const { view, chart } = sources;
  if (chart.isOversized) {
    const content = pastLimit(OVERSIZED, startOf(child(sources.folder, 'Chart.yaml')));
    return Pending.of({ content, definitions: [], transcripts: [] });
  }
  const given = sourcesOf(view, sources.values);
  const values = coalesced(chart, commandLine?.values ?? [...given.map(valuesIn), overrides ?? {}].reduce(merged));
  const subcharts = enabledSubcharts(chart, values);
  const missing = subcharts.filter(({ dependency }) => !dependency.chart);
  const charts = [chart, ...subcharts.flatMap(({ dependency }) => dependency.chart ?? [])];
  const definitionFiles = template?.skipsCrds ? [] : charts.flatMap(definitionFilesOf);
  const definitions = definitionFiles.flatMap((file) => sourceOf(view, file) ?? []);
  const remoteSchemas = remoteSchemasIn(chart);
  const task = {
    ...{ sources, release, kubernetes, cluster, overrides },
    missing: missing.map(({ dependency }) => dependency.key),
    redactorFor: (lookedUp: readonly string[]) =>
      helmRedactor(
        view,
        { files: [...new Set([...sources.files, ...sources.values])] },
        commandLine?.values ?? overrides,
        lookedUp,
      ),
    flags: commandLine?.flags ?? template?.flags ?? [],
    isTemplate: !!template,
  };
  const started = startAttempts(programs, task, {
    // Helm installs `crds/` before it asks what the cluster serves.
    kinds: [
      ...assumedKinds,
      ...(cluster && !release.isUpgrade && !commandLine?.skipsCrds ? definitions.flatMap(kindsDefinedIn) : []),
    ],
    unknownObjectsExist: false,
    asksCluster: cluster !== undefined && !template,
    skipsSchemas: remoteSchemas.length > 0,
    takesOwnership: false,
    leftOut: [],
  });
  return started.map((attempted) =>
    renderOf(request, { given, values, missing, definitions, remoteSchemas }, attempted),
  );
}

function renderOf(request: RenderRequest, prepared: Prepared, attempted: Attempted): Render {
  const { given, values, missing, definitions, remoteSchemas } = prepared;
  const { output, attempt, transcripts } = attempted;
  const { sources } = request;
  const { view, chart } = sources;
  const root = child(sources.folder, 'Chart.yaml');
  const text = output.ending === 'succeeded' ? new Source(request.id, output.text, request.previous) : undefined;
  if (!text || (text.manifests.length === 0 && attempt.leftOut.length > 0))
    return {
      content: failureOf(request, attempted, missing),
      definitions: definitions.flatMap(definitionsIn),
      transcripts,
    };
  const trace = new HelmTrace(new ChartValues(chart, given, values), text);
  const diagnostics = [
    ...definitions.flatMap((source) =>
      problemsOf(source).map((each) => (view.entry(each.file) ? each : { ...each, ...startOf(root), fix: undefined })),
    ),
    ...problemsOf(text)
      .map((each) => ({ ...each, ...trace.locateRange(each.range), fix: undefined }))
      .filter((each) => each.rule !== 'duplicate-key' || isWrittenTwice(view, each)),
  ];
  const notSimulated = [
    ...(attempt.skipsSchemas && remoteSchemas.length === 0 ? [root] : remoteSchemas).map(unplayedSchema),
    ...missing.map((subchart) => unplayedDependency(subchart.dependency, locationOf(view, subchart) ?? startOf(root))),
    ...attempt.leftOut.map(unplayedTemplate),
  ];
  const content = {
    manifests: [...definitions.flatMap(definitionsIn), ...text.manifests],
    diagnostics,
    trace,
    notSimulated,
    chart: {
      missing: missing.map(({ dependency: { version, repository }, scope }) => ({
        scope,
        settings: { version, repository, values: valueAt(values, scope), global: values.global },
      })),
      leftOut: attempt.leftOut.flatMap((template) => namesOf(chart, template)),
      templateOf: (manifest: Manifest) => templateIn(text, manifest),
    },
  };
  return { content, text, definitions: definitions.flatMap(definitionsIn), transcripts };
}

function failureOf(
  { sources, kubernetes }: RenderRequest,
  { output, unknown, redact }: Attempted,
  missing: readonly Subchart[],
): Content {
  const root = startOf(child(sources.folder, 'Chart.yaml'));
  const keys = missing.map(({ dependency }) => dependency.key);
  if (output.ending !== 'failed' && output.ending !== 'succeeded') return rendererFailed(output, root);
  if (output.ending === 'succeeded' || needsMissing({ missing: keys }, output.stderr)) {
    const cause = `The templates need ${list(keys.map(code), 'or')}, which is not at hand. Run \`drydock fetch\`.`;
    return notRendered(cause, (missing[0] && locationOf(sources.view, missing[0])) ?? root);
  }
  const refusal = refusalOf(sources, output, redact, kubernetes);
  const [first] = refusal.diagnostics;
  if (unknown.length === 0 || !first) return refusal;
  const sought = list([...new Set(unknown.map(named))], 'and', 3);
  const advice = 'Check it against a snapshot, or name the set that makes it under `after` in `.drydockrc`.';
  return notRendered(`The chart looks up ${sought}, which Drydock does not know. ${advice} ${output.message}`, first);
}

function templateIn({ id, text, sections }: Source, { origin }: Manifest): string | undefined {
  const end = origin.source === id ? sections[origin.document]?.end : undefined;
  const start = end === undefined ? -1 : text.lastIndexOf('\n# Source: ', end - 1);
  return start < 0 ? undefined : /^\n# Source: [^/]+\/(.+)/.exec(text.slice(start, end))?.[1];
}

function problemsOf(source: Source): Content['diagnostics'] {
  return source.problems
    .filter((each) => each.rule !== 'duplicate-key' || losesField(source, each))
    .map((each) => fromProblem(source, each));
}

/** If the template writes the key once, the other comes from the values, and is meant to win. */
function isWrittenTwice(view: View, { file, range }: Location): boolean {
  const lines = textOf(view, file).split('\n');
  const [key] = /^[\s-]*[\w.-]+:/.exec(lines[range.start.line] ?? '') ?? [];
  return (
    key !== undefined && lines.slice(range.start.line + 1).some((line) => line.startsWith(key.replaceAll('- ', '  ')))
  );
}

/** Charts often repeat a label or a whole field. That does no harm. */
function losesField(source: Source, { start, isLossy }: Problem): boolean {
  const path = source.fieldAt(source.lines.positionAt(start))?.origin.path ?? [];
  return !!isLossy && !/(?:labels|annotations|selector)$/i.test(String(path.at(-2)));
}

function sourceOf(view: View, file: ChartFile): Source | undefined {
  return file.path === undefined ? parsed(file) : view.source(file.path);
}

const parsed = memoize(({ name, text }: ChartFile) => new Source(`packed:${name}`, text));

const definitionsIn = memoize(({ manifests }: Source) =>
  manifests.map((manifest): Manifest => ({ ...manifest, isFromCrdsFolder: true })),
);

function locationOf(view: View, { parent, dependency: { index } }: Subchart): Location | undefined {
  const file = declaringFileOf(parent)?.path;
  const source = file === undefined ? undefined : view.source(file);
  const path = ['dependencies', index ?? 0, 'name'];
  return file === undefined ? undefined : source && { file, range: source.rangeOf({ document: 0, path }) };
}

function declaringFileOf({ files, metadata }: Chart): ChartFile | undefined {
  return files.find(({ name }) => name === (metadata.dependencies ? 'Chart.yaml' : 'requirements.yaml'));
}
