import {
  dialledBy,
  entriesOf,
  type Entry,
  providedAmong,
  referencedBy,
  RefIndex,
  removalsBetween,
  type RemovedObject,
  type SentSet,
  sliceOf,
} from '../../analysis';
import { ensure, groupBy, memoize } from '../../base';
import { isOnlyCreated } from '../../delivery';
import type { Manifest } from '../../kube';
import type { ChangedSets } from '../baseline/baselines';
import { deliveryOf } from '../delivery';
import type { ApplySet } from '../discovery/apply-set';
import type { TargetCluster } from '../gitops/cluster';
import type { SentObject } from '../gitops/deployer';
import { isWhole } from '../gitops/rendered';
import { type DeployOrder, namespaceCreatedBy } from './deploy-order';
import type { Group, Member, SetReader } from './group';
import { sentBy } from './sent-set';
import type { Surroundings, Viewer } from './surroundings';

/** How the working files differ from the baseline. */
export interface History {
  readonly isChanged: (set: ApplySet) => boolean;
  /** What the set finds running of its own. Nothing if that is unknown. */
  readonly sentBefore: (set: ApplySet) => readonly Manifest[];
  /** What the set sent at the baseline commit, also if it is played onto a snapshot. Nothing if that is unknown. */
  readonly committed: (set: ApplySet) => readonly Manifest[];
  /** The sets outside Flux and Argo CD that differ from this one's baseline commit, and those that have been deleted. */
  readonly changesAround: (set: ApplySet) => ChangedSets;
  /** The sets that the change takes away from a cluster. */
  readonly removedFrom: (cluster: TargetCluster) => readonly ApplySet[];
}

/** What the sets of one Flux or Argo CD cluster see of each other. */
export class ClusterView {
  readonly #isChanged = new Map<string, boolean>();
  #removed: RefIndex<RemovedObject & { readonly id: string }> | undefined;
  #creators: ReadonlyMap<string | undefined, readonly SentObject[]> | undefined;
  #keys: ReadonlySet<string> | undefined;

  constructor(
    readonly cluster: TargetCluster,
    readonly group: Group,
    readonly order: DeployOrder,
    private readonly history: History,
    private readonly reader: SetReader,
  ) {}

  /** The tools retry until all is there, so each set finds what any other one provides. */
  surroundingsOf({ member, before, isOnSnapshot, checkpoint }: Viewer): Surroundings {
    const { group } = this;
    const own = member.all;
    const isOther = ({ id }: SentSet): boolean => id !== own.id;
    const follows = (other: SentSet): boolean => isOther(other) && this.compare(group.memberOf(other), member) < 0;
    const { earlier } = sliceOf(group.catalog, {
      ...{ own, before, checkpoint, sees: isOther, isUsageKnown: isOnSnapshot, yields: isOnlyCreated },
      follows,
      isCreated: (namespace) => this.creatorsOf(namespace).length > 0,
    });
    const admission = groupBy(
      group.catalog.admission.filter(({ sender }) => isOther(sender)),
      ({ sender }) => follows(sender),
    );
    return {
      earlier: earlier.map(({ manifest }) => manifest),
      earlierAtBaseline: before && this.#asAtBaseline(earlier),
      admission: admission.get(true)?.map(({ manifest }) => manifest),
      presumedAdmission: admission.get(false)?.map(({ manifest }) => manifest),
      removed: this.#removedFor(own),
    };
  }

  /** Who comes first to what only one can have. What has not changed runs already, whatever it depends on. */
  compare(a: Member, b: Member): number {
    const { order } = this;
    return (
      Number(this.#hasChanged(a.set)) - Number(this.#hasChanged(b.set)) ||
      order.depthOf(a.set) - order.depthOf(b.set) ||
      a.index - b.index
    );
  }

  /** The deployers whose tool creates the namespace, also if what they deploy is not played. */
  creatorsOf(namespace: string): readonly SentObject[] {
    if (!this.#creators) {
      const { sets, expansions } = this.cluster;
      const unplayed = [...expansions.values()].flatMap((each) => (each.sets.length > 0 ? [] : each.deployer));
      this.#creators = groupBy([...sets.flatMap(({ deployer }) => deployer ?? []), ...unplayed], namespaceCreatedBy);
    }
    return this.#creators.get(namespace) ?? [];
  }

  /** Whether any set is known to send the object, if not all of its fields. */
  isSent(key: string): boolean {
    this.#keys ??= new Set(this.group.members.flatMap(({ all }) => entriesOf(all).map((entry) => entry.key)));
    return this.#keys.has(key);
  }

  #hasChanged(set: ApplySet): boolean {
    return ensure(this.#isChanged, set.id, () => this.history.isChanged(set));
  }

  /** Undefined if the change leaves their sets alone. */
  #asAtBaseline(entries: readonly Entry[]): Manifest[] | undefined {
    const setOf = ({ sender }: Entry): ApplySet => this.group.memberOf(sender).set;
    if (!entries.some((entry) => this.#hasChanged(setOf(entry)))) return undefined;
    return entries.flatMap((entry) => {
      const set = setOf(entry);
      return (this.#hasChanged(set) ? this.#sentBefore(set).get(entry.key) : entry)?.manifest ?? [];
    });
  }

  /** By key. */
  readonly #sentBefore = memoize((set: ApplySet): ReadonlyMap<string, Entry> => {
    const { sure } = sentBy(set, this.history.sentBefore(set), this.reader.versionOf(set));
    return new Map(entriesOf(sure).map((entry) => [entry.key, entry]));
  });

  /** What the set refers to, and the change takes away. */
  #removedFor(own: SentSet): RemovedObject[] {
    const { catalog } = this.group;
    const removals = (this.#removed ??= new RefIndex(this.#findRemoved()));
    if (removals.all.length === 0) return [];
    const refs = entriesOf(own).flatMap((entry) => [...referencedBy(entry), ...dialledBy(catalog, entry)]);
    return [...new Set(refs.flatMap((ref) => removals.under(ref)))].map(({ id, from, ...removal }) => ({
      ...removal,
      from: id === own.id ? undefined : from,
    }));
  }

  #findRemoved(): (RemovedObject & { readonly id: string })[] {
    const changed = this.group.members.map(({ set }) => set).filter((set) => this.#hasChanged(set));
    const removals = [...changed, ...this.history.removedFrom(this.cluster)].flatMap((set) => {
      const before = sentBy(set, this.history.committed(set), this.reader.versionOf(set)).sure.manifests;
      if (set.lacksValues || !isWhole(this.reader.contentOf(set))) return [];
      const now = this.group.find(set.id)?.all.manifests ?? [];
      return removalsBetween(before, now, deliveryOf(set)).map((each) => ({ ...each, id: set.id, from: set.label }));
    });
    if (removals.length === 0) return [];
    const provided = providedAmong(this.group.members.flatMap(({ all }) => all.manifests));
    return removals.filter(
      ({ ref, key }) => key !== undefined || !(provided.has(ref) || this.group.catalog.makersOf(ref).length > 0),
    );
  }
}
