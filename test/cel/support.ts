import { type Bindings, Budget, compile, DYN, type Environment, type Evaluation } from '../../src/cel';
import { DEFAULT_RELEASE } from '../../src/kube';

export const environment: Environment = { release: DEFAULT_RELEASE, variables: {}, isStored: true };

/** Each binding is declared as `dyn`. */
export function evaluate(text: string, bindings: Bindings = {}, budget = new Budget()): Evaluation {
  const variables = Object.fromEntries(Object.keys(bindings).map((name) => [name, DYN]));
  const compiled = compile(text, { ...environment, variables });
  if (compiled.status !== 'compiled') throw new Error(`${text}: ${JSON.stringify(compiled)}`);
  return compiled.program.evaluate(bindings, budget);
}

/** The value as JSON, or else `error` or `unknown`. */
export function outcome(text: string, bindings?: Bindings, budget?: Budget): unknown {
  const evaluation = evaluate(text, bindings, budget);
  return evaluation.status === 'value' ? evaluation.json : evaluation.status;
}
