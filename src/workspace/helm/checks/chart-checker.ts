// The checks of a chart that go beyond playing one of its sets: values that do nothing, templates that are off, and
// slips in a template's text.
import { findingsOf, simulate, type SimulationInput } from '../../../analysis';
import { deepEqual, ensure, groupBy, type JsonObject, valueAt } from '../../../base';
import {
  type Block,
  type Chart,
  chartsIn,
  coalesced,
  type IdleValues,
  idleValuesOf,
  togglesOf,
  valuesInAll,
} from '../../../chart';
import type { Manifest } from '../../../kube';
import { OBJECTS_MAX, type Source } from '../../../manifest';
import { givenValuesOf } from '../../content';
import type { ApplySet } from '../../discovery/apply-set';
import type { Diagnostic } from '../../findings/diagnostic';
import { standInMatcher, withStandInsFor } from '../../findings/placeholders';
import { applyPolicy } from '../../findings/policy';
import { child, isWithin } from '../../io/paths';
import type { View } from '../../io/view';
import type { Renderer } from '../../render/renderer';
import { resultOf, type SetResult } from '../../set-result';
import { restsOnUnrendered } from '../partial';
import { isBlankDefault, withoutBlankDefaults } from './blank-defaults';
import { idleValueDiagnostics } from './idle-values';
import { type TriedChart, type ChartFindings, trySwitchedOff } from './switched-off';
import { withoutRepeats, withWhatTextShows } from './template-text';

/** What the workspace knows. */
export interface ChartSurroundings {
  readonly view: View;
  readonly renderer: Renderer;
  readonly setsWith: (file: string) => readonly ApplySet[];
  /** Those of every chart are among them. */
  readonly renderedSets: () => readonly ApplySet[];
  /** The paths on the command line. */
  readonly targets: readonly string[];
  /** Whether the file is open, or differs from the set's baseline. */
  readonly isBeingEdited: (file: string, set: ApplySet) => boolean;
  readonly hasChanged: (file: string, set: ApplySet) => boolean;
  /** For a first install. */
  readonly inputFor: (set: ApplySet, manifests: readonly Manifest[]) => SimulationInput;
  readonly checkpoint: () => void;
}

export class ChartChecker {
  /** By the chart's folder, since all of its sets report the same. */
  readonly #switchedOff = new Map<string, ChartFindings>();
  readonly #defaults = new Map<string, readonly Diagnostic[]>();
  readonly #idle = new Map<string, IdleValues>();
  /** By values file. */
  readonly #isShared = new Map<string, boolean>();
  #byChart: ReadonlyMap<string, readonly ApplySet[]> | undefined;

  constructor(private readonly around: ChartSurroundings) {}

  /** Call this when any file has changed. */
  forget(): void {
    this.#switchedOff.clear();
    this.#defaults.clear();
    this.#idle.clear();
    this.#isShared.clear();
    this.#byChart = undefined;
  }

