import { code, ensure, type Json, list } from '../base';
import { check, type Checked } from './checker/check';
import type { CelType } from './checker/types';
import type { Environment } from './environment';
import { type Bindings, Interpreter } from './interpreter';
import { CompileError } from './syntax/expression';
import { Budget, EXPRESSION_WORK_MAX, OverBudget } from './values/budget';
import { type Input, toJson } from './values/json';
import { Failure, MapValue, type Result, RuntimeError, Unknown, type Value } from './values/values';

/** Messages and reasons are clauses, in lower case and with no full stop. */
export type Compilation =
  | { readonly status: 'compiled'; readonly program: Program }
  | { readonly status: 'invalid'; readonly message: string }
  | { readonly status: 'unknown'; readonly reason: string };

export type Evaluation =
  | Evaluated
  | { readonly status: 'error'; readonly message: string }
  | { readonly status: 'unknown'; readonly reason: string };

class Evaluated {
  readonly status = 'value';

  constructor(readonly value: Value) {}

  /** `undefined` for a value that JSON cannot hold, such as an optional or a quantity. */
  get json(): Json | undefined {
    return withinBudget(() => toJson(this.value, new Budget(EXPRESSION_WORK_MAX)));
  }
}

function withinBudget<T>(run: () => T): T | undefined {
  try {
    return run();
  } catch (error) {
    // Lazy fields that call on each other can outgrow the stack.
    if (error instanceof OverBudget || error instanceof RangeError) return undefined;
    throw error;
  }
}

export class Program {
  readonly type: CelType;

  constructor(
    private readonly text: string,
    readonly checked: Checked,
  ) {
    this.type = checked.typeOf(checked.root);
  }

  /** Whether it names this declared variable. */
  uses(variable: string): boolean {
    return this.checked.variables.has(variable);
  }

  evaluate(bindings: Bindings, budget: Budget): Evaluation {
    const interpreter = new Interpreter(this.checked, bindings, budget);
    const result = withinBudget(() => budget.forExpression(this.text, () => interpreter.run(this.checked.root)));
    if (result === undefined) return { status: 'unknown', reason: 'it takes more work than Drydock allows' };
    if (result instanceof Unknown) return { status: 'unknown', reason: result.message };
    return result instanceof Failure ? { status: 'error', message: result.message } : new Evaluated(result);
  }
}

export function compile(text: string, environment: Environment): Compilation {
  try {
    const program = new Program(text, check(text, environment));
    const { resultTypes } = environment;
    if (!resultTypes || resultTypes.some((type) => type.is(program.type))) return { status: 'compiled', program };
    const wanted = resultTypes.map((type) => code(String(type)));
    return {
      status: 'invalid',
      message: `it gives ${code(String(program.type))}, and must give ${list(wanted, 'or')}`,
    };
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const { status, message } = error;
    return status === 'invalid' ? { status, message } : { status, reason: message };
  }
}

/** A value that only the real cluster knows. The reason is a clause, such as "it asks who sends the request". */
export const unknown = (reason: string): Unknown => new Unknown(reason);

/** An object whose fields are each computed once, on first use, as a policy's `variables` are. */
export const lazyFields = (fields: ReadonlyMap<string, () => Evaluation>): Input => new LazyFields(fields);

class LazyFields extends MapValue {
  private readonly results = new Map<string, Result>();

  constructor(private readonly fields: ReadonlyMap<string, () => Evaluation>) {
    super();
  }

  keys(): string[] {
    return [...this.fields.keys()];
  }

  get(key: Value): Result | undefined {
    if (typeof key !== 'string') return undefined;
    const compute = this.fields.get(key);
    return compute && ensure(this.results, key, () => resultOf(compute()));
  }

  /** As in Kubernetes, a test of presence computes the field, and shares its failure. */
  override has(key: Value): boolean | Failure {
    const result = this.get(key);
    return result instanceof Failure ? result : result !== undefined;
  }
}

function resultOf(evaluation: Evaluation): Result {
  if (evaluation.status === 'value') return evaluation.value;
  return evaluation.status === 'error' ? new RuntimeError(evaluation.message) : new Unknown(evaluation.reason);
}
