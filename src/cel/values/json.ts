import { type FieldPath, type Json, type JsonObject, own, setOwn } from '../../base';
import type { Budget } from './budget';
import { Boxed, Failure, ListValue, MapValue, type Result, Uint, Unknown, type Value } from './values';

/** Plain JSON, in which whole numbers are `int`. Any part may be unknown, or what this layer made. */
export type Input =
  | null
  | boolean
  | number
  | string
  | Unknown
  | Boxed
  | Converted
  | readonly Input[]
  | { readonly [key: string]: Input | undefined };

/** A value that has its type already, as a whole number that is a `double` does. */
export class Converted {
  constructor(readonly result: Result) {}
}

/** Hears each field that is read, and each that is sought in vain. It may answer that the field's value is unknown. */
export type Watcher = (path: FieldPath, value: Input | undefined) => Unknown | undefined;

/** The place of a value in a watched document. */
export class Watch {
  constructor(
    private readonly watcher: Watcher,
    private readonly path: FieldPath = [],
  ) {}

  to(step: string | number): Watch {
    return new Watch(this.watcher, [...this.path, step]);
  }

  read(value: Input | undefined): Unknown | undefined {
    return this.watcher(this.path, value);
  }
}

const isArray = (input: Input): input is readonly Input[] => Array.isArray(input);

/** Nothing is copied: a list or a map is a view, which converts an item when it is read. */
export function fromInput(input: Input, watch?: Watch): Result {
  const masked = watch?.read(input);
  if (masked) return masked;
  if (typeof input === 'number') return Number.isInteger(input) && Math.abs(input) < 2 ** 63 ? BigInt(input) : input;
  if (typeof input !== 'object' || input === null || input instanceof Boxed || input instanceof Unknown) return input;
  if (input instanceof Converted) return input.result;
  return isArray(input) ? new InputList(input, watch) : new InputMap(input, watch);
}

class InputList extends ListValue {
  readonly size: number;

  constructor(
    private readonly array: readonly Input[],
    private readonly watch?: Watch,
  ) {
    super();
    this.size = array.length;
  }

  at(index: number): Result {
    return fromInput(this.array[index] ?? null, this.watch?.to(index));
  }
}

class InputMap extends MapValue {
  constructor(
    private readonly fields: Readonly<Record<string, Input | undefined>>,
    private readonly watch?: Watch,
  ) {
    super();
  }

  keys(): string[] {
    return Object.keys(this.fields).filter((key) => this.fields[key] !== undefined);
  }

  get(key: Value): Result | undefined {
    if (typeof key !== 'string') return undefined;
    const field = own(this.fields, key);
    return field === undefined ? this.watch?.to(key).read(undefined) : fromInput(field, this.watch?.to(key));
  }

  /** Of a field that is bound to an unknown, not even the presence is known. */
  override has(key: Value): boolean | Failure {
    const isFound = this.get(key) !== undefined;
    const field = typeof key === 'string' ? own(this.fields, key) : undefined;
    return field instanceof Unknown ? field : isFound;
  }
}

/** A document whose reads are told to the watcher, in order, wherever its parts are passed. */
export function watched(document: Readonly<Record<string, Input | undefined>>, watcher: Watcher): Input {
  return new InputMap(document, new Watch(watcher));
}

/** `undefined` if the value, or a part of it, has no form in JSON. */
export function toJson(value: Result | undefined, budget: Budget): Json | undefined {
  budget.spend(1);
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Uint) return Number(value.key);
  if (value instanceof ListValue) {
    const items = Array.from({ length: value.size }, (_, i) => toJson(value.at(i), budget));
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (!(value instanceof MapValue)) return undefined;
  const object: JsonObject = {};
  for (const key of value.keys()) {
    const field = toJson(value.get(key), budget);
    if (typeof key !== 'string' || field === undefined) return undefined;
    setOwn(object, key, field);
  }
  return object;
}
