// From one entry point to all that it deploys.
import { ensure, groupBy } from '../../base';
import { APPLICATION, HELM_RELEASE, objectKey } from '../../kube';
import type { Config } from '../config/config';
import { homeOf } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import type { Layout } from '../discovery/layout';
import { isWithin } from '../io/paths';
import { type Aspect, aspectOf, textOf } from '../io/view';
import { remotesUsedBy } from '../remote/uses';
import type { Renderer } from '../render/renderer';
import { TargetCluster } from './cluster';
import { fileOf, MAY_HOLD_GITOPS, mayHoldGitOps, type SentObject } from './deployer';
import { expand, isExpanded, pastLimit } from './expanders';
import type { DeployedSet, Expansion, ExpansionContext } from './expansion';
import { clusterFolderOf, impliedSync } from './flux/bootstrap';
import { clusterLabelOf, setLabelOf } from './labels';
import type { RenderedSets } from './rendered';
import { RendersAhead } from './renders-ahead';
import { Repositories, type RepositoriesInput } from './repositories';
import type { Survey } from './survey';
import { withValuesGiven } from './values';

export interface WalkInput extends RepositoriesInput {
  readonly layout: Layout;
  readonly renderer: Pick<Renderer, 'start' | 'lookahead'>;
  readonly configFor: (folder: string) => Config;
  readonly isIgnored: (path: string) => boolean;
  readonly checkpoint: () => void;
}

interface Task {
  readonly deployer: SentObject;
  readonly cluster: TargetCluster;
  readonly depth: number;
}

const DEPTH_MAX = 16;
const DEPLOYERS_MAX = 10_000;
/** One chart may well render each level of an app of apps. Deeper than this, it includes itself without end. */
const RECURSION_MAX = 3;

class TooManyDeployers extends Error {}

const mayConfigure = (text: string): boolean => /configmap|secret/i.test(text);
const MAY_CONFIGURE = aspectOf((view, file) => mayConfigure(textOf(view, file)));

/**
 * A deployer may need an object that another one deploys, such as its source or its variables. It waits for that until
 * nothing else is left to do, and is then expanded without it.
 */
export class Walk {
  readonly clusters = new Map<string, TargetCluster>();
  /** The sets that deployers describe, also those that `.drydockrc` overrules. */
  readonly reached: DeployedSet[] = [];
  readonly #repositories: Repositories;
  /** For trial expansions, which must prove nothing to the real ones. */
  readonly #trialRepositories: Repositories;
  readonly #ahead: RendersAhead<Task>;
  readonly #queue = new Set<Task>();
  /** The entry point's own deployers, which are queued one at a time. */
  readonly #seeds = new Set<Task>();
  /** A release seldom deploys what another waits for, so releases are given up on last. */
  readonly #waiting = { releases: new Set<Task>(), others: new Set<Task>() };
  /** By what they wait for. */
  readonly #waiters = new Map<string, Task[]>();
  readonly #queued = new Set<string>();
  readonly #deployedFiles = new Set<string>();

  /** With too many deployers it follows none, since playing those up to the limit would take minutes. */
  static from(input: WalkInput, entry: ApplySet, survey: Survey, rendered: RenderedSets): Walk {
    try {
      return new Walk(input, entry, survey, rendered, false);
    } catch (error) {
      if (error instanceof TooManyDeployers) return new Walk(input, entry, survey, rendered, true);
      throw error;
    }
  }

  private constructor(
    private readonly input: WalkInput,
    entry: ApplySet,
    private readonly survey: Survey,
    private readonly rendered: RenderedSets,
    private readonly isPastLimit: boolean,
  ) {
    this.#repositories = new Repositories(input, entry.folder);
    this.#trialRepositories = new Repositories(input, entry.folder);
    this.#ahead = new RendersAhead(input.renderer, (task) => this.#likelyRendersOf(task));
    try {
      this.#from(entry);
    } finally {
      this.#ahead.close();
    }
  }

