import type { Release } from '../kube';
import type { CelType } from './checker/types';

/** What an expression is compiled in. */
export interface Environment {
  readonly release: Release;
  /** A name may have dots, as `authorizer.requestResource` has. */
  readonly variables: Readonly<Record<string, CelType>>;
  /** The result must be of exactly one of these. `dyn` fits only if it is listed. */
  readonly resultTypes?: readonly CelType[];
  /** The cluster already holds the expression, so it may use functions that a new one may use only a release later. */
  readonly isStored?: boolean;
}
