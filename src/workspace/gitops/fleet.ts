// All that Flux and Argo CD deploy from one version of the files.
import { firstOfEach, groupBy, memoize } from '../../base';
import { APPLY_MEANINGS } from '../../delivery';
import { KUSTOMIZATION, objectKey, writtenRefOf } from '../../kube';
import { deliveryOf, isDeliveryDeclared } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import { ancestry, isAmong } from '../io/paths';
import type { Renderer } from '../render/renderer';
import { ARGO_SETTINGS } from './argocd/project';
import type { ExpandedDeployer, TargetCluster } from './cluster';
import { MAY_HOLD_KUSTOMIZATION, type SentObject } from './deployer';
import { catalogsOf, type ReferenceCatalog } from './references/catalog';
import { RenderedSets } from './rendered';
import { Survey } from './survey';
import { Walk, type WalkInput } from './walk';

interface FleetInput extends WalkInput {
  readonly renderer: Renderer;
}

/** What one entry point leads to. */
interface Followed {
  readonly entry: ApplySet;
  readonly clusters: readonly TargetCluster[];
  /** The files that are deployed from it, and the folders of the charts. */
  readonly deployed: ReadonlySet<string>;
  /** The folders that its Kustomizations apply. A Kustomization there that none of them lists is not applied by hand. */
  readonly managed: readonly string[];
}

/** An entry point is a set that holds deployers, and that no deployer under another entry point deploys. */
export class Fleet {
  readonly clusters: readonly TargetCluster[];
  /** Those that a deployer deploys. */
  readonly sets: readonly ApplySet[];
  /** Whether a mistake keeps some deployers from being read, so that it is unknown what they deploy. */
  readonly isBroken: boolean;
  readonly #input: FleetInput;
  readonly #rendered: RenderedSets;
  readonly #clustersById: ReadonlyMap<string | undefined, TargetCluster>;
  readonly #deployed: ReadonlySet<string>;
  readonly #managed: ReadonlySet<string>;
  readonly #entries: ReadonlyMap<string, ApplySet>;
  readonly #byId: ReadonlyMap<string, ApplySet>;
  /** The deployers of which something is to be said in place of what they deploy. */
  readonly #unplayed: readonly ExpandedDeployer[];
  #catalogs: ReadonlyMap<string, ReferenceCatalog> | undefined;
  #argoSettings: ReadonlySet<ReturnType<typeof ARGO_SETTINGS>> | undefined;
  #byFile: ReadonlyMap<string, readonly ApplySet[]> | undefined;

  constructor(input: FleetInput) {
    this.#input = input;
    this.#rendered = new RenderedSets(input.renderer);
    const entries = this.#followed();
    this.clusters = entries.flatMap(({ clusters }) => clusters);
    this.#clustersById = new Map(this.clusters.map((cluster) => [cluster.id, cluster]));
    this.#unplayed = this.clusters
      .flatMap(({ expansions }) => [...expansions.values()])
      .filter(({ notSimulated = [], diagnostics = [] }) => notSimulated.length + diagnostics.length > 0);
    this.isBroken = this.clusters.some(({ isBroken }) => isBroken);
    this.#deployed = new Set(entries.flatMap(({ deployed }) => [...deployed]));
    this.#managed = new Set(entries.flatMap(({ managed }) => managed));
    const members = this.clusters.flatMap(({ sets }) => sets);
    this.sets = members.filter(({ deployer }) => deployer);
    this.#entries = new Map(members.flatMap((set) => (set.deployer ? [] : [[set.id, set] as const])));
    this.#byId = new Map(this.sets.map((set) => [set.id, set]));
    for (const cluster of this.clusters) {
      const [first] = cluster.sets;
      const rest = first && !first.deployer && this.undeployed(first);
      if (rest !== false) cluster.sets.splice(0, 1, ...(rest ? [rest] : []));
    }
  }

  /** Takes in what its sets render now. False if that changes what is deployed, so that a new fleet must be found. */
  refresh(): boolean {
    this.#catalogs = undefined;
    return this.#rendered.refresh();
  }

