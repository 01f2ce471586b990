// What each kind of generator is given.
import type { FieldPath, JsonObject } from '../../../../base';
import { leavesOf } from '../../../../base';
import type { Labels } from '../../../../kube';
import type { Expansion, ExpansionContext } from '../../expansion';
import { printed } from './functions';
import type { ParameterSet, Templater } from './templater';

export const APPLICATIONS_MAX = 2000;
const PARAMETER_SETS_MAX = 100_000;

/** One expansion of an ApplicationSet. */
export interface Generation {
  readonly context: ExpansionContext;
  readonly templater: Templater;
  /** What is to be said, though Applications are generated. */
  readonly remarks: Expansion[];
  /** How many its generators have made so far. */
  parameterSets: number;
}

export interface Generator {
  /** Such as the map under `git`, with the parameters of `outer` filled in. */
  readonly settings: JsonObject;
  readonly field: FieldPath;
  /** For the second generator of a matrix: what the first has given. */
  readonly outer: ParameterSet | undefined;
}

/** With dotted keys, and every value as a text. */
export function flattened(values: JsonObject): Labels {
  return Object.fromEntries(leavesOf(values).map(([path, value]) => [path.join('.'), printed(value)]));
}

export function checkCount(count: number, field: FieldPath, { templater }: Generation): void {
  if (count > APPLICATIONS_MAX) throw templater.pastLimit(`${APPLICATIONS_MAX} Applications`, field);
}

/** Those that a selector then drops count too, or a matrix could multiply without end and keep none. */
export function countParameterSets(count: number, field: FieldPath, generation: Generation): void {
  if ((generation.parameterSets += count) > PARAMETER_SETS_MAX)
    throw generation.templater.pastLimit(`${PARAMETER_SETS_MAX} sets of parameters`, field);
}
