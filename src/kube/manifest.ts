import type { Json, JsonObject } from '../base';
import type { Origin } from './origin';

/** One object as kubectl read it from a file. Nothing in it has been checked, and it is never mutated. */
export interface Manifest {
  readonly body: JsonObject;
  readonly origin: Origin;
  /** It is in a chart's `crds/`, which Helm sends on a first install only. */
  readonly isFromCrdsFolder?: boolean;
  /** It is encrypted with SOPS, and `body` stands in for what it decrypts to. */
  readonly isEncrypted?: boolean;
  /** `body` stands in for what only a cluster with the HPAScaleToZero feature gate takes. */
  readonly scalesToZero?: boolean;
}

/** A change to what is written, apart from how the text is laid out. */
export type ManifestEdit =
  /** Adds the field, and any map above it, if it is missing. The file gets `written`, where a render turns that into `value`. */
  | { readonly action: 'set'; readonly at: Origin; readonly value: Json; readonly written?: string }
  | { readonly action: 'remove'; readonly at: Origin }
  | { readonly action: 'rename'; readonly at: Origin; readonly to: string }
  /** Moves the whole document at `at` in front of another, which may be in another source. */
  | { readonly action: 'move-before'; readonly at: Origin; readonly before: Origin }
  /** Adds a document after the one at `at`. */
  | { readonly action: 'insert-after'; readonly at: Origin; readonly body: JsonObject };
