import { code } from '../../base';
import { compilePattern, type Release } from '../../kube';
import { clausesOf } from '../library/string-format';
import { type Call, CompileError, type Expression, type Item } from '../syntax/expression';
import { Budget } from '../values/budget';
import { Failure } from '../values/values';
import type { Checked } from './check';
import { BOOL, type CelType, DOUBLE, DYN, INT, isOptional, STRING, UINT } from './types';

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
export function checkLiterals(checked: Checked, release: Release): void {
  const itemType = (item: Item): CelType => {
    const type = checked.typeOf(item.value);
    return item.isOptional && isOptional(type) ? type.parameter(0) : type;
  };
  const visit = (expression: Expression, mayMix: boolean): void => {
    if (expression.kind === 'call') checkArguments(expression, checked);
    if (expression.kind === 'call' && release.minor >= 31) checkFormat(expression, checked);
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

const CONVERSIONS = ['bool', 'double', 'duration', 'int', 'string', 'timestamp', 'uint'];

function checkArguments(call: Call, checked: Checked): void {
  const { name, args, isMethod } = call;
  const [first, second] = args;
  if (['matches', 'find', 'findAll'].includes(name)) {
    // Kubernetes takes the first argument for the pattern even where it is the text.
    const pattern = (isMethod ? [second] : args).map(textIn).find((text) => text && !compilePattern(text));
    if (pattern) throw new CompileError(`${code(pattern)} is not a regular expression in Go's RE2 syntax`);
  }
  if (first?.kind !== 'literal') return;
  if (CONVERSIONS.includes(name) && checked.overloadsOf(call)[0]?.apply([first.value], new Budget()) instanceof Failure)
    throw new CompileError(`${code(textIn(first) ?? 'a literal')} cannot be converted to ${code(name)}`);
}

function checkFormat({ name, args: [first, second] }: Call, checked: Checked): void {
  if (name !== 'format' || first?.kind !== 'literal' || second?.kind !== 'list') return;
  const template = textIn(first) ?? '';
  const types = second.items.map(({ value }) => checked.typeOf(value));
  const letters = clausesOf(template);
  if (letters?.length !== types.length || !letters.every((letter, i) => isFormattedBy(letter, types[i] ?? DYN)))
    throw new CompileError(`the clauses of ${code(template)} do not match the values that \`format\` is given`);
}

function isFormattedBy(letter: string, type: CelType): boolean {
  const numbers: CelType[] = [INT, UINT];
  const taken = { d: numbers, o: numbers, b: [...numbers, BOOL], f: [DOUBLE, STRING], e: [DOUBLE, STRING] }[letter];
  return type.kind === 'dyn' || (taken?.some((each) => each === type) ?? true);
}
