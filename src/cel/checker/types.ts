import {
  type Duration,
  type ListValue,
  type MapValue,
  type Optional,
  type Timestamp,
  typeNameOf,
  type TypeValue,
  type Uint,
  type Value,
} from '../values/values';

type Kind = 'dyn' | 'null' | 'scalar' | 'list' | 'map' | 'object' | 'opaque' | 'type' | 'parameter';

/** A type as the checker sees it. `T` is how its values are held. */
export class CelType<T extends Value = Value> {
  constructor(
    readonly kind: Kind,
    readonly name: string,
    readonly parameters: readonly CelType[] = [],
    /** Of an object. It is a function, so that a large schema is converted only as far as it is read. */
    readonly fields?: Fields,
  ) {}

  /** Lists and maps are not searched: at run time their items may be of any type. */
  holds(value: Value): value is T {
    return this.kind === 'dyn' || this.kind === 'parameter' || typeNameOf(value) === this.name;
  }

  is(other: CelType): boolean {
    if (this === other) return true;
    if (this.kind !== other.kind || this.name !== other.name || this.fields !== other.fields) return false;
    return this.parameters.every((parameter, i) => parameter.is(other.parameter(i)));
  }

  parameter(index: number): CelType {
    return this.parameters[index] ?? DYN;
  }

  withParameters(change: (parameter: CelType) => CelType): CelType {
    return this.parameters.length === 0 ? this : new CelType(this.kind, this.name, this.parameters.map(change));
  }

  toString(): string {
    const name = this.name.replace(/^google\.protobuf\.\w/, (prefix) => prefix.slice(-1).toLowerCase());
    const parameters = this.parameters.length > 0 ? `(${this.parameters.join(', ')})` : '';
    return name.replace(/_type$/, '') + parameters;
  }
}

export interface Fields {
  names(): readonly string[];
  typeOf(name: string): CelType | undefined;
  /** The first minor release in which a field may be named so. */
  since?(name: string): number;
}

export const DYN = new CelType('dyn', 'dyn');
export const NULL = new CelType<null>('null', 'null_type');
export const BOOL = new CelType<boolean>('scalar', 'bool');
export const INT = new CelType<bigint>('scalar', 'int');
export const UINT = new CelType<Uint>('scalar', 'uint');
export const DOUBLE = new CelType<number>('scalar', 'double');
export const STRING = new CelType<string>('scalar', 'string');
export const BYTES = new CelType<Uint8Array>('scalar', 'bytes');
export const DURATION = new CelType<Duration>('scalar', 'google.protobuf.Duration');
export const TIMESTAMP = new CelType<Timestamp>('scalar', 'google.protobuf.Timestamp');
export const TYPE = new CelType<TypeValue>('type', 'type');

/** The type parameters of overloads. */
export const A = new CelType('parameter', 'A');
export const B = new CelType('parameter', 'B');

export const listOf = (item: CelType): CelType<ListValue> => new CelType('list', 'list', [item]);
export const mapOf = (key: CelType, value: CelType): CelType<MapValue> => new CelType('map', 'map', [key, value]);
export const optionalOf = (value: CelType): CelType<Optional> => new CelType('opaque', 'optional_type', [value]);

export const isOptional = (type: CelType): boolean => type.name === 'optional_type';

/** Two object types are the same only if they are one value. */
export function objectOf(name: string, fields: Readonly<Record<string, CelType>>): CelType {
  const types = new Map(Object.entries(fields));
  return new CelType('object', name, [], { names: () => [...types.keys()], typeOf: (field) => types.get(field) });
}
