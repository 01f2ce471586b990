// Whether the keys and values of a sketch fit the fields of its kind.
import { nearest } from '../../base';
import {
  addOnShapeOf,
  ANY,
  builtInKind,
  childOf,
  groupOf,
  isBuiltInGroup,
  type Shape,
  structNamed,
  versionsOfKind,
} from '../../kube';
import { MARK } from './sketch';

/** A key of a map, or an item of a list. */
export interface Entry {
  readonly key: string | undefined;
  readonly shape: Shape;
  /** The shape is of one release of an add-on, and the cluster's may have more fields. */
  readonly isAddOn: boolean;
  /** `open` has no value yet. A plain scalar of one `word` or several, or a `literal`, may go on in the next line. */
  state: 'open' | 'word' | 'words' | 'literal' | 'closed' | 'unknown';
  /** The indentation of a literal's text. */
  textColumn?: number;
}

/** A map or a list that is open. It is the value of `key`. */
export interface Level extends Pick<Entry, 'key' | 'shape' | 'isAddOn'> {
  readonly column: number;
  readonly isList: boolean;
  /** Those before its `entry` that have a value. */
  readonly keys: Set<string>;
  hasUnknownField?: boolean;
  /** Its last so far. */
  entry: Entry;
}

export type Misfit =
  | {
      readonly type: 'unknown-field';
      readonly key: string;
      readonly parent: string | undefined;
      readonly meant: string | undefined;
    }
  | { readonly type: 'duplicate-key'; readonly key: string }
  | {
      readonly type: 'wrong-type';
      readonly key: string | undefined;
      readonly expected: Shape['type'];
      readonly found: string;
    }
  /** A value that is named after the field `meant` lands beside that, or in another field. */
  | {
      readonly type: 'misplaced';
      readonly meant: string;
      readonly instead: 'beside' | 'item' | { readonly key: string };
    };

/** Their older versions have other fields. */
const RESHAPED_KINDS = ['Ingress', 'HorizontalPodAutoscaler', 'CustomResourceDefinition', 'PodSecurityPolicy'];
const FIELD_NAME = /^[a-z][\w./-]*$/i;
/** As YAML 1.1 has them. */
const BOOLEAN = /^(?:true|True|TRUE|false|False|FALSE|yes|Yes|no|No|on|On|off|Off)$/;
const NUMBER = /^-?\d+(?:\.\d+)?$/;

const METADATA = new Map([['metadata', structNamed('meta.ObjectMeta')]]);
const ANY_KIND: Shape = { type: 'struct', lenient: true, fields: () => METADATA };

export function rootShapeOf(document: string): Pick<Entry, 'shape' | 'isAddOn'> {
  const apiVersion = /^apiVersion: *["']?([^\s"']+)/m.exec(document)?.[1] ?? '';
  const kind = /^kind: *["']?([^\s"']+)/m.exec(document)?.[1] ?? '';
  const isBuiltIn = apiVersion.includes(MARK.hole) || isBuiltInGroup(groupOf(apiVersion));
  if (!isBuiltIn) return { shape: addOnShapeOf({ apiVersion, kind }) ?? ANY_KIND, isAddOn: true };
  const served = builtInKind(apiVersion, kind) ?? (RESHAPED_KINDS.includes(kind) ? undefined : versionsOfKind(kind)[0]);
  return { shape: served?.shape ?? ANY_KIND, isAddOn: false };
}

export function shapeUnder({ shape }: Level, key: string): Shape {
  return key === '<<' ? ANY : childOf(shape, key);
}

/** `level` is the last of `levels`. */
export function misfitOfKey(key: string, level: Level, levels: readonly Level[]): Misfit | undefined {
  const fields = level.shape.fields?.();
  if (!fields || !FIELD_NAME.test(key)) return undefined;
  if (level.keys.has(key)) return { type: 'duplicate-key', key };
  if (fields.has(key) || level.shape.lenient || (levels.length === 1 && /^(?:apiVersion|kind|status)$/.test(key)))
    return undefined;
  const meant = nearest(key, fields.keys());
  const neighbours = [...levels.slice(-3).map(({ shape }) => shape), level.entry.shape.item ?? level.entry.shape];
  const isPlain = meant !== undefined || key.includes('/') || neighbours.some((shape) => shape.fields?.().has(key));
  return level.isAddOn && !isPlain ? undefined : { type: 'unknown-field', key, parent: parentKeyIn(levels), meant };
}

/** `text` is a scalar, or a map or a list in brackets. */
export function misfitOfScalar(text: string, { key, shape }: Entry): Misfit | undefined {
  const found = wrongTypeOf(text, shape);
  return found === undefined ? undefined : { type: 'wrong-type', key, expected: shape.type, found };
}

function wrongTypeOf(text: string, { type, item, lenient }: Shape): string | undefined {
  if (type === 'string') return BOOLEAN.test(text) ? 'a boolean' : NUMBER.test(text) ? 'a number' : undefined;
  if (type === 'boolean' || type === 'int32' || type === 'int64') return /^["']/.test(text) ? 'a string' : undefined;
  if (lenient || (type !== 'struct' && type !== 'map' && type !== 'list')) return undefined;
  if (text === MARK.unformatted)
    return type !== 'list' || item?.type === 'struct' ? 'a value without `toYaml`' : undefined;
  if (text.startsWith('[')) return type === 'list' ? undefined : 'a list';
  if (text.startsWith('{')) return type === 'list' ? 'a map' : undefined;
  return /^["'\w]/.test(text) && text !== 'null' ? 'a string' : undefined;
}

/**
 * For the lines of a value with this `name`, which join `level`, or else are the first under the last entry. Their keys
 * are not known, but a value such as `podLabels` or `extraVolumes` is named after the field that it is for.
 */
export function misfitOfBlock(name: string, levels: readonly Level[], level: Level | undefined): Misfit | undefined {
  const isFor = (key: string | undefined): key is string => !!key && name.toLowerCase().endsWith(key.toLowerCase());
  const isShortFor = (key = ''): boolean => key.toLowerCase().endsWith(name.toLowerCase());
  const { key, shape } = level ?? levels.at(-1)?.entry ?? {};
  if (level && shape?.type === 'struct' && !isFor(key)) {
    const { entry } = level;
    if (isFor(entry.key) && (entry.shape.type === 'map' || entry.shape.type === 'struct'))
      return { type: 'misplaced', meant: entry.key, instead: 'beside' };
    const list = levels.at(-2);
    if (list?.isList && isFor(list.key) && list.key.endsWith('s'))
      return { type: 'misplaced', meant: list.key, instead: 'item' };
  }
  const items = shape?.type === 'list' && !isFor(key) && !isShortFor(key) ? shape.item?.fields?.() : undefined;
  const siblings = (items && levels.at(level ? -2 : -1)?.shape.fields?.()) ?? new Map<string, Shape>();
  for (const [other, { type, item }] of siblings)
    if (type === 'list' && isFor(other) && item?.fields && item.fields() !== items)
      return { type: 'misplaced', meant: other, instead: { key: key ?? '' } };
  return undefined;
}

function parentKeyIn(levels: readonly Level[]): string | undefined {
  return levels.findLast(({ key }) => key !== undefined)?.key;
}
