import { type FieldPath, own } from '../../../base';
import {
  ARGO_REVISION_ANNOTATION,
  type ArgoRollout,
  type LabelSelector,
  type PodTemplateSpec,
  type ReplicaSet,
  revisionOf,
  ROLLOUT_HASH_LABEL,
  type RolloutBounds,
  rolloutBoundsOf,
  type RolloutSpec,
  type RolloutStatus,
} from '../../../kube';
import type { Api } from '../../api/controller-api';
import type { Wake } from '../../clock/wake';
import { byCreation } from '../../controllers/workloads/pods';
import { OwnedSets, type SetMarks, sizeOf } from '../../controllers/workloads/revisions/owned-sets';
import { isSameTemplate, templateHash } from '../../controllers/workloads/template';
import type { Why } from '../../journal/journal';
import { Slot } from '../../store/memory';
import { plainTemplateOf } from './pod-roles';

/** A valid Rollout as its controller reads it, with the template and selector of its `workloadRef` if it has one. */
export interface Resolved extends ArgoRollout {
  readonly spec: RolloutSpec & { readonly selector: LabelSelector; readonly template: PodTemplateSpec };
}

/** What the controller last saw of a Rollout. Upstream keeps hashes in the status, which differ from ours. */
interface Observed {
  readonly template: PodTemplateSpec;
  readonly hash: string | undefined;
  readonly steps: unknown;
  /** The update began in the simulation. One that a snapshot caught on its way stays where it is. */
  readonly isPlayed: boolean;
  /** When the analysis or experiment that is running began. */
  readonly analysisStartMs?: number;
}

/** By uid. */
const observations = new Slot<Observed>();

const MARKS: SetMarks = {
  hashLabel: ROLLOUT_HASH_LABEL,
  revision: ARGO_REVISION_ANNOTATION,
  history: 'rollout.argoproj.io/revision-history',
  desired: 'rollout.argoproj.io/desired-replicas',
  uncopied: ['notified.notifications.argoproj.io'],
};

export const hashOf = (set: ReplicaSet): string => own(set.metadata.labels, ROLLOUT_HASH_LABEL) ?? '';

/** Notes what a snapshot's Rollout runs, before anything can change it. */
export function observeFirst(api: Api, { metadata, spec, status }: Resolved): void {
  if (api.memory(observations).has(metadata.uid)) return;
  const isCurrent = status?.observedGeneration === String(metadata.generation);
  const hash = isCurrent && status.phase !== 'Degraded' ? status.currentPodHash : undefined;
  const steps = spec.strategy?.canary?.steps;
  api.memory(observations).set(metadata.uid, { template: spec.template, hash, steps, isPlayed: false });
}

/** A Rollout and its ReplicaSets during one reconcile. Models rolloutContext in rollout/context.go. */
export class Update extends OwnedSets<Resolved> {
  readonly marks = MARKS;
  readonly bounds: RolloutBounds;
  /** As it will be written. */
  status: RolloutStatus;
  /** Why the status moves on, if it does. */
  why: Why | undefined;
  /** What was assumed in order to end a wait, as a sentence. */
  assumed: string | undefined;
  wake: Wake | undefined;
  /** It waits as its strategy asks, so the progress deadline does not run. */
  isHeld = false;

  constructor(api: Api, rollout: Resolved) {
    super(api, rollout, (sets) => findNewSet(sets, rollout, api.memory(observations).get(rollout.metadata.uid)));
    this.bounds = rolloutBoundsOf(rollout);
    this.status = rollout.status ?? {};
  }

  get stableSet(): ReplicaSet | undefined {
    return this.sets.find((set) => hashOf(set) === this.status.stableRS);
  }

  /** Neither new nor stable. */
  get otherSets(): ReplicaSet[] {
    return this.oldSets.filter((set) => hashOf(set) !== this.status.stableRS);
  }

  get isPromoted(): boolean {
    return this.status.stableRS === this.status.currentPodHash;
  }

  /** Whether the new set is older than the stable one, by no more than `rollbackWindow` allows. */
  get isWithinRollbackWindow(): boolean {
    const { newSet, stableSet, api, owner } = this;
    if (!newSet || !stableSet) return false;
    const byAge = this.sets.toSorted(
      (a, b) => byCreation(a, b) || api.store.rankOf(a.metadata.uid) - api.store.rankOf(b.metadata.uid),
    );
    const distance = byAge.indexOf(stableSet) - byAge.indexOf(newSet);
    return distance > 0 && distance <= (owner.spec.rollbackWindow?.revisions ?? 0);
  }

  get observed(): Observed | undefined {
    return this.api.memory(observations).get(this.owner.metadata.uid);
  }

  observe(more: Partial<Observed>): void {
    const { observed } = this;
    if (observed) this.api.memory(observations).set(this.owner.metadata.uid, { ...observed, ...more });
  }

  note(status: RolloutStatus, why?: Why): void {
    this.status = { ...this.status, ...status };
    this.why = why ?? this.why;
  }

  /** Returns whether the size changes. */
  scale(set: ReplicaSet, replicas: number, because: string, field: FieldPath): boolean {
    const changes = sizeOf(set) !== replicas;
    if (changes) this.resize(set, replicas, { reason: 'update', because, field });
    return changes;
  }

  /** Makes the new revision the stable one. Models promoteStable() in rollout/sync.go. */
  promote(because: string, field: FieldPath): void {
    const { currentPodHash } = this.status;
    const text = `Revision ${this.newSet ? revisionOf(this.newSet) : ''} becomes the stable one: ${because}.`;
    this.note(
      { ...UNPAUSED, stableRS: currentPodHash, promoteFull: undefined },
      { reason: this.stableSet ? 'promoted' : 'first-revision', text, field },
    );
    this.api.event('Normal', 'RolloutCompleted', text);
  }
}

export const UNPAUSED: RolloutStatus = { pauseConditions: undefined, controllerPause: undefined };

/** Models FindNewReplicaSet() in utils/replicaset/replicaset.go. */
function findNewSet(
  sets: readonly ReplicaSet[],
  { spec, status }: Resolved,
  observed?: Observed,
): ReplicaSet | undefined {
  const known = isSameTemplate(observed?.template, spec.template) ? observed?.hash : undefined;
  const hash = known ?? templateHash(spec.template, status?.collisionCount);
  return (
    sets.find((set) => hashOf(set) === hash) ?? sets.find((set) => isSameTemplate(plainTemplateOf(set), spec.template))
  );
}
