import type { FieldPath } from '../../base';
import type { ObjectRef } from '../object';
import type { KubeObject, LabelSelector } from '../types';

/** What code that handles any kind alike needs to know of one kind. A kind has only the traits that apply to it. */
export interface Traits<T extends KubeObject = KubeObject> {
  /** For a custom workload: whether its fields have the types that its controller reads. If not, it has no pods. */
  isWellTyped?(object: T): boolean;
  /** From the object to the map that holds its pods' `metadata` and `spec`. It is empty for a Pod. */
  readonly podTemplate?: FieldPath;
  /** Its pods are meant to finish. */
  readonly isBatch?: boolean;
  /** Its `spec.selector` selects pods. */
  readonly selector?: {
    readonly role: SelectorRole;
    /** It is a plain map of labels, not a LabelSelector. */
    readonly isLabelMap?: boolean;
  };
  /** It has the `scale` subresource, which an autoscaler finds through this `apiVersion`. */
  readonly scale?: { readonly apiVersion: string };
  /** A new template replaces its pods, as the field at this path says. */
  readonly rolloutStrategy?: FieldPath;
  /** Where it counts the pods that are ready, and the pods that it wants. */
  readonly health?: { readonly ready: FieldPath; readonly wanted: FieldPath };
  /** The fields that select pods, other than `spec.selector` and those of its pod template. */
  otherSelectors?(object: T): SelectorField[];
  /** The fields that name other objects, other than those of its pod template. */
  references?(object: T): Reference[];
  /** The workload whose number of replicas it sets. */
  scaleTarget?(object: T): ObjectRef;
  /** What an operator, which the simulation does not run, creates or adds to because of it. */
  makes?(object: T): ObjectRef[];
}

export type SelectorRole =
  'service' | 'controller' | 'budget' | 'policy' | 'peer' | 'affinity' | 'anti-affinity' | 'spread';

/** A field that selects pods. */
export interface SelectorField {
  readonly role: SelectorRole;
  readonly path: FieldPath;
  readonly selector: LabelSelector;
  /** The namespaces in which it selects, by name or by label, if not in its object's own. */
  readonly namespaces?: readonly string[];
  readonly namespaceSelector?: LabelSelector;
}

/** What the named object is needed for. */
export type Use =
  | 'env'
  | 'volume'
  | 'pull-secret'
  | 'account'
  | 'class'
  | 'storage-class'
  | 'backend'
  | 'certificate'
  | 'scale-target'
  /** An Argo Rollout's controller does nothing without it. */
  | 'rollout'
  | 'governing-service';

/** A field that names another object. */
export interface Reference {
  readonly ref: ObjectRef;
  readonly use: Use;
  /** The field that holds the name. */
  readonly path: FieldPath;
  /** The pod starts even if the object or the key is missing. */
  readonly optional: boolean;
  /** The keys of a ConfigMap or Secret that it asks for. With none, it takes all. */
  readonly keys: readonly { readonly key: string; readonly path: FieldPath }[];
  /** The name of the volume that the object fills. */
  readonly volume?: string;
  /** The port of a backend. */
  readonly port?: { readonly value: string | number; readonly path: FieldPath };
}