  /** By the cluster's id, which is the same in each version of the files. */
  catalogOf(clusterId: string): ReferenceCatalog | undefined {
    return (this.#catalogs ??= catalogsOf(this.clusters)).get(clusterId);
  }

  /** A deployed set, or an entry point that is played. */
  setOf(id: string): ApplySet | undefined {
    const entry = this.#entries.get(id);
    return this.#byId.get(id) ?? (entry && this.undeployed(entry));
  }

  /** The deployed sets that read a file within one of the paths, or whose deployer is written there. */
  setsWithin(paths: readonly string[]): readonly ApplySet[] {
    if (paths.length === 0) return this.sets;
    this.#byFile ??= setsByAncestry(this.sets);
    const found = new Set(paths.flatMap((path) => this.#byFile?.get(path) ?? []));
    return paths.length === 1 ? [...found] : this.sets.filter((set) => found.has(set));
  }

  /** For files that only a deployer which is not played reads: the sets that send those deployers, and say why. */
  sendersReading(places: ReadonlySet<string>): ApplySet[] {
    const senders = (places.size > 0 ? this.#unplayed : []).flatMap(({ deployer, reads = [] }) => {
      const named = reads.filter((file) => isAmong(file, places));
      const sender = named.length > 0 ? this.setOf(deployer.set.id) : undefined;
      return sender ? { ...sender, settingFiles: [...(sender.settingFiles ?? []), ...named] } : [];
    });
    return firstOfEach(senders, ({ id }) => id);
  }

  /** What is left of a set of the layout, to be played by itself. */
  undeployed(found: ApplySet): ApplySet | undefined {
    return this.#withoutDeployed(this.#entries.get(found.id) ?? found);
  }

  /** Whether a set of the layout lies in a folder that a Kustomization applies, and that leaves it out. */
  isStray(set: ApplySet): boolean {
    return !set.cluster && isStray(set, this.#managed);
  }

  /** Whether Argo CD may have a global project: its settings name one, or are not in the files. */
  get mayHaveGlobalProjects(): boolean {
    const { view, layout } = this.#input;
    this.#argoSettings ??= new Set(layout.files().map((file) => view.aspect(file, ARGO_SETTINGS)));
    return this.#argoSettings.has('with global projects') || !this.#argoSettings.has('without');
  }

  clusterOf(id: string | undefined): TargetCluster | undefined {
    return this.#clustersById.get(id);
  }

  /** The deployer may be of another version of the files. */
  expansionOf({ set, key }: SentObject): ExpandedDeployer | undefined {
    return this.clusterOf(set.cluster?.id)?.expansions.get(key);
  }

  /** The deployers that the set sends, by their keys. */
  expansionsIn(set: ApplySet): ExpandedDeployer[] {
    const { cluster } = set;
    if (!cluster || cluster.expansions.size === 0) return [];
    const { namespace } = deliveryOf(set);
    const { manifests = [] } = this.#input.renderer.contentOf(set);
    return manifests.flatMap(({ body }) => cluster.expansions.get(objectKey(writtenRefOf(body, namespace))) ?? []);
  }

  readonly #withoutDeployed = memoize((set: ApplySet) => without(this.#deployed, set, this.#input));

  #followed(): Followed[] {
    const survey = new Survey(this.#input.view, this.#input.layout);
    /** Keeps each item whose set those before it do not deploy. */
    const outermost = <T>(
      items: readonly T[],
      setOf: (item: T) => ApplySet,
      follow: (item: T) => Followed,
    ): Followed[] => {
      const [deployed, managed] = [new Set<string>(), new Set<string>()];
      return items.flatMap((item) => {
        const set = setOf(item);
        const isLeft = without(deployed, set, this.#input)?.files.some((file) => survey.files.has(file));
        if (!isLeft || isStray(set, managed)) return [];
        const followed = follow(item);
        for (const path of followed.deployed) deployed.add(path);
        for (const folder of followed.managed) managed.add(folder);
        return followed;
      });
    };
    const tried = outermost(
      survey.candidates(),
      (set) => set,
      (set) => this.#follow(set, survey),
    );
    // One that was tried early may be deployed by one that was tried later.
    const entries = outermost(
      tried.reverse(),
      ({ entry }) => entry,
      (each) => each,
    ).reverse();
    return entries.filter(({ clusters }) =>
      clusters.some(({ expansions, isBroken }) => expansions.size > 0 || isBroken),
    );
  }

  #follow(found: ApplySet, survey: Survey): Followed {
    const { view } = this.#input;
    const entry = this.#asApplied(found);
    const walk = Walk.from(this.#input, entry, survey, this.#rendered);
    const clusters = [...walk.clusters.values()];
    const paths = walk.reached.flatMap(({ type, folder, files: own }) => (type === 'helm' ? folder : own));
    const managed = clusters
      .flatMap(({ expansions }) => [...expansions.values()])
      .flatMap(({ deployer, sets, pinned = [] }) =>
        deployer.ref.kind === KUSTOMIZATION ? [...pinned, ...sets.map(({ folder }) => folder)] : [],
      );
    const links = paths.filter((path) => view.entry(path)?.isLink).map((path) => view.realPath(path));
    const read = clusters.flatMap(({ expansions }) => [...expansions.values()].flatMap(({ reads = [] }) => reads));
    return { entry, clusters, deployed: new Set([...paths, ...links, ...read]), managed };
  }

  /** However Flux is set up, it applies the folder of a cluster's Kustomizations with a Kustomization that prunes. */
  #asApplied(set: ApplySet): ApplySet {
    if (isDeliveryDeclared(set)) return set;
    // Flux lets a kustomization read files outside its folder.
    const isOfFlux = set.files.some((file) => this.#input.view.aspect(file, MAY_HOLD_KUSTOMIZATION));
    const built = set.type === 'kustomize' && isOfFlux ? { ...set, liftsLoadRestrictions: true } : set;
    const { manifests = [] } = this.#rendered.of(built).content;
    this.#rendered.noteRead(built);
    if (!manifests.some(({ body }) => writtenRefOf(body).kind === KUSTOMIZATION)) return built;
    const prune = set.declared?.prune ?? set.config.prune ?? true;
    return { ...built, delivery: { ...deliveryOf(set), ...APPLY_MEANINGS.flux, prune } };
  }
}

function isStray({ declared, folder }: ApplySet, managed: ReadonlySet<string>): boolean {
  return !declared && managed.size > 0 && isAmong(folder, managed);
}

/** A set that `.drydockrc` declares stays as it is. */
function without(deployed: ReadonlySet<string>, set: ApplySet, { view }: WalkInput): ApplySet | undefined {
  if (set.declared || deployed.size === 0) return set;
  const isDeployed = (path: string): boolean =>
    deployed.has(path) || (!!view.entry(path)?.isLink && deployed.has(view.realPath(path)));
  if (set.type !== 'plain')
    return isDeployed(set.type === 'helm' ? set.folder : (set.files[0] ?? '')) ? undefined : set;
  const files = set.files.filter((file) => !isDeployed(file));
  if (files.length === set.files.length) return set;
  return files.length > 0 ? { ...set, files, isStandalone: true } : undefined;
}

function setsByAncestry(sets: readonly ApplySet[]): Map<string, ApplySet[]> {
  const entries = sets.flatMap((set) => {
    const paths = new Set([...set.files, ...(set.settingFiles ?? [])].flatMap((file) => [...ancestry(file)]));
    return [...paths].map((path) => ({ path, set }));
  });
  return new Map([...groupBy(entries, ({ path }) => path)].map(([path, all]) => [path, all.map(({ set }) => set)]));
}

/** Whether a file of the set, or one that says how it is deployed, is within one of the places. */
export function touches({ files, settingFiles = [] }: ApplySet, places: ReadonlySet<string>): boolean {
  return [...files, ...settingFiles].some((file) => isAmong(file, places));
}
