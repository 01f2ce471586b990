import type { FieldPath } from '../../base';
import type { ObjectRef } from '../object';
import type { KubeObject, Labels, LabelSelector } from '../types';
import type { Named } from '../written';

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
  /** The bounds within which it keeps the replicas of that workload, unless it is switched off. */
  replicaRange?(object: T): ReplicaRange | undefined;
  /** The Services whose pods it scrapes. */
  serviceSelector?(object: T): SelectorField | undefined;
  /** What an operator, which the simulation does not run, creates or adds to because of it. */
  makes?(object: Named): Made[];
  /** What an unknown operator may create because of it. A guess is no evidence: it only holds a finding back. */
  mayMake?(object: Named): ObjectRef[];
  /** The labels of the pods that an operator runs because of it, for each sort of pod. */
  podLabels?(object: Named): Labels[];
}

export interface ReplicaRange {
  readonly min: number;
  readonly max: number;
  readonly minPath: FieldPath;
}

/** An object that an operator writes. */
export interface Made {
  /** Without a namespace, it is written to those that are chosen at run time. */
  readonly ref: ObjectRef;
  /** The product that writes it, as `AddOn.name`. */
  readonly by: string;
  /** The field that its name comes from. */
  readonly path: FieldPath;
  /** All the keys of a Secret or ConfigMap, if they are known. One that the user chose has the field that says so. */
  readonly keys?: readonly MadeKey[];
  /** The operator only adds its keys to an object that something else creates. */
  readonly isMerged?: boolean;
  readonly service?: MadeService;
}

export interface MadeKey {
  readonly key: string;
  readonly path?: FieldPath;
}

export interface MadeService {
  readonly labels: Labels;
  readonly selector: Labels;
  readonly ports: readonly { readonly name?: string; readonly port: number; readonly targetPort?: string | number }[];
}

export type SelectorRole =
  | 'service'
  | 'controller'
  | 'budget'
  | 'policy'
  | 'peer'
  | 'affinity'
  | 'anti-affinity'
  | 'spread'
  | 'monitor'
  | 'mesh';

/** A field that selects pods. */
export interface SelectorField {
  readonly role: SelectorRole;
  readonly path: FieldPath;
  readonly selector: LabelSelector;
  /** The field that holds the map of labels, if that is not its `matchLabels`. */
  readonly labelsPath?: FieldPath;
  /** The namespaces in which it selects, by name or by label, if not in its object's own. */
  readonly namespaces?: readonly string[];
  readonly namespaceSelector?: LabelSelector;
  /** The ports that a monitor scrapes, by name. */
  readonly ports?: readonly { readonly name: string; readonly path: FieldPath }[];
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
  /** A Service that the API server calls. It is optional if requests go through without it. */
  | 'api'
  | 'certificate'
  | 'scale-target'
  /** An Argo Rollout's controller does nothing without it. */
  | 'rollout'
  | 'governing-service'
  /** A Secret, ConfigMap or claim that an operator or a chart reads. */
  | 'credentials'
  /** What does a part of the work: an issuer, a secret store, a GatewayClass. */
  | 'provider'
  /** What it attaches to: a route's Gateway, a pooler's database cluster. */
  | 'parent'
  /** What it watches or sets options for. */
  | 'subject'
  /** A host name in a mesh. It means this Service unless the mesh's own registry has the name. */
  | 'host'
  // These are a deployer's.
  | 'dependency'
  | 'source'
  | 'chart'
  | 'settings'
  | 'project';

/** A field that names another object. */
export interface Reference {
  readonly ref: ObjectRef;
  readonly use: Use;
  /** The field that holds the name. */
  readonly path: FieldPath;
  /** The kinds that the field is meant to name, where a `kind` beside it chooses among them. */
  readonly kinds?: readonly string[];
  /** The pod starts even if the object or the key is missing. */
  readonly optional: boolean;
  /** Only the field's name says so: it is in a chart's values, or in an object of a kind that is not known. */
  readonly isGuessed?: boolean;
  /** The keys of a ConfigMap or Secret that it asks for. With none, it takes all. */
  readonly keys: readonly { readonly key: string; readonly path: FieldPath }[];
  /** The name of the volume that the object fills. */
  readonly volume?: string;
  /** The port of a backend. */
  readonly port?: { readonly value: string | number; readonly path: FieldPath };
}
