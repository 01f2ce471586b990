import type { Baseline, Place } from '../../analysis';
import { Cancelled, ensure, groupBy, memoize, unlessEmpty } from '../../base';
import { POLICY } from '../../cluster';
import { type Manifest, textAt, writtenNameOf } from '../../kube';
import type { Config } from '../config/config';
import { type Content, NO_TRACE } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import type { Location } from '../findings/diagnostic';
import { filesDeployedTo, type TargetCluster } from '../gitops/cluster';
import type { View } from '../io/view';
import type { Project } from '../project';
import type { Renderer } from '../render/renderer';
import { ClusterView, type History } from './cluster-view';
import { DeclaredOrder } from './declared-order';
import { DeployOrder } from './deploy-order';
import { Group, memberOf, type SetReader } from './group';
import { NamespaceLimits } from './namespace-limits';
import { isCreatedIn } from './namespaces';
import { locateSent, senderAt, sentBy } from './sent-set';
import { ServedKinds } from './served-kinds';
import type { Surroundings, Viewer } from './surroundings';
import { WorkspacePolicies } from './workspace-policies';
import { WorkspaceRemovals } from './workspace-removals';

const UNKNOWN: Content = { diagnostics: [], trace: NO_TRACE };

export interface SiblingsOptions {
  readonly view: View;
  readonly renderer: Renderer;
  readonly history: History;
  readonly exact: boolean;
  /** The releases of a chart that a cluster installs more often than this are not rendered for the sake of other sets. */
  readonly releasesSeenMax: number;
  readonly checkpoint: () => void;
}

/** What each set sees of the others that go to its cluster, in one version of the files. */
export class Siblings {
  readonly #limits: NamespaceLimits;
  readonly #policies: WorkspacePolicies;
  readonly #removals: WorkspaceRemovals;
  readonly #kinds: ServedKinds;
  readonly #order: DeployOrder;
  /** By id, the sets whose objects another one may have been shown. */
  readonly #met = new Map<string, ApplySet>();
  /** The ids of the charts that were rendered to find the fleet, when their cluster was not yet known. */
  readonly #renderedBlind = new Set<string>();
  readonly #located = new Map<string, Location>();
  #clusters: ReadonlyMap<string, TargetCluster> | undefined;
  #byEntry: ReadonlyMap<ApplySet, readonly TargetCluster[]> | undefined;
  #written: readonly Manifest[] | undefined;

