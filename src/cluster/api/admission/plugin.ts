import { type FieldPath, own } from '../../../base';
import {
  type ApiWarning,
  compareText,
  type Draft,
  isKind,
  type KubeObject,
  type ObjectOf,
  type ObjectRef,
  type Pod,
  type Refusal,
  type Release,
} from '../../../kube';
import type { Knowledge, Lookup } from '../../knowledge';
import type { Objects } from '../../store/store';

/** One create or update, as an admission plugin sees it. */
export interface Review {
  readonly object: KubeObject;
  readonly old: KubeObject | undefined;
  readonly isDryRun: boolean;
  readonly release: Release;
  readonly store: Objects;
  readonly knowledge: Knowledge;
  readonly warnings: ApiWarning[];
  readonly lookUp: <K extends string>(ref: ObjectRef & { kind: K }, path?: FieldPath) => Lookup<ObjectOf<K>>;
}

/** A mutating plugin edits `review.object` in place, before validation; a validating one reads it afterwards. */
export type Plugin = (review: Review) => Refusal | undefined;

/** The object under review, if it is a pod that is being created. */
export function newPodOf({ object, old }: Review): Draft<Pod> | undefined {
  return !old && isKind(object, 'Pod') ? object : undefined;
}

/** The newest class that one of these annotations marks as the default. A tie goes to the first by name. */
export function defaultClassOf<T extends KubeObject>(classes: readonly T[], ...annotations: string[]): T | undefined {
  return classes
    .filter(({ metadata }) => annotations.some((key) => own(metadata.annotations, key) === 'true'))
    .sort(
      ({ metadata: a }, { metadata: b }) =>
        compareText(b.creationTimestamp ?? '', a.creationTimestamp ?? '') || compareText(a.name, b.name),
    )[0];
}
