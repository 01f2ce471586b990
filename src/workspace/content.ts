import type { Place } from '../analysis';
import type { FieldPath, Json, JsonObject } from '../base';
import type { Manifest, ManifestEdit, Origin } from '../kube';
import type { Field, Position, Source } from '../manifest';
import type { ApplySet } from './discovery/apply-set';
import { type Diagnostic, fromProblem, type Location, startOf } from './findings/diagnostic';
import type { View } from './io/view';
import type { NotSimulated } from './not-simulated';
import { viewOf } from './render/workdir';

/** A source map between the fields that are applied and the files in which the user wrote them. */
export interface Trace {
  readonly locate: (place: Place) => Location | undefined;
  readonly fieldAt: (file: string, position: Position) => Field | undefined;
  /** The source field whose edit changes exactly this field, if there is one. */
  readonly editable: (
    origin: Origin,
    action?: ManifestEdit['action'],
  ) => { readonly source: Source; readonly origin: Origin } | undefined;
  /** For a chart: moves a finding from the template to the value that causes it. */
  readonly blame?: (diagnostic: Diagnostic) => Diagnostic;
  /** For a chart: each rendered field that comes from a value. */
  readonly assignments?: () => readonly Assignment[];
}

export interface Assignment {
  /** From the root of the chart's values. */
  readonly key: FieldPath;
  readonly manifest: Manifest;
  readonly field: FieldPath;
  /** How many steps at the end of both paths are the same, because a map or a list was printed whole. */
  readonly shared: number;
}

/** Templates are named from the chart's folder, as in `charts/db/templates/pod.yaml`. */
export interface RenderedChart {
  /** The dependencies that are switched on and not at hand, with all that would decide what they deploy. */
  readonly missing: readonly { readonly scope: readonly string[]; readonly settings: Json }[];
  /** The templates that need one of those. */
  readonly leftOut: readonly string[];
  readonly templateOf: (manifest: Manifest) => string | undefined;
}

export interface Unbuilt {
  /** Each has all that would decide what it deploys: its address, its values, and what the kustomizations do to it. */
  readonly parts: readonly { readonly omission: NotSimulated; readonly settings: Json }[];
  /** Whether the field would have been written by a replacement that reads from such a part. */
  readonly wouldReplace: (object: JsonObject, path: FieldPath) => boolean;
}

/** Two renders of one set, such as its install and its upgrade, as one. */
export function joinedTrace(first: Trace, second: Trace | undefined): Trace {
  if (!second || second === first) return first;
  return {
    locate: (place) => first.locate(place) ?? second.locate(place),
    fieldAt: (file, position) => second.fieldAt(file, position) ?? first.fieldAt(file, position),
    editable: (origin, action) => first.editable(origin, action) ?? second.editable(origin, action),
    blame(diagnostic) {
      const owner =
        diagnostic.finding && second.locate(diagnostic.finding.at) && !first.locate(diagnostic.finding.at)
          ? second
          : first;
      return owner.blame?.(diagnostic) ?? diagnostic;
    },
    assignments: second.assignments ?? first.assignments,
  };
}

/** What a set holds. */
export interface Content {
  /** Missing if the set could not be rendered, which a diagnostic then says. */
  readonly manifests?: readonly Manifest[];
  readonly diagnostics: readonly Diagnostic[];
  readonly trace: Trace;
  /** What the render had to leave out. */
  readonly notSimulated?: readonly NotSimulated[];
  readonly chart?: RenderedChart;
  /** For a kustomization that was built without its remote parts. */
  readonly unbuilt?: Unbuilt;
  /** The chart refuses its own defaults, which says only that a user must give some values. */
  readonly awaitsValues?: boolean;
  /** The renderer timed out, so it is not run again for the same input. */
  readonly hasTimedOut?: boolean;
}

/** Whether it is a chart that was rendered without some of its dependencies or templates. */
export function isPartialChart({ chart }: Content): boolean {
  return !!chart && chart.missing.length + chart.leftOut.length > 0;
}

export const NO_TRACE: Trace = { locate: () => undefined, fieldAt: () => undefined, editable: () => undefined };

export function sourcesOf(view: View, files: Iterable<string>): Source[] {
  return [...files].flatMap((file) => view.source(file) ?? []);
}

export function plainContent(sources: readonly Source[]): Content {
  const byId = new Map(sources.map((source) => [source.id, source]));
  return {
    manifests: sources.flatMap(({ manifests }) => manifests),
    diagnostics: sources.flatMap((source) => source.problems.map((problem) => fromProblem(source, problem))),
    trace: {
      locate(place) {
        const source = byId.get(place.source);
        return source && { file: source.id, range: source.rangeOf(place) };
      },
      fieldAt: (file, position) => byId.get(file)?.fieldAt(position),
      editable(origin) {
        const source = byId.get(origin.source);
        return source && { source, origin };
      },
    },
  };
}

/** Where a finding goes that is about the set as a whole. */
export function anchorOf({ files, folder, deployer, removal }: ApplySet): Location {
  return removal?.at ?? deployer?.locate([]) ?? startOf(files[0] ?? folder);
}

/** The set, the one that sends its deployer, and so on. */
export function* lineageOf(set: ApplySet): Generator<ApplySet> {
  for (let each: ApplySet | undefined = set; each; each = each.deployer?.set) yield each;
}

/** The user's folder whose settings and history hold for the set. */
export function homeOf({
  folder,
  fetchedFrom,
  deployer,
}: Pick<ApplySet, 'folder' | 'fetchedFrom' | 'deployer'>): string {
  return fetchedFrom && deployer ? homeOf(deployer.set) : folder;
}

/** The values files that a chart is given, also those that its tool makes. */
export function givenValuesOf(view: View, { values = [], workdir }: ApplySet): Source[] {
  return sourcesOf(viewOf(view, workdir), values);
}