  constructor(
    private readonly project: Project,
    private readonly options: SiblingsOptions,
  ) {
    const { view, renderer } = options;
    this.#limits = new NamespaceLimits(project, view, this.#reader);
    this.#policies = new WorkspacePolicies(project, view, this.#reader);
    this.#removals = new WorkspaceRemovals(project.neighbours, options.history, this.#reader);
    this.#kinds = new ServedKinds(view, (set) => renderer.chartOf(set), this.#contentOf);
    this.#order = new DeployOrder(
      (set) => project.fleet.expansionsIn(set).map(({ deployer }) => deployer),
      ({ cluster }) => !cluster || this.#mayAwaitApplications(cluster),
    );
  }

  /** For a set that has rendered. */
  surroundingsOf(set: ApplySet, baseline: Baseline): Surroundings {
    const { renderer, exact, checkpoint } = this.options;
    const [view, order] = [this.viewOf(set), this.#declaredOrderOf(set.config)];
    const [content, release] = [renderer.contentOf(set), renderer.versionOf(set)];
    const isOnSnapshot = baseline.type === 'snapshot';
    const viewerAt = (index = Infinity): Viewer => ({
      member: memberOf(set, content, index, release),
      before: baseline.type === 'manifests' ? sentBy(set, baseline.manifests, release).all : undefined,
      isOnSnapshot,
      checkpoint,
    });
    if (order.has(set)) {
      // Any pod may take the room of known nodes, and a chart may look up anything.
      const varies = set.type === 'helm' && renderer.charts.variesOnUpgrade(set);
      const seesAll = exact || isOnSnapshot || !!set.config.nodes?.length || varies;
      return { ...order.surroundingsOf(viewerAt(), seesAll), removed: this.#removals.for(set) };
    }
    if (view) {
      const found = view.surroundingsOf(viewerAt(view.group.find(set.id)?.index));
      const names = new Set(found.earlier.map(({ body }) => writtenNameOf(body)));
      const asked = this.beforeRenderOf(set).filter(({ body }) => !names.has(writtenNameOf(body)));
      return { ...found, earlier: [...asked, ...found.earlier] };
    }
    const presumed = isOnSnapshot || exact ? [] : this.#limits.on(set, content);
    const knowsPolicies = exact || (isOnSnapshot && baseline.closed.some(({ kind }) => kind === POLICY));
    const presumedAdmission = knowsPolicies ? undefined : unlessEmpty(this.#policies.on(set, content));
    return { earlier: presumed, presumed: unlessEmpty(presumed), presumedAdmission, removed: this.#removals.for(set) };
  }

  /** What a chart finds in the cluster when it is rendered for a first install. */
  beforeRenderOf(set: ApplySet): readonly Manifest[] {
    const order = this.#declaredOrderOf(set.config);
    if (order.has(set)) return order.allBefore(set);
    if (!set.cluster) return [];
    if (this.project.isFindingFleet) this.#renderedBlind.add(set.id);
    const cluster = this.#renderedBlind.has(set.id) ? undefined : this.#clusterOf(set);
    return cluster ? this.#kinds.askedForBy(set, cluster) : [];
  }

  /** Where what a set lacks is sought. In a cluster, what its sets render takes the place of their files. */
  elsewhereFor(set: ApplySet): readonly Manifest[] {
    const view = this.viewOf(set);
    return view ? this.#elsewhereIn(view) : this.project.neighbours.around(set);
  }

  /** Whether the change takes an object or a key out of any set that this one may be told of. */
  removesAround(set: ApplySet): boolean {
    return this.#removals.areAround(set);
  }

  /** Undefined for a place that is not in another set's objects. */
  readonly locate = (place: Place): Location | undefined => {
    const set = this.#met.get(senderAt(place) ?? '');
    return set && ensure(this.#located, JSON.stringify(place), () => locateSent(set, this.#contentOf(set), place));
  };

  viewOf(set: ApplySet): ClusterView | undefined {
    const cluster = this.#clusterOf(set);
    return cluster && this.#viewOf(cluster);
  }

  /** Whether another cluster under the same entry point creates the namespace. Two apps of apps may go to one after all. */
  isCreatedBeside({ cluster }: ClusterView, namespace: string): boolean {
    const related = this.#clustersByEntry().get(cluster.entry) ?? [];
    return related.some((each) => each !== cluster && isCreatedIn(this.#viewOf(each), namespace));
  }

  /** A set of the baseline has a cluster of its own, with the same id. */
  #clusterOf({ cluster }: ApplySet): TargetCluster | undefined {
    if (!cluster) return undefined;
    this.#clusters ??= new Map(this.project.fleet.clusters.map((each) => [each.id, each]));
    return this.#clusters.get(cluster.id);
  }

  readonly #viewOf = memoize((cluster: TargetCluster): ClusterView => {
    const { history, releasesSeenMax } = this.options;
    const releases = groupBy(cluster.sets, ({ type, folder }) => type === 'helm' && folder);
    const isSeen = ({ type, folder }: ApplySet): boolean =>
      type !== 'helm' || (releases.get(folder)?.length ?? 0) <= releasesSeenMax;
    const contentOf = (set: ApplySet): Content => (isSeen(set) ? this.#contentOf(set) : UNKNOWN);
    const reader = { ...this.#reader, contentOf };
    for (const set of this.options.renderer.inTurn(cluster.sets.filter(isSeen))) contentOf(set);
    return new ClusterView(cluster, new Group(cluster.sets, reader), this.#order, history, reader);
  });

  readonly #declaredOrderOf = memoize(
    (config: Config) => new DeclaredOrder(config, this.project.layout.declared, this.#reader),
  );

  /**
   * Another entry point of Flux is another cluster. One of Argo CD may well be the same, and so may another app of apps,
   * unless the two deploy one file, as environments do.
   */
  readonly #elsewhereIn = memoize(({ cluster, group }: ClusterView): Manifest[] => {
    const related = this.#clustersByEntry().get(cluster.entry) ?? [];
    const own = filesDeployedTo(cluster);
    const isApart = (other: TargetCluster): boolean =>
      other === cluster ||
      !other.isPresumed ||
      !cluster.isPresumed ||
      [...filesDeployedTo(other)].some((file) => own.has(file));
    const deployed = new Set(related.filter(isApart).flatMap((each) => [...filesDeployedTo(each)]));
    const written = this.#outsideFlux().filter(({ origin }) => !deployed.has(origin.source));
    return [...group.members.flatMap(({ all }) => all.manifests), ...written];
  });

  #clustersByEntry(): ReadonlyMap<ApplySet, readonly TargetCluster[]> {
    return (this.#byEntry ??= groupBy(this.project.fleet.clusters, ({ entry }) => entry));
  }

  #outsideFlux(): readonly Manifest[] {
    if (this.#written) return this.#written;
    const { fleet, neighbours } = this.project;
    const files = new Set(fleet.sets.flatMap((set) => (set.delivery?.tool === 'flux' ? set.files : [])));
    return (this.#written = neighbours.written().filter(({ origin }) => !files.has(origin.source)));
  }

  /** Since Argo CD 1.8 it does only if its settings give an Application a health check. A chart's values may hold those. */
  readonly #mayAwaitApplications = memoize((cluster: TargetCluster): boolean =>
    this.#elsewhereIn(this.#viewOf(cluster)).some(({ body }) => {
      const mayHoldSettings =
        writtenNameOf(body) === 'argocd-cm' || /^(?:Application|HelmRelease)$/.test(textAt(body, 'kind'));
      return mayHoldSettings && /argoproj\.io(?:_Application\b|\/Application:|[_/]\*)/.test(JSON.stringify(body));
    }),
  );

  readonly #contentOf = memoize((set: ApplySet): Content => {
    this.options.checkpoint();
    this.#met.set(set.id, set);
    try {
      return this.options.renderer.contentOf(set);
    } catch (error) {
      if (error instanceof Cancelled) throw error;
      // The error is reported when that set is checked, and must not fail this one.
      return UNKNOWN;
    }
  });

  readonly #reader: SetReader = {
    contentOf: this.#contentOf,
    versionOf: (set) => this.options.renderer.versionOf(set),
  };
}
