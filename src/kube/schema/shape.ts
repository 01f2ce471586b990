import { ensure, type Json, own } from '../../base';
import { type Gate, GATE_OF_FIELD } from './gates';
import { type Lifespan, lifespanIn } from './lifespans';
import STRUCTS from './structs.json';

const SCALAR_TYPES = [
  ...['string', 'boolean', 'int32', 'int64', 'double', 'bytes'],
  ...['time', 'microTime', 'quantity', 'intOrString'],
] as const;
export type ScalarType = (typeof SCALAR_TYPES)[number];

/** What a field holds, and how it is merged. */
export interface Shape {
  readonly type: ScalarType | 'struct' | 'map' | 'list' | 'any';
  readonly fields?: () => ReadonlyMap<string, Shape>;
  /** A list's items or a map's values. */
  readonly item?: Shape;
  /** A pointer tells its zero value from no value. */
  readonly pointer?: boolean;
  /** Served even when it has its zero value. */
  readonly always?: boolean;
  /** The OpenAPI schema lists it as required. The API server may default it all the same. */
  readonly required?: boolean;
  /** A struct that drops unknown fields in silence, and in whose place any other type may stand. */
  readonly lenient?: boolean;
  /** Set if only some releases have this field. */
  readonly lifespan?: Lifespan;
  /** The field is dropped while this is off. */
  readonly gate?: Gate;
  /** In a strategic merge patch: whether a list is merged, and by which field of its items. */
  readonly merges?: boolean;
  readonly mergeKey?: string;
  readonly retainKeys?: boolean;
  readonly replaces?: boolean;
  /** In server-side apply: the fields that identify a list's items; none for a set. Other lists are one value. */
  readonly keys?: readonly string[];
  /** In server-side apply: a struct or map that is one value. */
  readonly atomic?: boolean;
  /** What a key that was left out counts as. */
  readonly fallback?: Json;
}

export const ANY: Shape = { type: 'any' };

export function childOf(shape: Shape, key: string): Shape {
  return shape.fields?.().get(key) ?? (shape.type === 'list' ? undefined : shape.item) ?? ANY;
}

const fieldsByStruct = new Map<string, ReadonlyMap<string, Shape>>();

/**
 * A struct of the generated table, such as `core.Container`. Its line is parsed on first use, and lists fields as
 * `name:type;trait;trait=value`. A type may start with `*` (pointer), `[]` (list), `{}` (map) or `~` (lenient).
 */
export function structNamed(name: string): Shape {
  const line = own<string>(STRUCTS, name) ?? '';
  let fields: ReadonlyMap<string, Shape> | undefined;
  return {
    type: 'struct',
    fields: () => (fields ??= ensure(fieldsByStruct, name, () => parseFields(name, line))),
    atomic: line.startsWith('atomic '),
  };
}

function parseFields(struct: string, line: string): Map<string, Shape> {
  const fields = new Map<string, Shape>();
  for (const entry of line.split(' ')) {
    const [name = '', type, ...words] = entry.split(/[:;]/);
    if (type === undefined) continue;
    const traits = new Map(words.map((word) => [word.split('=')[0], word.split('=')[1]]));
    const bare = parseType(type.replace('*', ''));
    fields.set(name, {
      type: bare.type,
      fields: bare.fields,
      item: bare.item,
      lenient: bare.lenient,
      pointer: type.startsWith('*'),
      always: traits.has('always'),
      required: traits.has('required'),
      lifespan: traits.has('since') || traits.has('until') ? lifespanIn(words) : undefined,
      gate: GATE_OF_FIELD.get(`${struct}.${name}`),
      merges: traits.has('merge'),
      mergeKey: traits.get('mergeKey'),
      retainKeys: traits.has('retainKeys'),
      replaces: traits.has('replace'),
      keys: traits.has('set') ? [] : traits.get('keys')?.split(','),
      atomic: traits.has('atomic') || (bare.atomic && !traits.has('granular')),
      fallback: traits.get('default'),
    });
  }
  return fields;
}

function parseType(text: string): Shape {
  if (text.startsWith('[]')) return { type: 'list', item: parseType(text.slice(2)) };
  if (text.startsWith('{}')) return { type: 'map', item: parseType(text.slice(2)) };
  if (text.startsWith('~')) return { ...structNamed(text.slice(1)), lenient: true };
  if (text.includes('.')) return structNamed(text);
  return { type: SCALAR_TYPES.find((type) => type === text) ?? 'any' };
}
