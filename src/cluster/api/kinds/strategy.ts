import type { JsonObject } from '../../../base';
import type { FieldError, Gate, Release } from '../../../kube';
import type { Review } from '../admission/plugin';
import type { Field } from '../validation/field';
import type { TextRule } from '../validation/text';
import type { DraftOf, ServedKind, ServedKinds } from './drafts';
import type { Warnings } from './shared/warnings';

/** Whether a field is set and its gate is off. If so, the user is told that it is dropped. */
export type Drops = <T>(at: Field<T>, gate: Gate) => boolean;

/**
 * All that the API server does differently for one built-in kind. The hooks run in the order listed here, and edit the
 * object in place. Until it is validated, an object's fields have the right types, but any may be missing.
 */
export interface StrategyFor<Decoded, Valid> {
  /** What `metadata.name` must look like, if not a DNS subdomain. */
  readonly nameRule?: TextRule;
  /** Whether a finalizer may lack a domain. */
  readonly allowsBareFinalizers?: boolean;
  /** Whether it goes without `metadata.generation`. */
  readonly hasNoGeneration?: boolean;
  /** Whether a change of annotations raises the generation, as one of `spec` does. */
  readonly annotationsAreIntent?: boolean;
  /** Replaces whatever status a new object was sent with. */
  readonly initialStatus?: JsonObject;
  /** Runs right after decoding, before admission. */
  applyDefaults?(object: Decoded): void;
  /** Takes what must be unique in the cluster. Runs after mutating admission, and an error here ends the request. */
  allocate?(object: Decoded, old: Valid | undefined, review: Review): FieldError[];
  /** Drops the fields whose feature gate is off, where that takes more than the gate's `fields` can say. */
  dropDisabledFields?(at: Field<Decoded>, drops: Drops, old: Decoded | undefined): void;
  /** Sets what the server owns, and drops what it ignores. The object has its uid by now, and the status of `old`. */
  prepare?(object: Decoded, old: Decoded | undefined, release: Release): void;
  /** Checks all but the metadata that every kind has. */
  validate?(at: Field<Decoded>, old: Decoded | undefined): void;
  /** Deprecations that change nothing yet are left out. */
  warnings?(object: Valid, release: Release): Warnings;
  /** Whether the API server refuses to delete the object. */
  isUndeletable?(object: Valid): boolean;
}

export type Strategy<K extends ServedKind> = StrategyFor<DraftOf<K>, ServedKinds[K]>;
