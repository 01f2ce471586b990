// Go's `printf` does not fail on an argument that its format does not fit. It prints `%!d(float64=80)` and goes on.
import { type Json, type JsonObject, groupBy, valueAt } from '../../base';
import type { Chart, ChartFile } from '../chart';
import { templateOf } from '../template/entries';
import { mayBeRendered, readsOf } from '../template/reads';
import { siteKey } from '../template/read';
import type { Expression, Node } from '../template/syntax';
import { isExact } from '../value-path';
import type { Slip } from './slip';

const VERB = /%[-+# 0-9.]*([a-zA-Z%])/g;

export function misfitFormatsIn(chart: Chart, [values = {}]: readonly JsonObject[]): Slip[] {
  const readsAt = groupBy(readsOf(chart).reads.filter(mayBeRendered), ({ at }) => siteKey(at));
  /** Only for a value that is named by itself. */
  const givenFor = (file: ChartFile, argument: Expression): Json | undefined => {
    const reads = argument.type === 'field' ? readsAt.get(siteKey({ file, ...argument })) : undefined;
    const [read, ...others] = reads?.filter(({ at }) => at.end === argument.end) ?? [];
    return read && isExact(read.path) && others.every(({ path }) => path === read.path)
      ? valueAt(values, read.path)
      : undefined;
  };
  return chart.templates.flatMap((file) =>
    [...printfsIn(file)].flatMap(({ args: [format, ...args] }): Slip | [] => {
      if (format?.type !== 'literal' || typeof format.value !== 'string' || /%[[*]/.test(format.value)) return [];
      const at = { file, start: format.start, end: format.end };
      const verbs = [...format.value.matchAll(VERB)].flatMap(([, verb = '']) => (verb === '%' ? [] : verb));
      if (verbs.length !== args.length) return { type: 'argument-count', at, verbs: verbs.length, given: args.length };
      const index = args.findIndex((argument, i) => !fits(verbs[i], givenFor(file, argument)));
      const [argument, verb] = [args[index], verbs[index]];
      return argument && verb
        ? { type: 'argument-type', at: { file, start: argument.start, end: argument.end }, verb }
        : [];
    }),
  );
}

/** A number in a values file is a float to Helm, so not even `%d` fits it. */
function fits(verb: string | undefined, given: Json | undefined): boolean {
  if (typeof given === 'number' || typeof given === 'boolean') return verb !== 's' && verb !== 'd';
  return typeof given !== 'string' || given === '' || verb !== 'd';
}

function* printfsIn(file: ChartFile): Generator<Expression & { type: 'call' }> {
  function* inExpression(expression: Expression): Generator<Expression & { type: 'call' }> {
    // What `fail` and `required` say is no part of the render.
    if (expression.type === 'call' && (expression.name === 'fail' || expression.name === 'required')) return;
    if (expression.type === 'call' && expression.name === 'printf') yield expression;
    if ('args' in expression) for (const argument of expression.args) yield* inExpression(argument);
  }
  function* inNodes(nodes: readonly Node[]): Generator<Expression & { type: 'call' }> {
    for (const node of nodes) {
      if (node.type === 'text') continue;
      yield* inExpression(node.action.expression);
      if (node.type !== 'action') yield* inNodes([...node.body.nodes, ...(node.otherwise?.nodes ?? [])]);
    }
  }
  const { nodes, definitions } = templateOf(file);
  for (const each of file.text.includes('printf') ? [nodes, ...definitions.values()] : []) yield* inNodes(each);
}