  #from(entry: ApplySet): void {
    const { input, survey } = this;
    const alone = new TargetCluster(entry.id, clusterLabelOf(entry), entry);
    const folder = entry.delivery?.tool === 'flux' ? clusterFolderOf(input.view, entry) : undefined;
    const implied = folder === undefined ? undefined : impliedSync(entry, folder, this.#contextOf(alone, []));
    const cluster =
      folder !== undefined && implied
        ? new TargetCluster(folder, clusterLabelOf({ ...entry, folder, label: input.layout.labelOf(folder) }), entry)
        : alone;
    this.clusters.set(cluster.id, cluster);
    const [set, top] = [{ ...entry, cluster }, this.#repositories.topOver(entry.folder)];
    const seeds = groupBy(this.#take(set, cluster), (deployer) => survey.reachOf(deployer, top));
    if (implied && !seeds.has('itself')) {
      this.#accept({ deployer: { ...implied.deployer, set }, cluster, depth: 0 }, implied.expansion);
      this.#drain(true);
    }
    // A deployer that another one deploys is read as that one sends it, with its patches.
    for (const reach of ['itself', 'deployers', 'others'] as const) {
      for (const deployer of seeds.get(reach) ?? []) this.#seeds.add({ deployer, cluster, depth: 0 });
      for (const seed of this.#seeds) {
        this.#seeds.delete(seed);
        if (!this.#deployedFiles.has(fileOf(seed.deployer))) this.#enqueue(seed);
        this.#drain(reach === 'itself');
      }
    }
    this.#drain(true);
  }

  #enqueue(task: Task): void {
    const key = `${task.cluster.id} ${task.deployer.key}`;
    if (!this.#queued.has(key)) this.#queue.add(task);
    this.#queued.add(key);
    if (!this.isPastLimit && this.#queued.size > DEPLOYERS_MAX) throw new TooManyDeployers();
  }

  #drain(givesUp: boolean): void {
    for (;;) {
      for (const task of this.#queue) this.#try(task, false);
      const { others, releases } = this.#waiting;
      const [task] = !givesUp ? [] : others.size > 0 ? others : releases;
      if (!task) return;
      this.#try(task, true);
    }
  }

  #waitingLike({ deployer }: Task): Set<Task> {
    return deployer.ref.kind === HELM_RELEASE ? this.#waiting.releases : this.#waiting.others;
  }

  #try(task: Task, isLastTry: boolean): void {
    this.input.checkpoint();
    this.#queue.delete(task);
    this.#waitingLike(task).delete(task);
    const awaited: string[] = [];
    const expansion = this.#expand(task, this.#contextOf(task.cluster, awaited, isLastTry));
    if (isLastTry || awaited.length === 0) return this.#accept(task, expansion);
    this.#waitingLike(task).add(task);
    for (const key of awaited) ensure(this.#waiters, key, () => []).push(task);
  }

  #expand({ deployer, depth }: Task, context: ExpansionContext): Expansion {
    if (depth > DEPTH_MAX) return pastLimit(deployer, `${DEPTH_MAX} levels of deployers`);
    if (this.isPastLimit) return pastLimit(deployer, `${DEPLOYERS_MAX} deployers under one entry point`);
    const expansion = expand(deployer, context);
    return expansion.sets?.some((set) => timesAbove(set, deployer) >= RECURSION_MAX)
      ? pastLimit(deployer, `${RECURSION_MAX} levels for a folder or chart that deploys itself`)
      : expansion;
  }

  #contextOf(cluster: TargetCluster, awaited: string[], isLastTry = false): ExpansionContext {
    const { view, layout, roots, existedBefore } = this.input;
    return {
      view,
      layout,
      existedBefore,
      find: (ref) => {
        const found = cluster.objectsOf(ref.kind).get(objectKey(ref));
        if (found) this.rendered.noteRead(found.set);
        else awaited.push(objectKey(ref));
        return found ?? (isLastTry ? this.survey.sourceOf(ref, cluster.entry) : undefined);
      },
      met: (kind) => [...cluster.objectsOf(kind).values()],
      topOver: (folder) => this.#repositories.topOver(folder),
      awaitAny: (kind) => awaited.push(kind),
      isLeftOut: (file) =>
        roots.some(({ folder }) => isWithin(file, folder)) && !!view.entry(file) && !layout.has(file),
      repositoryOf: (query) => {
        const { repository, awaits, proves } = this.#repositories.resolve(query);
        if (awaits !== undefined) awaited.push(awaits);
        if (proves !== undefined) this.#wake(proves);
        return repository;
      },
    };
  }

  #wake(key: string): void {
    for (const task of this.#waiters.get(key) ?? []) if (this.#waitingLike(task).delete(task)) this.#queue.add(task);
    this.#waiters.delete(key);
  }

  #accept(task: Task, expansion: Expansion): void {
    const { deployer, cluster, depth } = task;
    const { sets: described = [], notSimulated = [] } = expansion;
    this.reached.push(...described);
    for (const { files } of described) for (const file of files) this.#deployedFiles.add(file);
    const placed = described
      .filter((each) => !this.#isOverruled(each))
      .map((each) => this.#placed(task, each, this.#clusterFor(task, each), described.length > 1));
    cluster.expansions.set(deployer.key, { ...expansion, deployer, sets: placed });
    const isUnread = placed.length === 0 || notSimulated.length > 0;
    if (isUnread && deployer.ref.kind !== HELM_RELEASE) cluster.isComplete = false;
    for (const set of placed)
      for (const next of this.#take(set, set.cluster))
        this.#enqueue({ deployer: next, cluster: set.cluster, depth: depth + 1 });
  }

  #isOverruled({ type, folder, delivery, fetchedFrom }: DeployedSet): boolean {
    if (fetchedFrom) return false;
    const release = delivery?.helmRelease?.name;
    const declares = (set: ApplySet): boolean =>
      set.folder === folder && (type !== 'helm' || [undefined, release].includes(set.declared?.release));
    return this.input.isIgnored(folder) || this.input.layout.declared.some(declares);
  }

  #placed(
    task: Task,
    described: DeployedSet,
    cluster: TargetCluster,
    hasSiblings: boolean,
  ): ApplySet & { cluster: TargetCluster } {
    const { deployer } = task;
    const { part = '', destination, ...set } = withValuesGiven(this.input.view, deployer, described);
    return {
      ...set,
      id: `${task.cluster.id}|${deployer.key}|${part}`,
      label: setLabelOf(cluster, deployer, hasSiblings ? part : undefined),
      config: this.input.configFor(homeOf({ ...set, deployer })),
      settingFiles: [...new Set([fileOf(deployer), ...(set.settingFiles ?? [])])],
      deployer,
      cluster,
    };
  }

  /** Several apps of apps that lie side by side are each applied to a cluster of their own. */
  #clusterFor({ deployer, cluster, depth }: Task, set: DeployedSet): TargetCluster {
    const isAppOfApps = depth === 0 && deployer.ref.kind === APPLICATION && this.#mayHoldGitOps(set);
    const isRoot = isAppOfApps && !set.files.includes(fileOf(deployer));
    const name = set.destination ?? (isRoot ? deployer.ref.name : undefined);
    if (name === undefined) return cluster;
    const label = isRoot ? name : `${cluster.label} → ${name}`;
    const id = `${cluster.id}>${name}`;
    this.#queued.add(`${id} ${deployer.key}`);
    return ensure(this.clusters, id, () => new TargetCluster(id, label, cluster.entry, set.destination === undefined));
  }

