// What a Deployment's controller shares with that of an Argo Rollout: each keeps a ReplicaSet for every template.

import { count, type FieldPath, named, sum } from '../../../../base';
import {
  type Deployment,
  type KubeObject,
  type Labels,
  type ReplicaSet,
  type RolloutBounds,
  withEntry,
} from '../../../../kube';
import type { Api } from '../../../api/controller-api';
import type { Why } from '../../../journal/journal';
import { controlledBy } from '../../../store/indexes';
import { byCreation } from '../pods';

export const sizeOf = (set: ReplicaSet): number => set.spec.replicas ?? 1;
export const availableIn = (set: ReplicaSet): number => set.status?.availableReplicas ?? 0;

/** The ReplicaSet has yet to observe its new spec. Its status write will wake its owner again. */
export function isStale({ metadata, status }: ReplicaSet): boolean {
  return status?.observedGeneration !== metadata.generation;
}

export interface SetOwner extends KubeObject {
  readonly spec: Pick<
    Deployment['spec'],
    'replicas' | 'selector' | 'template' | 'minReadySeconds' | 'revisionHistoryLimit'
  >;
  readonly status?: { readonly collisionCount?: number };
}

/** The label and annotations by which a controller tells its ReplicaSets apart. */
export interface SetMarks {
  readonly hashLabel: string;
  readonly revision: string;
  readonly history: string;
  readonly desired: string;
  /** The owner's other annotations that its ReplicaSets do not take over. */
  readonly uncopied: readonly string[];
}

export interface ScaleCause {
  readonly reason: string;
  /** The end of the sentence "ReplicaSet X goes from 1 to 2: …". */
  readonly because: string;
  readonly field: FieldPath;
}

/** An owner and its ReplicaSets during one reconcile, kept current as it writes to them. */
export abstract class OwnedSets<Owner extends SetOwner = SetOwner> {
  abstract readonly marks: SetMarks;
  abstract readonly bounds: RolloutBounds;
  /** Oldest first. */
  oldSets: ReplicaSet[];
  /** The ReplicaSet that has the owner's template. */
  newSet: ReplicaSet | undefined;
  readonly wanted: number;

  constructor(
    readonly api: Api,
    readonly owner: Owner,
    findNewSet: (sets: readonly ReplicaSet[]) => ReplicaSet | undefined,
  ) {
    // The store lists in order of creation, which settles ties within a second.
    const sets = controlledBy(api.store, 'ReplicaSet', owner).sort(byCreation);
    this.newSet = findNewSet(sets);
    this.oldSets = sets.filter((set) => set !== this.newSet);
    this.wanted = owner.spec.replicas ?? 1;
  }

  get sets(): ReplicaSet[] {
    return this.newSet ? [...this.oldSets, this.newSet] : this.oldSets;
  }

  get active(): ReplicaSet[] {
    return this.sets.filter((set) => sizeOf(set) > 0);
  }

  get size(): number {
    return sum(this.sets, sizeOf);
  }

  get available(): number {
    return sum(this.sets, availableIn);
  }

  get sizeMax(): number {
    return this.wanted + this.bounds.surge;
  }

  /**
   * Records the owner's size on a ReplicaSet, so that a later change of `replicas` can be told from a rollout.
   * Models SetReplicasAnnotations() in pkg/controller/deployment/util/deployment_util.go.
   */
  withReplicasAnnotations(annotations: Labels | undefined): Labels {
    return withEntry(annotations, this.marks.desired, String(this.wanted));
  }

  /** Stores another version of one of the sets, and returns it. */
  write(set: ReplicaSet, why: Why): ReplicaSet {
    const stored = this.api.update(set, why);
    const { uid } = set.metadata;
    if (uid === this.newSet?.metadata.uid) this.newSet = stored;
    else this.oldSets = this.oldSets.map((each) => (each.metadata.uid === uid ? stored : each));
    return stored;
  }

  /** Models scaleReplicaSet() in pkg/controller/deployment/sync.go. */
  resize(set: ReplicaSet, replicas: number, { reason, because, field }: ScaleCause): ReplicaSet {
    const from = sizeOf(set);
    const annotations = this.withReplicasAnnotations(set.metadata.annotations);
    const move = replicas === from ? `stays at ${from}` : `goes from ${from} to ${replicas}`;
    const resized = this.write(
      { ...set, metadata: { ...set.metadata, annotations }, spec: { ...set.spec, replicas } },
      { reason, text: `${named(set)} ${move}: ${because}.`, field },
    );
    this.recordScalingEvent(resized, from);
    return resized;
  }

  /**
   * Removes up to `cleanupMax` pods of these sets that are not available, and then as many others as `maxUnavailable`
   * allows. Models reconcileOldReplicaSets() in pkg/controller/deployment/rolling.go.
   */
  drain(sets: readonly ReplicaSet[], cleanupMax: number, field: FieldPath): void {
    const { available, wanted, bounds } = this;
    const cutEach = (all: readonly ReplicaSet[], most: number, spare: typeof sizeOf, because: string): ReplicaSet[] =>
      all.map((set) => {
        const cut = Math.min(most, spare(set));
        if (cut <= 0) return set;
        most -= cut;
        return this.resize(set, sizeOf(set) - cut, { reason: 'max-unavailable', field, because });
      });
    const unavailableIn = (set: ReplicaSet): number => sizeOf(set) - availableIn(set);
    const healthy = cutEach(sets, cleanupMax, unavailableIn, 'old pods that are not available can go without harm');
    const availableMin = wanted - bounds.unavailable;
    const because = `${count(available, 'pod is', 'pods are')} available, and a \`maxUnavailable\` of ${bounds.unavailable} requires ${availableMin}`;
    cutEach(healthy, available - availableMin, sizeOf, because);
  }

  recordScalingEvent(set: ReplicaSet, from: number): void {
    const to = sizeOf(set);
    if (to === from) return;
    const message = `Scaled ${to > from ? 'up' : 'down'} ReplicaSet ${set.metadata.name} from ${from} to ${to}.`;
    this.api.event('Normal', 'ScalingReplicaSet', message);
  }
}
