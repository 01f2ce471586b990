// Readers with which the add-ons' traits are written. A pattern is a dotted path, in which `*` is each item of a list.
import { type FieldPath, isJsonArray, isJsonObject, type Json, valueAt } from '../../base';
import { groupOf, kindOf } from '../object';
import { isNamedClusterWide, portAt } from '../traits/reference-fields';
import type { MadeKey, Reference, Use } from '../traits/traits';
import type { LabelSelector } from '../types';
import { labelsAt, listAt, type Named, numberAt, objectAt, pathsLike, textAt, textsAt } from '../written';

export const NAME_PATH: FieldPath = ['metadata', 'name'];

/**
 * A field that holds an object's name. If it is called `name`, the fields beside it may give the object's `kind`,
 * `group` or `apiVersion`, and its `namespace`, which is otherwise the holder's.
 */
export interface NameField {
  readonly use: Use;
  readonly at: string;
  /** The kind id that is meant where no `kind` is written. */
  readonly kind?: string;
  readonly kinds?: readonly string[];
  /** The field beside it that names a key. */
  readonly key?: string;
}

export function pathsAt(holder: Named, pattern: string): FieldPath[] {
  return pathsLike(holder, pattern.split('.'));
}

/** A `references` trait. */
export function naming(...fields: readonly NameField[]): (holder: Named) => Reference[] {
  return (holder) =>
    fields.flatMap((field) => pathsAt(holder, field.at).flatMap((path) => referenceAt(holder, path, field)));
}

/** A field for each pattern, which names a Secret that an operator reads. */
export function secretsAt(...patterns: readonly string[]): NameField[] {
  return patterns.map((at) => ({ use: 'credentials', kind: 'Secret', at }));
}

export function referenceAt(holder: Named, path: FieldPath, field: Omit<NameField, 'at'>): Reference[] {
  const parent = path.slice(0, -1);
  const entry = path.at(-1) === 'name' ? objectAt(holder, ...parent) : {};
  const kind = kindIn(entry, field);
  if (kind === undefined) return [];
  const namespace = textAt(entry, 'namespace') || holder.metadata.namespace;
  // A holder without a namespace means one that is set when its operator is installed.
  if (namespace === undefined && !isNamedClusterWide(kind)) return [];
  const key = field.key === undefined ? '' : textAt(holder, ...parent, field.key);
  return [
    {
      ref: { kind, name: textAt(holder, ...path), namespace: isNamedClusterWide(kind) ? undefined : namespace },
      use: field.use,
      path,
      kinds: field.kinds,
      optional: entry.optional === true,
      keys: field.key === undefined || key === '' ? [] : [{ key, path: [...parent, field.key] }],
      port: kind === 'Service' && 'port' in entry ? portAt(holder, parent) : undefined,
    },
  ];
}

export function isKindName(text: string): boolean {
  return /^[A-Za-z\d]+$/.test(text);
}

function kindIn(entry: Json, { kind: fallback, kinds = [] }: Pick<NameField, 'kind' | 'kinds'>): string | undefined {
  const kind = textAt(entry, 'kind') || fallback?.split('.')[0];
  if (kind === undefined || !isKindName(kind)) return undefined;
  const usual = kinds.find((id) => id.split('.')[0] === kind) ?? fallback ?? kinds[0] ?? '';
  const apiVersion = textAt(entry, 'apiVersion');
  // The empty group is the core one, so it can be meant only for a core kind.
  const written = apiVersion ? groupOf(apiVersion) : valueAt(entry, ['group']);
  const isWritten = typeof written === 'string' && (written !== '' || kind === 'Service' || kind === 'Secret');
  return kindOf({ apiVersion: `${isWritten ? written : usual.split('.').slice(1).join('.')}/v1`, kind });
}

/**
 * Every mapping of a `name` and a `key` within the holder's `spec`. Operators select a Secret's key in that way at
 * hundreds of fields, and a ConfigMap's where the field says so.
 */
export function keySelectorsIn(holder: Named): Reference[] {
  const walk = (value: Json | undefined, path: FieldPath): Reference[] => {
    if (isJsonArray(value)) return value.flatMap((item, i) => walk(item, [...path, i]));
    if (!isJsonObject(value)) return [];
    if (typeof value.name !== 'string' || typeof value.key !== 'string')
      return Object.entries(value).flatMap(([key, child]) => walk(child, [...path, key]));
    const field = path.findLast((step) => typeof step === 'string') ?? '';
    const kind = /configMap/i.test(field) || value.type === 'ConfigMap' ? 'ConfigMap' : 'Secret';
    return referenceAt(holder, [...path, 'name'], { use: 'credentials', kind, key: 'key' });
  };
  return walk(valueAt(holder, ['spec']), ['spec']);
}

/** The keys of a mapping, each with its own field. */
export function keysOfMap(holder: Named, ...path: FieldPath): MadeKey[] {
  return Object.keys(objectAt(holder, ...path)).map((key) => ({ key, path: [...path, key] }));
}

/** The keys that an operator chooses. */
export function fixedKeys(...keys: readonly string[]): MadeKey[] {
  return keys.map((key) => ({ key }));
}

export function selectorAt(holder: Named, ...path: FieldPath): LabelSelector | undefined {
  if (!isJsonObject(valueAt(holder, path))) return undefined;
  const matchExpressions = listAt(holder, ...path, 'matchExpressions').map((each) => ({
    key: textAt(each, 'key'),
    operator: textAt(each, 'operator'),
    values: textsAt(each, 'values'),
  }));
  const matchLabels = labelsAt(holder, ...path, 'matchLabels');
  return matchExpressions.length > 0 ? { matchLabels, matchExpressions } : { matchLabels };
}

/** Bounds the pods that are described one by one. */
const MEMBERS_MAX = 20;

/** 0, 1, … for as many pods as a field asks for, or for one. */
export function ordinalsAt(holder: Named, ...path: FieldPath): number[] {
  return Array.from({ length: Math.min(numberAt(holder, ...path) ?? 1, MEMBERS_MAX) }, (_, i) => i);
}
