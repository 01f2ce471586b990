// Which sets a change can affect. It must never leave one out, so where only playing the set would tell, it says yes.
import { deepEqual, memoize, valueAt } from '../../base';
import type { Manifest } from '../../kube';
import type { ApplySet } from '../discovery/apply-set';
import { firstDocumentOf } from '../discovery/first-document';
import { treeOf } from '../discovery/kustomization';
import { manifestKey } from '../identity';
import { textOf, type View } from '../io/view';
import type { Project } from '../project';
import type { Renderer } from '../render/renderer';
import { MAY_LIMIT } from '../siblings/namespace-limits';
import { MAY_HOLD_POLICY } from '../siblings/workspace-policies';
import { lookAlike } from './outward';

/** The workspace as it is, or as its baseline commit has it. */
export interface Side {
  readonly project: Project;
  readonly renderer: Renderer;
  readonly view: View;
}

/** What only the present knows. */
export interface Edits {
  /** Whether the set is played onto the past side, and its files are as they were there. */
  readonly isUnchanged: (set: ApplySet) => boolean;
  /** Whether the change takes an object or a key out of a folder that the set may have relied on. */
  readonly removesAround: (set: ApplySet) => boolean;
}

/** A set that differs. It has no `earlier` version if it is new. */
interface Changed {
  readonly set: ApplySet;
  readonly earlier: ApplySet | undefined;
}

export class Reach {
  readonly #earlier: ReadonlyMap<string, ApplySet>;
  readonly #changed: readonly Changed[];
  readonly #changedIds: ReadonlySet<string>;
  readonly #reachesAll: boolean;
  /** The folders of charts and the files through which a changed set bears on others that have them too. */
  readonly #shared: ReadonlySet<string>;
  readonly #changesRules: boolean;
  readonly #changesOrdered: boolean;
  /** The ids of the entry points under which all is played. */
  readonly #entries: ReadonlySet<string | undefined>;
  #changesFleetOutline: boolean | undefined;

