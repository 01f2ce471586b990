import type { FieldPath, JsonObject } from '../../../base';
import type { Overruns } from '../../../cel';
import type { FieldError, Origin, Release, Shape } from '../../../kube';
import type { Resource } from '../client';
import type { Faults } from './decoder';

/** What a codec's own validation needs to know of a write. */
export interface Validation {
  readonly release: Release;
  /** Every value is the real one, even if it looks like a placeholder. */
  readonly isExact: boolean;
  /** With the name that was generated for it, if any was. */
  readonly metadata: JsonObject;
  /** Where the definition of a custom kind is written. */
  readonly source: Origin | undefined;
  readonly overruns: Overruns;
}

export interface Decoded {
  /** A private copy in the stored version, which may be edited in place. */
  readonly object: JsonObject;
  readonly faults: Faults;
  /** Validation beyond the kind's strategy, such as a custom resource's schema. It may add to the warnings. */
  readonly validate?: (validation: Validation) => readonly FieldError[];
}

export interface Context {
  /** The object that is being updated, as it is served. */
  readonly live: JsonObject | undefined;
  /** Without one, the fields of every release are read, as from a snapshot. */
  readonly release: Release | undefined;
  /** The request is to the status subresource. */
  readonly writesStatus?: boolean;
}

/** How one version of one kind is read and served. */
export interface Codec {
  readonly resource: Resource;
  readonly shape: Shape;
  /** Whether `status` is written only through its subresource. */
  readonly hasStatus: boolean;
  /** The field that the scale subresource writes. */
  readonly scalePath?: FieldPath;
  decode(body: JsonObject, context: Context): Decoded;
  serve(stored: JsonObject): JsonObject;
}
