import type { Value } from '../values/values';

export type Expression = Literal | Name | Select | Call | ListLiteral | MapLiteral | Comprehension | OptionalMap;

export interface Literal {
  readonly kind: 'literal';
  readonly value: Value;
}

export interface Name {
  readonly kind: 'name';
  readonly name: string;
}

/** `a.b`, `a.?b` or `has(a.b)`. */
export interface Select {
  readonly kind: 'select';
  readonly mode: 'value' | 'optional' | 'presence';
  readonly operand: Expression;
  readonly field: string;
}

/** An operator is a call too, named as it is written. A method's receiver is its first argument. */
export interface Call {
  readonly kind: 'call';
  readonly name: string;
  readonly isMethod: boolean;
  readonly args: readonly Expression[];
}

/** An optional item, written `?item`, is left out if it has no value. */
export interface Item {
  readonly value: Expression;
  readonly isOptional: boolean;
}

export interface ListLiteral {
  readonly kind: 'list';
  readonly items: readonly Item[];
}

export interface MapLiteral {
  readonly kind: 'map';
  readonly entries: readonly (Item & { readonly key: Expression })[];
}

export type Macro = 'all' | 'exists' | 'existsOne' | 'map' | 'transformMap' | 'transformMapEntry' | 'sortBy';

/** `filter` and `transformList` are forms of `map`. */
export interface Comprehension {
  readonly kind: 'comprehension';
  readonly macro: Macro;
  readonly range: Expression;
  /** One names a list's item or a map's key. Two name an index or key, and its value. */
  readonly variables: readonly string[];
  readonly filter: Expression | undefined;
  readonly body: Expression;
}

/** `optMap` or `optFlatMap`. */
export interface OptionalMap {
  readonly kind: 'optionalMap';
  readonly isFlat: boolean;
  readonly operand: Expression;
  readonly variable: string;
  readonly body: Expression;
}

/** Ends a compilation. `invalid` is what the API server would say too; `unknown` is a limit of Drydock's. */
export class CompileError extends Error {
  constructor(
    message: string,
    readonly status: 'invalid' | 'unknown' = 'invalid',
  ) {
    super(message);
  }
}
