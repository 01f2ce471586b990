import { sum } from '../../base';
import type { Release } from '../../kube';
import type { Checked } from '../checker/check';
import { BYTES, type CelType, isOptional, STRING } from '../checker/types';
import { CONTENT_BYTES_MAX, type Declaration } from '../schema/declaration';
import type { Call, Comprehension, Expression, OptionalMap } from '../syntax/expression';
import { type Argument, callCost } from './calls';
import { either, exactly, type Size, UNBOUNDED, upTo } from './size';

// Models cel-go's checker/cost.go, quirks and all: what it cannot size is unbounded, and so refused.

const LIST_COST = 10;
const MAP_COST = 30;

/** The sizes of what a list or a map holds. */
interface Contents {
  readonly key: Size;
  readonly value: Size;
}

interface Estimate {
  readonly cost: number;
  /** Where the value is in the schema: a variable, then names, `@items`, `@values` and `@keys`. */
  readonly path?: readonly string[];
  readonly size?: Size;
  readonly contents?: Contents;
}

type Scope = ReadonlyMap<string, Estimate>;

const FREE: Estimate = { cost: 0 };

const isFixed = (type: CelType): boolean =>
  isOptional(type) ? isFixed(type.parameter(0)) : type.kind === 'scalar' && type !== STRING && type !== BYTES;

const sizeOf = ({ size }: Estimate): Size => size ?? UNBOUNDED;

const anyOf = (estimates: readonly Estimate[]): Size =>
  estimates.length > 0 ? estimates.map(sizeOf).reduce(either) : exactly(0);

const merged = (a: Contents | undefined, b: Contents | undefined): Contents | undefined =>
  a && b && { key: either(a.key, b.key), value: either(a.value, b.value) };

/** The most that an expression may cost, as the API server reckons it. Each of its variables has this declaration. */
export function estimateCost(checked: Checked, variable: Declaration, release: Release): number {
  return new Estimator(checked, variable, release).estimate(checked.root, new Map()).cost;
}

class Estimator {
  constructor(
    private readonly checked: Checked,
    private readonly root: Declaration,
    private readonly release: Release,
  ) {}

  estimate(expression: Expression, scope: Scope): Estimate {
    const estimate = this.unsized(expression, scope);
    if (estimate.size) return estimate;
    const local = expression.kind === 'name' ? scope.get(expression.name) : undefined;
    const fixed = isFixed(this.checked.typeOf(expression)) ? exactly(1) : undefined;
    return { ...estimate, size: this.sizeAt(estimate.path) ?? fixed ?? local?.size };
  }

  /** Kubernetes takes the first step for the variable, even where it is not one. */
  private sizeAt(path: readonly string[] | undefined): Size | undefined {
    let node: Pick<Declaration, 'sizeMax'> & Partial<Declaration> = this.root;
    for (const step of path?.slice(1) ?? []) {
      const key = step === '@keys' && node.type?.kind === 'map' ? { sizeMax: 0 } : undefined;
      const next = step === '@items' || step === '@values' ? node.element : (key ?? node.field?.(step));
      if (!next) return undefined;
      node = next;
    }
    return path && upTo(this.release.minor < (node.limitedSince ?? 0) ? CONTENT_BYTES_MAX : node.sizeMax);
  }

  private unsized(expression: Expression, scope: Scope): Estimate {
    const estimate = (inner: Expression): Estimate => this.estimate(inner, scope);
    const costOf = (estimates: readonly Estimate[]): number => sum(estimates, ({ cost }) => cost);
    switch (expression.kind) {
      case 'literal': {
        const { value } = expression;
        const items = typeof value === 'string' ? Array.from(value) : value instanceof Uint8Array ? value : [value];
        return { cost: 0, size: exactly(items.length) };
      }
      case 'name': {
        const local = scope.get(expression.name);
        return { cost: 1, path: local ? local.path : [expression.name], contents: local?.contents };
      }
      case 'select': {
        const { cost, path = [] } = estimate(expression.operand);
        if (expression.mode !== 'value') return { cost: cost + Number(expression.mode === 'optional') };
        const { kind } = this.checked.typeOf(expression.operand);
        return { cost: cost + Number(kind === 'map' || kind === 'object'), path: [...path, expression.field] };
      }
      case 'list': {
        const items = expression.items.map(({ value }) => estimate(value));
        const contents = { key: exactly(1), value: anyOf(items) };
        return { cost: LIST_COST + costOf(items), size: exactly(items.length), contents };
      }
      case 'map': {
        const keys = expression.entries.map(({ key }) => estimate(key));
        const values = expression.entries.map(({ value }) => estimate(value));
        const contents = { key: anyOf(keys), value: anyOf(values) };
        return { cost: MAP_COST + costOf(keys) + costOf(values), size: exactly(keys.length), contents };
      }
      case 'call':
        return this.call(expression, expression.args.map(estimate));
      case 'comprehension':
        return this.comprehension(expression, scope);
      case 'optionalMap':
        return this.optionalMap(expression, scope);
    }
  }