  /** Adds a set to its cluster, and returns its deployers. Only a set that may matter to other deployers is rendered. */
  #take(set: ApplySet, cluster: TargetCluster): SentObject[] {
    cluster.sets.push(set);
    const remotes = set.type === 'kustomize' ? remotesUsedBy(this.input.view, set) : [];
    if (remotes.some(({ target }) => target === undefined)) cluster.isComplete = false;
    if (!this.#mayMatter(set)) return [];
    const isGivingUp = this.#queue.size + this.#seeds.size === 0;
    this.#ahead.beside(set, isGivingUp ? [this.#waiting.others, this.#waiting.releases] : [this.#queue, this.#seeds]);
    const { isWhole, isBroken, objects } = this.rendered.of(set);
    if (!isWhole) cluster.isComplete = false;
    if (isBroken) cluster.isBroken = true;
    for (const object of objects) {
      cluster.add(object);
      this.#wake(object.key);
      this.#wake(object.ref.kind);
    }
    return objects.filter(({ ref }) => isExpanded(ref.kind) && ref.name !== '');
  }

  /** The sets that `#take` will render for a task, if nothing new is met before its turn. It changes nothing. */
  #likelyRendersOf(task: Task): ApplySet[] | undefined {
    if (this.#seeds.has(task) && this.#deployedFiles.has(fileOf(task.deployer))) return [];
    const [awaited, isLastTry]: [string[], boolean] = [[], this.#waitingLike(task).has(task)];
    const { sets = [] } = this.#expand(task, {
      ...this.#contextOf(task.cluster, awaited, isLastTry),
      repositoryOf: (query) => this.#trialRepositories.resolve(query).repository,
    });
    if (awaited.length > 0 && !isLastTry) return undefined;
    const placed = sets.flatMap((each) =>
      this.#isOverruled(each) ? [] : this.#placed(task, each, task.cluster, false),
    );
    return placed.filter((set) => this.#mayMatter(set));
  }

  #mayMatter(set: ApplySet): boolean {
    const isOfFlux = set.delivery?.tool === 'flux';
    return this.#mayHoldGitOps(set) || (isOfFlux && this.#mayHold(set, MAY_CONFIGURE, mayConfigure));
  }

  #mayHoldGitOps(set: DeployedSet): boolean {
    return this.#mayHold(set, MAY_HOLD_GITOPS, mayHoldGitOps);
  }

  #mayHold({ files, workdir }: DeployedSet, ofFile: Aspect<boolean>, ofText: (text: string) => boolean): boolean {
    const { view } = this.input;
    return files.some((file) => view.aspect(file, ofFile)) || !!workdir?.generated?.some(({ text }) => ofText(text));
  }
}

/** How often the set's folder is among the deployed sets that lead to the deployer. */
function timesAbove(set: DeployedSet, { set: { folder, files, deployer } }: SentObject): number {
  const isSame = folder === set.folder && files.length > 0 && files[0] === set.files[0];
  return deployer ? Number(isSame) + timesAbove(set, deployer) : 0;
}
