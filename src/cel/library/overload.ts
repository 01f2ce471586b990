import type { CelType } from '../checker/types';
import type { Budget } from '../values/budget';
import type { Result, Value } from '../values/values';

/** One signature of a function, method or operator. */
export interface Overload {
  readonly name: string;
  /** A method's receiver is its first parameter. */
  readonly isMethod: boolean;
  readonly parameters: readonly CelType[];
  readonly result: CelType;
  /** The first minor release that takes it in a new expression. For a library, that is one after the release that has it. */
  readonly since: number;
  /** `undefined` if the values are not of its types. */
  apply(args: readonly Value[], budget: Budget): Result | undefined;
}

type TypesOf<Args extends Value[]> = { readonly [I in keyof Args]: CelType<Args[I]> };

/** One with no body is declared only: the interpreter evaluates it, or all its arguments are unknown. */
type Declare = <Args extends Value[]>(
  name: string,
  parameters: TypesOf<Args>,
  result: CelType,
  body?: NoInfer<(...args: [...Args, budget: Budget]) => Result>,
) => Overload;

function fit<Args extends Value[]>(args: readonly Value[], parameters: TypesOf<Args>): args is Args {
  return parameters.every((type, i) => type.holds(args[i] ?? null));
}

const declare =
  (isMethod: boolean): Declare =>
  (name, parameters, result, body) => ({
    name,
    isMethod,
    parameters,
    result,
    since: 0,
    apply: (args, budget) => (fit(args, parameters) ? body?.(...args, budget) : undefined),
  });

export const func = declare(false);
export const method = declare(true);

export const since = (minor: number, overloads: readonly Overload[]): Overload[] =>
  overloads.map((overload) => ({ ...overload, since: minor }));
