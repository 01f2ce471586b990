import type { FieldPath } from '../../../base';
import type { Refusal } from '../../../kube';
import { refuse } from '../refusals';

/** Ends a merge from deep within it. `attempt` turns it into a refusal, so it never leaves this folder. */
export class PatchError extends Error {
  constructor(
    message: string,
    readonly path?: FieldPath,
  ) {
    super(message);
  }
}

export type Attempt<T> =
  { readonly value: T; readonly refusal?: undefined } | { readonly refusal: Refusal; readonly value?: undefined };

export function attempt<T>(merge: () => T): Attempt<T> {
  try {
    return { value: merge() };
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    return { refusal: refuse('malformed', error.message, error.path) };
  }
}
