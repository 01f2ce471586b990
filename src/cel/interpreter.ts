import { code, own } from '../base';
import type { Checked } from './checker/check';
import { sortedBy } from './library/lists';
import type { Call, Comprehension, Expression, Item, MapLiteral, OptionalMap, Select } from './syntax/expression';
import type { Budget } from './values/budget';
import { compare, quantify } from './values/compare';
import { fromInput, type Input } from './values/json';
import {
  ArrayList,
  Failure,
  ListValue,
  MapValue,
  noOverload,
  Optional,
  type Result,
  RuntimeError,
  TableMap,
  TypeValue,
  Uint,
  Unknown,
  type Value,
} from './values/values';

export type Bindings = Readonly<Record<string, Input | undefined>>;

/** The variables of the comprehensions that are under way, innermost first. */
interface Scope {
  readonly name: string;
  readonly value: Result;
  readonly outer: Scope | undefined;
}

/** The turns of a comprehension. `enter` gives the index or key of one, and its variables. */
interface Turns {
  readonly count: number;
  enter(turn: number): readonly [key: Value, scope: Scope];
}

const asBool = (result: Result, operator: string): boolean | Failure =>
  typeof result === 'boolean' || result instanceof Failure ? result : noOverload(operator);

/** The work of passing a text to a function. */
const lengthOf = (value: Value): number =>
  typeof value === 'string' || value instanceof Uint8Array ? value.length : 0;

/** One evaluation of one expression. Models cel-go's interpreter package. */
export class Interpreter {
  constructor(
    private readonly checked: Checked,
    private readonly bindings: Bindings,
    private readonly budget: Budget,
  ) {}

  run(expression: Expression | undefined, scope?: Scope): Result {
    this.budget.spend(expression?.kind === 'literal' ? 0.1 : 1);
    switch (expression?.kind) {
      case undefined:
        return null;
      case 'literal':
        return expression.value;
      case 'name':
        return this.lookUp(expression.name, scope);
      case 'select':
        return this.select(expression, scope);
      case 'call':
        return this.call(expression, scope);
      case 'list':
        return this.list(expression.items, scope);
      case 'map':
        return this.map(expression, scope);
      case 'comprehension':
        return this.comprehension(expression, scope);
      case 'optionalMap':
        return this.optionalMap(expression, scope);
    }
  }

  private lookUp(name: string, scope: Scope | undefined): Result {
    for (let inner = scope; inner; inner = inner.outer) if (inner.name === name) return inner.value;
    if (!this.checked.variables.has(name)) return new TypeValue(name);
    const input = own(this.bindings, name);
    return input === undefined ? new RuntimeError(`${code(name)} has no value here`) : fromInput(input);
  }

  private select({ operand, field, mode }: Select, scope: Scope | undefined): Result {
    const holder = this.run(operand, scope);
    if (holder instanceof Failure) return holder;
    if (mode !== 'presence') return access(holder, field, mode === 'optional', field);
    const inner = holder instanceof Optional ? holder.value : holder;
    return inner instanceof MapValue && inner.has(field);
  }

  private call(call: Call, scope: Scope | undefined): Result {
    const { name, args } = call;
    if (name === '&&' || name === '||')
      return quantify(name === '||', args.length, (i) => asBool(this.run(args[i], scope), name));
    if (name === '?:') {
      const condition = asBool(this.run(args[0], scope), name);
      return condition instanceof Failure ? condition : this.run(args[condition ? 1 : 2], scope);
    }
    if (name === 'or' || name === 'orValue') {
      const optional = this.run(args[0], scope);
      if (!(optional instanceof Optional)) return optional instanceof Failure ? optional : noOverload(name);
      return optional.value === undefined ? this.run(args[1], scope) : name === 'or' ? optional : optional.value;
    }
    const values = this.arguments(args, scope);
    if (values instanceof Failure) return values;
    if (name === '[]' || name === '[?]') {
      const [holder = null, key = null] = values;
      return access(holder, key, name === '[?]', args[1]?.kind === 'literal' ? key : undefined);
    }
    for (const value of values) this.budget.spend(lengthOf(value) / 20);
    for (const overload of this.checked.overloadsOf(call)) {
      const result = overload.apply(values, this.budget);
      if (result !== undefined) return result;
    }
    return noOverload(name);
  }

  /** An error after an unknown still fails the call, whatever the unknown turns out to be. */
  private arguments(args: readonly Expression[], scope: Scope | undefined): Value[] | Failure {
    const values: Value[] = [];
    let unknown: Unknown | undefined;
    for (const arg of args) {
      const value = this.run(arg, scope);
      if (value instanceof Unknown) unknown ??= value;
      else if (value instanceof Failure) return value;
      else values.push(value);
    }
    return unknown ?? values;
  }

  /** `undefined` for an optional item that has no value. */
  private item({ value, isOptional }: Item, scope: Scope | undefined): Result | undefined {
    const result = this.run(value, scope);
    if (!isOptional || result instanceof Failure) return result;
    return result instanceof Optional ? result.value : noOverload('?');
  }