  /** The result, with what the set's chart adds. */
  complete(played: SetResult): SetResult {
    const { set } = played;
    if (set.type !== 'helm') return played;
    const { view, renderer, renderedSets } = this.around;
    const result = set.isBareDefaults
      ? withoutBlankDefaults(played, view, !!renderer.contentOf(set).awaitsValues)
      : played;
    this.#byChart ??= groupBy(
      renderedSets().filter(({ type }) => type === 'helm'),
      ({ folder }) => folder,
    );
    const siblings = this.#byChart.get(set.folder) ?? [];
    const idle = this.#idleValues(set, siblings);
    const off = ensure(this.#switchedOff, set.folder, () => this.#trySwitchedOff(set, siblings));
    const defaults = ensure(this.#defaults, set.folder, () => this.#tryDefaults(set, siblings));
    const unseen = withoutRepeats(off.diagnostics, result.diagnostics, idle);
    const added = applyPolicy([...idle, ...unseen, ...defaults], set.config.rules, (file) => view.source(file));
    return {
      ...result,
      diagnostics: [...result.diagnostics.map((each) => this.#onChangedTemplate(each, result)), ...added],
      notSimulated: [...result.notSimulated, ...off.notSimulated],
    };
  }

  #idleValues(set: ApplySet, siblings: readonly ApplySet[]): Diagnostic[] {
    const { view, renderer, setsWith } = this.around;
    const chart = renderer.chartOf(set);
    const environments = (): Source[][] => [set, ...siblings].map((each) => givenValuesOf(view, each));
    const idle = ensure(this.#idle, set.folder, () => idleValuesOf(chart, environments()));
    // A file that several charts are given may have keys for each.
    const chartsGiven = (file: string): Set<string> =>
      new Set(setsWith(file).flatMap(({ values, folder }) => (values?.includes(file) ? folder : [])));
    return idleValueDiagnostics(view, set, chart, idle, (file) =>
      ensure(this.#isShared, file, () => chartsGiven(file).size > 1),
    );
  }

  /** A value that is as it was did not change an immutable field. The template that now prints it there did. */
  #onChangedTemplate(diagnostic: Diagnostic, { set, locate }: SetResult): Diagnostic {
    const { renderer, hasChanged } = this.around;
    const { rule, file, finding, related } = diagnostic;
    const template = rule === 'immutable-field' && finding ? locate(finding.at) : undefined;
    if (!template || template.file === file || hasChanged(file, set)) return diagnostic;
    if (!templatePathsOf(renderer.chartOf(set)).some((each) => hasChanged(each, set))) return diagnostic;
    const others = related.filter((each) => each.file !== template.file || !deepEqual(each.range, template.range));
    return { ...diagnostic, ...template, related: others, fix: undefined };
  }

  #trySwitchedOff(set: ApplySet, siblings: readonly ApplySet[]): ChartFindings {
    const { renderer, checkpoint } = this.around;
    const wanted = this.#wantedFiles(set, renderer.chartOf(set));
    if (wanted.size === 0 || set.fetchedFrom) return { diagnostics: [], notSimulated: [] };
    const base = siblings.find((each) => renderer.contentOf(each).manifests) ?? set;
    const chart = renderer.chartOf(base);
    const sets = [base, ...siblings.filter((each) => each !== base)];
    const environments = sets.map((each) => this.#valuesOf(each, chart));
    const [values = {}] = environments;
    const rendered = environments.filter((_, i) => renderer.contentOf(sets[i] ?? base).manifests);
    const isWanted = ({ entry, file }: Block): boolean => wanted.has(entry.file.path) || wanted.has(file.path);
    // A chart that cannot be rendered as it is can still be read.
    const { manifests } = renderer.contentOf(base);
    const toggles = manifests && manifests.length <= OBJECTS_MAX ? togglesOf(chart, environments, isWanted) : [];
    const { diagnostics, notSimulated } = trySwitchedOff({ chart, values, play: this.#player(base) }, toggles);
    const failures = siblings.flatMap((each) => renderer.contentOf(each).diagnostics);
    const reading = { chart, environments, rendered, wanted, minor: renderer.versionOf(base).minor, checkpoint };
    return { diagnostics: withWhatTextShows(reading, failures, diagnostics), notSimulated };
  }

  /** No set shows a default that every environment overrides, so the defaults are tried alone while they are edited. */
  #tryDefaults(set: ApplySet, siblings: readonly ApplySet[]): Diagnostic[] {
    const { view, targets, isBeingEdited } = this.around;
    const file = child(set.folder, 'values.yaml');
    const isWanted = (): boolean => targets.includes(file) || isBeingEdited(file, set);
    if (!set.files.includes(file) || siblings.some(({ values }) => !values?.length) || !isWanted()) return [];
    const given = siblings.map((each) => valuesInAll(givenValuesOf(view, each)));
    const isOverridden = ({ range }: Diagnostic): boolean => {
      const path = view.source(file)?.fieldAt(range.start)?.origin.path ?? [];
      const list = path.findIndex((step) => typeof step === 'number');
      return given.every((values) => valueAt(values, list < 0 ? path : path.slice(0, list)) !== undefined);
    };
    const { content, diagnostics } = this.#player({ ...set, id: `${set.id}#defaults`, values: [] })({});
    return [...content.diagnostics, ...diagnostics]
      .filter((each) => each.file === file && each.severity !== 'information' && each.rule !== 'not-rendered')
      .filter((each) => isOverridden(each) && !isBlankDefault(view, each))
      .map((each) => ({
        ...each,
        severity: 'warning',
        message: `${each.message} Every environment overrides this default.`,
      }));
  }

  #wantedFiles(set: ApplySet, chart: Chart): Set<string | undefined> {
    const { renderedSets, targets, isBeingEdited } = this.around;
    const named = targets.filter((target) => isWithin(target, set.folder));
    const isOnlyChart = renderedSets().every(({ type, folder }) => type !== 'helm' || folder === set.folder);
    const isWhole = named.length === 0 ? isOnlyChart : named.includes(set.files[0] ?? '');
    const templates = templatePathsOf(chart);
    return new Set(
      templates.filter((file) => isWhole || named.some((each) => isWithin(file, each)) || isBeingEdited(file, set)),
    );
  }

  #valuesOf(set: ApplySet, chart: Chart): JsonObject {
    return coalesced(chart, valuesInAll(givenValuesOf(this.around.view, set)));
  }

  #player(set: ApplySet): TriedChart['play'] {
    const { view, renderer, inputFor, checkpoint } = this.around;
    return (variant) => {
      checkpoint();
      const content = renderer.contentOf(set, variant);
      if (!content.manifests || content.manifests.length > OBJECTS_MAX) return { content, diagnostics: [] };
      const filled = content.manifests.map(withStandInsFor(renderer.versionOf(set)));
      const input = inputFor(
        set,
        filled.map(({ manifest }) => manifest),
      );
      const simulation = simulate(input, { checkpoint });
      const restsOnStandIn = standInMatcher(filled);
      const findings = findingsOf(simulation).findings.filter(
        (each) => !restsOnStandIn(each) && !restsOnUnrendered(each, content),
      );
      return { content, diagnostics: resultOf(set, view, content.trace, [], { simulation, findings }).diagnostics };
    };
  }
}

function templatePathsOf(chart: Chart): string[] {
  return [...chartsIn(chart)].flatMap(({ templates }) => templates.flatMap(({ path }) => path ?? []));
}