  constructor(
    private readonly now: Side,
    private readonly past: Side,
    private readonly edits: Edits,
  ) {
    const [sets, earlierSets] = [now.project.sets([]), past.project.sets([])];
    this.#earlier = new Map(earlierSets.map((set) => [set.id, set]));
    this.#changed = sets
      .map((set) => ({ set, earlier: this.#earlier.get(set.id) }))
      .filter(({ set, earlier }) => !earlier || !edits.isUnchanged(set) || !this.#isAsBefore(set, earlier));
    this.#changedIds = new Set(this.#changed.map(({ set }) => set.id));
    const ids = new Set(sets.map(({ id }) => id));
    this.#reachesAll =
      earlierSets.some(({ id }) => !ids.has(id)) ||
      [now, past].some(({ project }) => project.scan.configs.some((file) => !this.#hasSameText(file))) ||
      !this.#areWrittenAlike();
    this.#shared = new Set(this.#changed.flatMap((each) => this.#sharedBy(each)));
    this.#changesRules = this.#changed.some(
      ({ set, earlier }) => mayHoldRules(set, now) || mayHoldRules(earlier, past),
    );
    this.#changesOrdered = this.#changed.some(({ set }) => isOrdered(set));
    this.#entries = new Set([
      ...this.#changed.map(({ set }) => set.cluster?.entry.id),
      ...[now, past].flatMap(troubledEntriesOf),
    ]);
  }

  has(set: ApplySet): boolean {
    const earlier = this.#earlier.get(set.id);
    if (!earlier || this.#reachesAll || this.#changedIds.has(set.id)) return true;
    if ([set.folder, ...set.files].some((path) => this.#shared.has(path))) return true;
    if (restsOnOtherFiles(set, this.now, this.past) || restsOnOtherFiles(earlier, this.past, this.past)) return true;
    if (this.#changesOrdered && isOrdered(set)) return true;
    if (set.cluster) return this.#entries.has(set.cluster.entry.id) || this.#isFleetOutlineChanged();
    return this.#changesRules || this.edits.removesAround(set) || !this.#areNearestAlike(set, earlier);
  }

  #isAsBefore(set: ApplySet, earlier: ApplySet): boolean {
    const { settingFiles = [] } = set;
    return (
      this.now.renderer.hasSameInputs(set, this.past.renderer, earlier) &&
      set.cluster?.id === earlier.cluster?.id &&
      deepEqual(settingFiles, earlier.settingFiles ?? []) &&
      settingFiles.every((file) => this.#hasSameText(file))
    );
  }

  #hasSameText(file: string): boolean {
    return deepEqual(this.now.view.text(file), this.past.view.text(file));
  }

  /** Every set seeks what it lacks among all that is written. */
  #areWrittenAlike(): boolean {
    const [now, past] = [this.now.project.neighbours.placed(), this.past.project.neighbours.placed()];
    return lookAlike(now, past) && now.every(({ origin }, i) => origin.source === past[i]?.origin.source);
  }

  /** A chart's values are judged over all its sets, and a Component's targets over all its roots. */
  #sharedBy({ set, earlier }: Changed): string[] {
    if (set.type === 'helm') {
      const [values = [], before = []] = [set.values, earlier?.values];
      return [set.folder, earlier?.folder ?? set.folder, ...(deepEqual(values, before) ? [] : [...values, ...before])];
    }
    const files = set.type === 'kustomize' ? [...set.files, ...(earlier?.files ?? [])] : [];
    return files.filter((file) => this.#isComponent(file));
  }

  #isComponent(file: string): boolean {
    return (
      textOf(this.now.view, file).includes('Component') && firstDocumentOf(this.now.view, file).kind === 'Component'
    );
  }

  #areNearestAlike(set: ApplySet, earlier: ApplySet): boolean {
    const [charts, before] = [
      this.now.project.neighbours.chartsNear(set),
      this.past.project.neighbours.chartsNear(earlier),
    ];
    return (
      charts.length === before.length &&
      charts.every((chart, i) => chart.id === before[i]?.id && this.#rendersAlike(chart)(before[i]))
    );
  }

  readonly #rendersAlike = memoize((chart: ApplySet) =>
    memoize(
      (earlier: ApplySet): boolean =>
        this.now.renderer.hasSameInputs(chart, this.past.renderer, earlier) ||
        lookAlike(manifestsOf(chart, this.now), manifestsOf(earlier, this.past)),
    ),
  );

  /** What a cluster's references rest on in other clusters: their files, their objects' names, and what those patch. */
  #isFleetOutlineChanged(): boolean {
    const outlineOf = (set: ApplySet, side: Side): unknown => [
      set.files,
      manifestsOf(set, side).map((each) => [manifestKey(each), valueAt(each.body, ['spec', 'patches'])]),
    ];
    return (this.#changesFleetOutline ??= this.#changed.some(
      ({ set, earlier }) =>
        !!(set.cluster ?? earlier?.cluster) &&
        !(earlier && deepEqual(outlineOf(set, this.now), outlineOf(earlier, this.past))),
    ));
  }
}

function manifestsOf(set: ApplySet, { renderer }: Side): readonly Manifest[] {
  return renderer.contentOf(set).manifests ?? [];
}

/** Quotas, limit ranges and admission policies are presumed to hold for other sets. */
function mayHoldRules(set: ApplySet | undefined, { view }: Side): boolean {
  return !!set?.files.some((file) => [MAY_LIMIT, MAY_HOLD_POLICY].some((pattern) => pattern.test(textOf(view, file))));
}

function isOrdered({ declared, config }: ApplySet): boolean {
  return !!declared && config.sets.some(({ after }) => after.length > 0);
}

/** What is said of a file that a kustomization lacks, or does not list, rests on scripts and notes that no set reads. */
function restsOnOtherFiles(set: ApplySet, { project, view }: Side, past: Side): boolean {
  const [root = ''] = set.files;
  const lacksFile = set.type === 'kustomize' && !set.deployer && treeOf(view, root).missing.length > 0;
  return lacksFile || project.unlisted.in(set, () => past.view).length > 0;
}

/** A deployer that has a fault or is not played may rest on files that no set reads. */
function troubledEntriesOf({ project }: Side): string[] {
  return project.fleet.clusters.flatMap(({ entry, expansions }) =>
    [...expansions.values()].some(
      ({ diagnostics = [], notSimulated = [] }) => diagnostics.length + notSimulated.length > 0,
    )
      ? entry.id
      : [],
  );
}
