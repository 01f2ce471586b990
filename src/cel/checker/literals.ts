import { code } from '../../base';
import { compilePattern } from '../../kube';
import { clausesOf } from '../library/string-format';
import { type Call, CompileError, type Expression, type Item } from '../syntax/expression';
import { parseDuration, parseTimestamp } from '../values/time';
import { Failure } from '../values/values';
import type { Checked } from './check';
import { type CelType, isOptional } from './types';

function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'literal':
    case 'name':
      return [];
    case 'select':
      return [expression.operand];
    case 'call':
      return expression.args;
    case 'list':
      return expression.items.map(({ value }) => value);
    case 'map':
      return expression.entries.flatMap(({ key, value }) => [key, value]);
    case 'comprehension':
      return [expression.range, ...(expression.filter ? [expression.filter] : []), expression.body];
    case 'optionalMap':
      return [expression.operand, expression.body];
  }
}

/** What the API server asks of literals, beyond their types. Models cel-go's cel/validator.go. */
export function checkLiterals(checked: Checked): void {
  const itemType = (item: Item): CelType => {
    const type = checked.typeOf(item.value);
    return item.isOptional && isOptional(type) ? type.parameter(0) : type;
  };
  const visit = (expression: Expression, mayMix: boolean): void => {
    if (expression.kind === 'call') checkArguments(expression);
    if (expression.kind === 'list' && !mayMix) checkAlike(expression.items.map(itemType), 'items of a list');
    if (expression.kind === 'map' && !mayMix) {
      const keys = expression.entries.map(({ key }) => checked.typeOf(key));
      checkAlike(keys, 'keys of a map');
      checkAlike(expression.entries.map(itemType), 'values of a map');
    }
    const isFormat = expression.kind === 'call' && expression.name === 'format';
    for (const child of childrenOf(expression)) visit(child, mayMix || isFormat);
  };
  visit(checked.root, false);
}

function checkAlike([first, ...others]: readonly CelType[], what: string): void {
  const odd = first && others.find((type) => !type.is(first));
  if (!odd) return;
  throw new CompileError(`the ${what} must be of one type, not ${code(String(first))} and ${code(String(odd))}`);
}

function textIn(expression: Expression | undefined): string | undefined {
  return expression?.kind === 'literal' && typeof expression.value === 'string' ? expression.value : undefined;
}

function checkArguments({ name, args }: Call): void {
  const [first, second] = [textIn(args[0]), textIn(args[1])];
  if (second !== undefined && ['matches', 'find', 'findAll'].includes(name) && !compilePattern(second))
    throw new CompileError(`${code(second)} is not a regular expression in Go's RE2 syntax`);
  if (first === undefined) return;
  const parse = name === 'duration' ? parseDuration : name === 'timestamp' ? parseTimestamp : undefined;
  if (parse?.(first) instanceof Failure) throw new CompileError(`${code(first)} is not a ${name}`);
  if (name === 'format' && args[1]?.kind === 'list' && clausesOf(first)?.length !== args[1].items.length)
    throw new CompileError(`the clauses of ${code(first)} do not match the values that \`format\` is given`);
}
