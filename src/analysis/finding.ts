import type { ManifestEdit, Origin, Remedy } from '../kube';

export type Severity = 'error' | 'warning' | 'information';

/** A place to mark. If the field is not written, its nearest ancestor that is gets the mark. */
export interface Place extends Origin {
  /** By default a scalar's value, or the key of a map or list. */
  readonly part?: 'key' | 'value';
}

export interface Related {
  readonly at: Place;
  readonly message: string;
}

export interface Fix {
  readonly title: string;
  readonly edits: readonly ManifestEdit[];
}

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  /** The consequence, then the cause. Plain text, with `code` in backticks. */
  readonly message: string;
  readonly at: Place;
  readonly related: readonly Related[];
  /** The one edit at `at` that mends it, if there is only one. */
  readonly remedy?: Remedy;
  /** Edits that may mend it. Offer only those that `fixesFor` has proved. */
  readonly proposals?: readonly Fix[];
  /** The finding is about an invalid value at `at`, so it is dropped if that value is a placeholder. */
  readonly invalidValue?: boolean;
  /** It is drawn from what the set lacks, so it is dropped while a file of the set cannot be read. */
  readonly restsOnAbsence?: boolean;
  /** It rests on an object that has nearly the wanted name, so a part of the set that is not at hand is no excuse. */
  readonly isUnmistakable?: boolean;
  /** The fields whose values decide it, where those are not only the one at `at`. */
  readonly restsOn?: readonly Origin[];
}

export function placeKey({ source, document, path }: Place): string {
  return JSON.stringify([source, document, path]);
}
