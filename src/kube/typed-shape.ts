// Declares the fields of a custom kind once, for the decoder and for the type checker.

import { type FieldPath, isJsonArray, isJsonObject, own } from '../base';
import { ANY, type Shape, structNamed } from './schema/shape';

/** A shape whose values have the type `T`. */
export interface TypedShape<T> extends Shape {
  /** Never set. It only carries the type. */
  readonly sample?: T;
}

export type TypeOf<S> = S extends TypedShape<infer T> ? T : never;

export const TEXT: TypedShape<string> = { type: 'string' };
export const INTEGER: TypedShape<number> = { type: 'int32', pointer: true };
export const BOOLEAN: TypedShape<boolean> = { type: 'boolean', pointer: true };
export const INT_OR_STRING: TypedShape<number | string> = { type: 'intOrString', pointer: true };

export function listOf<T>(item: TypedShape<T>): TypedShape<T[]> {
  return { type: 'list', item };
}

export function mapOf<T>(item: TypedShape<T>): TypedShape<Record<string, T>> {
  return { type: 'map', item };
}

/** Each field is optional, and any other is let through: the user's version of the kind may have more. */
export function structOf<Fields extends Record<string, Shape>>(
  fields: Fields,
): TypedShape<{ readonly [Key in keyof Fields]?: TypeOf<Fields[Key]> }> {
  const byName = new Map(Object.entries(fields));
  return { type: 'struct', fields: () => byName, item: ANY, pointer: true };
}

/** One of Kubernetes' own structs, such as `core.PodTemplateSpec`. */
export function embedded<T>(name: string): TypedShape<T> {
  return { ...structNamed(name), pointer: true };
}

export function fits<T>(value: unknown, shape: TypedShape<T>): value is T {
  return misfitsIn(value, shape).next().done === true;
}

/** The fields that hold another type than their shape's, or that are required and missing. */
export function* misfitsIn(value: unknown, shape: Shape, path: FieldPath = []): Generator<FieldPath> {
  if (!hasType(value, shape)) yield path;
  else if (shape.type === 'list' && isJsonArray(value))
    for (const [i, item] of value.entries()) yield* misfitsIn(item, shape.item ?? ANY, [...path, i]);
  else if (shape.type !== 'any' && isJsonObject(value)) {
    const fields = shape.fields?.() ?? Object.keys(value).map((key) => [key, shape.item ?? ANY] as const);
    for (const [key, field] of fields) {
      const child = own(value, key);
      if (child !== undefined || isRequired(field)) yield* misfitsIn(child, field, [...path, key]);
    }
  }
}

/** A definition that is generated from Go's types requires the fields that have no `omitempty`. */
function isRequired({ always, pointer, type }: Shape): boolean {
  return always === true && !pointer && type !== 'list' && type !== 'map';
}

function hasType(value: unknown, { type }: Shape): boolean {
  switch (type) {
    case 'any':
      return true;
    case 'list':
      return isJsonArray(value);
    case 'map':
    case 'struct':
      return isJsonObject(value);
    case 'boolean':
      return typeof value === 'boolean';
    case 'int32':
    case 'int64':
    case 'double':
      return typeof value === 'number';
    case 'intOrString':
    case 'quantity':
      return typeof value === 'number' || typeof value === 'string';
    default:
      return typeof value === 'string';
  }
}