  private list(items: readonly Item[], scope: Scope | undefined): Result {
    const values: Value[] = [];
    for (const item of items) {
      const value = this.item(item, scope);
      if (value instanceof Failure) return value;
      if (value !== undefined) values.push(value);
    }
    return new ArrayList(values);
  }

  private map({ entries }: MapLiteral, scope: Scope | undefined): Result {
    const map = new TableMap();
    for (const entry of entries) {
      const key = this.run(entry.key, scope);
      if (key instanceof Failure) return key;
      const value = this.item(entry, scope);
      if (value instanceof Failure) return value;
      if (value !== undefined) map.set(key, value);
    }
    return map;
  }

  private optionalMap({ operand, variable, body, isFlat }: OptionalMap, outer: Scope | undefined): Result {
    const optional = this.run(operand, outer);
    if (!(optional instanceof Optional)) return optional instanceof Failure ? optional : noOverload('optMap');
    if (optional.value === undefined) return optional;
    const result = this.run(body, { name: variable, value: optional.value, outer });
    return isFlat || result instanceof Failure ? result : new Optional(result);
  }

  private comprehension(expression: Comprehension, outer: Scope | undefined): Result {
    const { macro, filter, body } = expression;
    const range = this.run(expression.range, outer);
    if (range instanceof Failure) return range;
    if (!(range instanceof ListValue || range instanceof MapValue)) return noOverload(macro);
    const turns = turnsOf(range, expression.variables, outer);
    this.budget.spend(turns.count / 100);
    if (macro === 'all' || macro === 'exists')
      return quantify(macro === 'exists', turns.count, (turn) => asBool(this.run(body, turns.enter(turn)[1]), macro));
    const results: [key: Value, value: Value][] = [];
    for (let turn = 0; turn < turns.count; turn++) {
      const [key, scope] = turns.enter(turn);
      const isKept = !filter || asBool(this.run(filter, scope), macro);
      if (isKept instanceof Failure) return isKept;
      if (!isKept) continue;
      const value = this.run(body, scope);
      if (value instanceof Failure) return value;
      results.push([key, value]);
    }
    const values = results.map(([, value]) => value);
    switch (macro) {
      case 'existsOne':
        if (values.some((value) => typeof value !== 'boolean')) return noOverload(macro);
        return values.filter((value) => value).length === 1;
      case 'map':
        return new ArrayList(values);
      case 'sortBy':
        return range instanceof ListValue ? sortedBy(range, values, this.budget) : noOverload(macro);
      case 'transformMap':
        return results.reduce((map, [key, value]) => map.set(key, value), new TableMap());
      case 'transformMapEntry':
        return merged(values, this.budget);
    }
  }
}

function turnsOf(range: ListValue | MapValue, [first = '', second]: readonly string[], outer?: Scope): Turns {
  const keys = range instanceof MapValue ? range.keys() : undefined;
  return {
    count: range instanceof ListValue ? range.size : (keys?.length ?? 0),
    enter(turn) {
      const key = keys?.[turn] ?? BigInt(turn);
      const value = (): Result => (range instanceof ListValue ? range.at(turn) : (range.get(key) ?? null));
      if (second === undefined) return [key, { name: first, value: keys ? key : value(), outer }];
      return [key, { name: second, value: value(), outer: { name: first, value: key, outer } }];
    },
  };
}

function merged(maps: readonly Value[], budget: Budget): Result {
  const all = new TableMap();
  for (const map of maps) {
    if (!(map instanceof MapValue)) return noOverload('transformMapEntry');
    for (const key of map.keys()) {
      budget.spend(1);
      const value = map.get(key) ?? null;
      if (value instanceof Failure) return value;
      if (all.has(key)) return new RuntimeError('`transformMapEntry` gives one key twice');
      all.set(key, value);
    }
  }
  return all;
}

/**
 * A field, an entry or an item. What is reached through an optional is optional too.
 * `written` is the key if the expression spells it out. Any other comes from the data, and stays out of messages.
 */
function access(holder: Value, key: Value, isOptional: boolean, written: Value | undefined): Result {
  if (holder instanceof Optional) return holder.value === undefined ? holder : access(holder.value, key, true, written);
  let found: Result | undefined;
  if (holder instanceof ListValue) {
    const index = key instanceof Uint ? Number(key.key) : Number(typeof key === 'object' ? NaN : key);
    if (!Number.isInteger(index) || compare(key, index) === undefined) return noOverload('[]');
    if (index >= 0 && index < holder.size) found = holder.at(index);
    else if (!isOptional) return new RuntimeError('an index is beyond the end of a list');
  } else if (holder instanceof MapValue) found = holder.get(key);
  if (found instanceof Failure) return found;
  if (isOptional) return new Optional(found);
  if (found !== undefined) return found;
  return new RuntimeError(typeof written === 'string' ? `${code(written)} is not set` : 'a key is not in a map');
}
