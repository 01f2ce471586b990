import type { FieldPath } from '../../../kube/json';
import type { ObjectRef } from '../../../kube/object';
import type { ApiWarning, Refusal } from '../../../kube/refusal';
import type { KubeObject, ObjectOf } from '../../../kube/types';
import type { Lookup } from '../../knowledge';
import type { Objects } from '../../store/store';

/** One create or update, as an admission plugin sees it. */
export interface Review {
  readonly object: KubeObject;
  readonly old: KubeObject | undefined;
  readonly store: Objects;
  readonly warnings: ApiWarning[];
  readonly lookUp: <K extends string>(ref: ObjectRef & { kind: K }, path?: FieldPath) => Lookup<ObjectOf<K>>;
}

/** A mutating plugin edits `review.object` in place, before validation; a validating one reads it afterwards. */
export type Plugin = (review: Review) => Refusal | undefined;
