import type { FieldPath, Json } from '../base';
import type { Violation } from './violation';
import type { Origin } from './origin';

/** Kubernetes' error types, and the two faults that stop a request before validation. */
export type FieldErrorType =
  | 'Required value'
  | 'Invalid value'
  | 'Forbidden'
  | 'Unsupported value'
  | 'Duplicate value'
  | 'Too long'
  | 'Too many'
  | 'Not found'
  | 'Internal error'
  | 'unknown field'
  | 'wrong type';

/** The one change that mends a field, where there is only one answer. */
export type Remedy =
  | { readonly action: 'quote' }
  | { readonly action: 'rename'; readonly to: string }
  | { readonly action: 'replace'; readonly with: Json }
  | { readonly action: 'move'; readonly to: FieldPath };

export interface FieldError {
  readonly type: FieldErrorType;
  /** The path as Kubernetes prints it. */
  readonly field: string;
  /** The same field in the object as written. It can differ: `spec.template.labels` is under `metadata`. */
  readonly path: FieldPath;
  /** A plain sentence in our own words, with `code` in backticks. It never holds a Secret's value. */
  readonly explanation: string;
  /** The fault is in the key at `path`, not in its value. */
  readonly inKey?: boolean;
  /** The value is fine for a new object, but may not replace the one that is stored. */
  readonly immutable?: boolean;
  /** It is met while the body is decoded, though it is told as an invalid value. */
  readonly isUndecodable?: boolean;
  /** For a CEL rule of a definition: where the rule is written, and the fields that it read. */
  readonly source?: Origin;
  readonly reads?: readonly FieldPath[];
  readonly remedy?: Remedy;
}

export type RefusalReason =
  | 'unknown-kind'
  | 'removed-api'
  | 'too-large'
  | 'malformed'
  | 'invalid'
  | 'not-found'
  | 'already-exists'
  | 'conflict'
  /** The client's own: the object exists, and is not of its release. */
  | 'not-owned'
  /** The client's own: it is in a List, which the client checks itself. */
  | 'faulty-list'
  /** Flux's own: the object names no namespace, or has not been decrypted. */
  | 'no-namespace'
  | 'encrypted'
  | 'namespace-missing'
  | 'namespace-terminating'
  | 'service-account-missing'
  | 'class-missing'
  | 'limit-range'
  | 'quota'
  | 'pod-security'
  | 'policy'
  | 'disruption-budget'
  | 'forbidden';

/** Why the API server refused a request. */
export interface Refusal {
  readonly reason: RefusalReason;
  /** One plain sentence. With `errors` it only introduces them. */
  readonly message: string;
  readonly errors: readonly FieldError[];
  /** The wrong types and unknown fields for which a server-side apply fails, though its answer does not list them. */
  readonly schemaErrors?: readonly FieldError[];
  /** The field to change, for a refusal without `errors`. */
  readonly path?: FieldPath;
  readonly remedy?: Remedy;
  /** The other object involved: the quota that is full, the namespace that is missing. */
  readonly party?: { readonly kind: string; readonly name: string; readonly namespace?: string };
  /** What the API server warned of all the same. */
  readonly warnings?: readonly ApiWarning[];
  /** All that admission policies hold against the request, if one of them denies it. */
  readonly violations?: readonly Violation[];
}

/** A warning about something that the API server accepted. */
export interface ApiWarning {
  readonly reason:
    | 'deprecated'
    | 'dropped-field'
    | 'duplicate-port-name'
    | 'newer-kubernetes'
    | 'not-evaluated'
    | 'pod-security'
    | 'policy'
    | 'pruned-field'
    /** A value breaks a CEL rule, but the update leaves it as it was. */
    | 'ratcheted'
    | 'suspect-value';
  readonly message: string;
  readonly path?: FieldPath;
  readonly remedy?: Remedy;
  readonly violation?: Violation;
}
