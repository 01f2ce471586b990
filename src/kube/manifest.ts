import type { JsonObject } from './json';
import type { Origin } from './origin';

/** One object as kubectl read it from a file. Nothing in it has been checked, and nobody mutates it. */
export interface Manifest {
  readonly body: JsonObject;
  readonly origin: Origin;
}
