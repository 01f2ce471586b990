import { ensure, memoize } from '../../base';
import type { ApplySet } from '../discovery/apply-set';
import type { SentObject } from './deployer';
import type { Expansion } from './expansion';

/** A deployer, with what it deploys. */
export interface ExpandedDeployer extends Omit<Expansion, 'sets'> {
  readonly deployer: SentObject;
  readonly sets: readonly ApplySet[];
}

/** One cluster that a GitOps repository describes. */
export class TargetCluster {
  /** Each comes after the set that sends its deployer. */
  readonly sets: ApplySet[] = [];
  /** By the deployer's key. A deployer's sets may go to another cluster. */
  readonly expansions = new Map<string, ExpandedDeployer>();
  /** False if some set that may hold more of Flux's or Argo CD's objects could not be read. */
  isComplete = true;
  /** Whether an error in such a set is the cause. */
  isBroken = false;
  readonly #objects = new Map<string, Map<string, SentObject>>();

  /** `entry` is the set that somebody applied by hand, from which all else follows. */
  constructor(
    readonly id: string,
    readonly label: string,
    readonly entry: ApplySet,
    /** No destination names it: it is only taken to be a cluster because it has an app of apps of its own. */
    readonly isPresumed = false,
  ) {}

  /** Its objects of one kind, by key: those of Flux and Argo CD, and the ConfigMaps and Secrets that Flux may read. */
  objectsOf(kind: string): ReadonlyMap<string, SentObject> {
    return this.#objects.get(kind) ?? new Map();
  }

  add(object: SentObject): void {
    ensure(this.#objects, object.ref.kind, () => new Map()).set(object.key, object);
  }

  /** Takes a later version of an object, unless another set's copy has replaced it. */
  renew(object: SentObject): void {
    if (this.objectsOf(object.ref.kind).get(object.key)?.set === object.set) this.add(object);
  }
}

/** Ask only once the walk has ended. */
export const filesDeployedTo: (cluster: TargetCluster) => ReadonlySet<string> = memoize(
  ({ sets }: TargetCluster) => new Set(sets.flatMap(({ files }) => files)),
);

export function setsDeployedBy({ set, key }: SentObject): readonly ApplySet[] {
  return set.cluster?.expansions.get(key)?.sets ?? [];
}
