import type { FieldPath } from '../../kube/json';
import type { ObjectRef } from '../../kube/object';
import type { Refusal } from '../../kube/refusal';

/** `path` is the field to change, in the workload. */
interface Explained {
  readonly text: string;
  readonly path?: FieldPath;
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
    | { readonly reason: 'paused' | 'suspended' | 'on-delete' | 'progress-deadline' }
    | { readonly reason: 'missing-target'; readonly ref: ObjectRef }
  );

export type WorkloadIncident = Explained &
  (
    | { readonly reason: 'adopted' | 'released'; readonly ref: ObjectRef }
    | { readonly reason: 'autoscaled'; readonly ref: ObjectRef; readonly from: number; readonly to: number }
  );