  private call(call: Call, args: readonly Estimate[]): Estimate {
    const [first = FREE, second = FREE, third = FREE] = args;
    const argsCost = sum(args, ({ cost }) => cost);
    const overloads = this.checked.overloadsOf(call);
    if (call.name === 'dyn') return { cost: 1 + argsCost, size: first.size, contents: first.contents };
    if (call.name === '?:') {
      const cost = first.cost + Math.max(second.cost, third.cost);
      return { cost, size: anyOf([second, third]), contents: merged(second.contents, third.contents) };
    }
    if (call.name === '[]' && overloads.some(({ parameters: [holder] }) => holder && !isOptional(holder)))
      return { cost: 1 + argsCost, path: [...(first.path ?? []), '@items'], size: first.contents?.value };
    const described = call.args.map((arg, i) => this.argument(arg, args[i] ?? FREE));
    const costs = overloads.map((overload) => callCost(overload, described));
    const sizes = costs.flatMap(({ size }) => size ?? []);
    return {
      cost: argsCost + Math.max(...costs.map(({ cost }) => cost)),
      size: sizes.length > 0 ? sizes.reduce(either) : undefined,
      contents: call.name === '+' ? merged(first.contents, second.contents) : undefined,
    };
  }

  private argument(expression: Expression, estimate: Estimate): Argument {
    return {
      type: this.checked.typeOf(expression),
      size: sizeOf(estimate),
      itemSize: this.sizeAt(estimate.path && [...estimate.path, '@items']) ?? UNBOUNDED,
      literal: expression.kind === 'literal' ? expression.value : undefined,
    };
  }

  /** The constants are the costs of what each macro expands to: its accumulator, its loop's condition and its step. */
  private comprehension({ macro, variables, ...parts }: Comprehension, outer: Scope): Estimate {
    const range = this.estimate(parts.range, outer);
    const isList = this.checked.typeOf(parts.range).kind === 'list';
    const local = (step: string, size: Size | undefined): Estimate => ({
      cost: 0,
      path: [...(range.path ?? []), step],
      size,
    });
    const key = local(isList ? '@indices' : '@keys', range.contents?.key);
    const value = local('@items', range.contents?.value);
    const locals = variables.length === 1 && isList ? [value] : [key, value];
    const scope = new Map([...outer, ...variables.map((name, i) => [name, locals[i] ?? FREE] as const)]);
    const body = this.estimate(parts.body, scope);
    const each = body.cost + (parts.filter ? this.estimate(parts.filter, scope).cost : 0);
    const costOf = (once: number, step: number): number => range.cost + once + sizeOf(range).max * (step + each);
    switch (macro) {
      case 'all':
        return { cost: costOf(1, 3) };
      case 'exists':
        return { cost: costOf(1, 4) };
      case 'existsOne':
        return { cost: costOf(2, 2) };
      case 'map':
      case 'sortBy': {
        const contents = { key: exactly(1), value: upTo(sizeOf(body).max) };
        return { cost: costOf(LIST_COST + 1, LIST_COST + 2), size: sizeOf(range), contents };
      }
      case 'transformMap':
      case 'transformMapEntry':
        return { cost: costOf(MAP_COST + 1, macro === 'transformMap' ? 3 : 2), size: sizeOf(range) };
    }
  }

  /** It expands to a test of the operand, and a binding of its value. */
  private optionalMap({ operand, variable, body, isFlat }: OptionalMap, scope: Scope): Estimate {
    const { cost } = this.estimate(operand, scope);
    const inner = this.estimate(body, new Map([...scope, [variable, FREE]]));
    return { cost: 2 * (cost + 1) + LIST_COST + inner.cost + Number(!isFlat), size: UNBOUNDED };
  }
}
