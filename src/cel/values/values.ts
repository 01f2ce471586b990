/** A value of CEL. An `int` is a bigint, and a `double` is a number. */
export type Value = null | boolean | bigint | number | string | Uint8Array | Boxed;

/** Errors and unknowns travel as values do, since `&&`, `||`, `all` and `exists` may absorb them. */
export type Result = Value | Failure;

export abstract class Failure {
  constructor(readonly message: string) {}
}

/** Its message holds none of the data, which may be a Secret's. */
export class RuntimeError extends Failure {
  readonly status = 'error';
}

/** What the real cluster knows, and Drydock does not. */
export class Unknown extends Failure {
  readonly status = 'unknown';
}

export const noOverload = (name: string): RuntimeError =>
  new RuntimeError(`\`${name}\` was given a value of a type that it does not take`);

/** Any value that JavaScript has no type for. */
export abstract class Boxed {
  abstract readonly typeName: string;
}

/** A value that equals another of its type if their keys are the same. */
export abstract class Scalar extends Boxed {
  abstract readonly key: string | bigint;
}

export class Uint extends Scalar {
  readonly typeName = 'uint';
  constructor(readonly key: bigint) {
    super();
  }
}

/** Its key is in nanoseconds. */
export class Duration extends Scalar {
  readonly typeName = 'google.protobuf.Duration';
  constructor(readonly key: bigint) {
    super();
  }
}

/** Its key is in nanoseconds since 1970. */
export class Timestamp extends Scalar {
  readonly typeName = 'google.protobuf.Timestamp';
  constructor(readonly key: bigint) {
    super();
  }
}

/** What `type(x)` gives. */
export class TypeValue extends Scalar {
  readonly typeName = 'type';
  constructor(readonly key: string) {
    super();
  }
}

export class Optional extends Boxed {
  readonly typeName = 'optional_type';
  constructor(readonly value?: Value) {
    super();
  }
}

export abstract class ListValue extends Boxed {
  readonly typeName = 'list';
  abstract readonly size: number;
  abstract at(index: number): Result;

  /** For a list whose order means nothing: what identifies an item. */
  readonly identify: ((item: Value) => string) | undefined;

  constructor(identify?: (item: Value) => string) {
    super();
    this.identify = identify;
  }

  items(): Value[] | Failure {
    const items: Value[] = [];
    for (let index = 0; index < this.size; index++) {
      const item = this.at(index);
      if (item instanceof Failure) return item;
      items.push(item);
    }
    return items;
  }
}

export class ArrayList extends ListValue {
  readonly size: number;

  constructor(
    private readonly array: readonly Value[],
    identify?: (item: Value) => string,
  ) {
    super(identify);
    this.size = array.length;
  }

  at(index: number): Result {
    return this.array[index] ?? null;
  }
}

/** A map, or an object with fields. */
export abstract class MapValue extends Boxed {
  readonly typeName = 'map';
  abstract keys(): readonly Value[];
  abstract get(key: Value): Result | undefined;

  has(key: Value): boolean | Failure {
    return this.get(key) !== undefined;
  }

  /** The value as `==` compares it, which includes fields that an expression cannot name. */
  compared(key: Value): Result | undefined {
    return this.get(key);
  }
}

export class TableMap extends MapValue {
  private readonly entries = new Map<Value, readonly [key: Value, value: Value]>();

  keys(): Value[] {
    return Array.from(this.entries.values(), ([key]) => key);
  }

  get(key: Value): Value | undefined {
    return this.entries.get(hashOf(key))?.[1];
  }

  set(key: Value, value: Value): this {
    this.entries.set(hashOf(key), [key, value]);
    return this;
  }
}

/** Numbers that are equal are one key, whatever their types. */
function hashOf(key: Value): Value {
  if (key instanceof Uint) return key.key;
  return typeof key === 'number' && Number.isInteger(key) ? BigInt(key) : key;
}

export function typeNameOf(value: Value): string {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'bigint') return 'int';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'number') return 'double';
  if (value === null) return 'null_type';
  return value instanceof Uint8Array ? 'bytes' : value.typeName;
}

export const fitsInt = (number: bigint): boolean => BigInt.asIntN(64, number) === number;

const overflow = (): RuntimeError => new RuntimeError('a number overflows');

export const int = (number: bigint): bigint | RuntimeError => (fitsInt(number) ? number : overflow());

export const uint = (number: bigint): Uint | RuntimeError =>
  BigInt.asUintN(64, number) === number ? new Uint(number) : overflow();
