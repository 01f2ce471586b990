import type { FieldPath } from '../../base';
import type { ObjectRef, Refusal } from '../../kube';
import type { Explained } from './pod-notes';

/** A reason for which Argo Rollouts rejects a Rollout. */
export interface SpecFault {
  /** A sentence. */
  readonly text: string;
  readonly path: FieldPath;
  /** The object that does not agree with the Rollout: in which field, and with which value it would. */
  readonly party?: { readonly ref: ObjectRef; readonly path?: FieldPath; readonly meant?: string };
}

/** What holds up a workload. */
export type WorkloadWait = Explained &
  /** `kind` is what it tried to create, from the field at `path`, within which the refusal's own paths lie. */
  (
    | { readonly reason: 'create-refused'; readonly kind: string; readonly refusal: Refusal }
    /** Each pod that it makes fails or is removed, so it would replace them for ever. */
    | { readonly reason: 'pods-lost' }
    /** A StatefulSet goes no further until this pod is ready or gone. */
    | { readonly reason: 'pod'; readonly ref: ObjectRef }
    /** A StatefulSet makes a pod only once this claim, which is being deleted, is gone. */
    | { readonly reason: 'claim'; readonly ref: ObjectRef }
    /** `on-delete` and `partition`: some pods keep an older template. */
    | { readonly reason: 'paused' | 'suspended' | 'on-delete' | 'partition' | 'progress-deadline' }
    /** A `Recreate` rollout could go on, but nothing wakes its controller. */
    | { readonly reason: 'overlooked' }
    /** An Argo Rollout is rejected, for faults in its own spec or between that and the objects that it names. */
    | { readonly reason: 'invalid-spec'; readonly faults: readonly SpecFault[] }
    /** An Argo Rollout is rejected until this object exists. */
    | { readonly reason: 'missing-part'; readonly ref: ObjectRef }
    /** No node meets a DaemonSet's selectors and tolerations. */
    | { readonly reason: 'no-nodes' }
    /** Something else keeps undoing what an autoscaler does to this workload. */
    | { readonly reason: 'contested'; readonly ref: ObjectRef }
    | { readonly reason: 'missing-target'; readonly ref: ObjectRef }
  );

export type WorkloadIncident = Explained &
  (
    | { readonly reason: 'adopted' | 'released'; readonly ref: ObjectRef }
    | { readonly reason: 'autoscaled'; readonly ref: ObjectRef; readonly from: number; readonly to: number }
    /** `cause` is the reason of its Failed condition, such as `BackoffLimitExceeded`. */
    | { readonly reason: 'job-failed'; readonly cause: string }
    /** A StatefulSet's retention policy hands this claim to the garbage collector, along with a condemned pod. */
    | { readonly reason: 'claim-condemned'; readonly ref: ObjectRef }
  );
