import {
  code,
  type FieldPath,
  formatPath,
  isJsonObject,
  type Json,
  type JsonObject,
  list,
  nearest,
  valueAt,
} from '../../../base';
import { ANY, childOf, type FieldError, type Release, type Remedy, type Shape } from '../../../kube';
import { whereToFind } from './versioned-field';

/** A struct of the kind's schema, and the path that it has or would have in the body. */
interface Struct {
  readonly path: FieldPath;
  readonly shape: Shape;
}

/** How many levels of indentation a field may be off by. */
const LEVELS_MAX = 3;

/** Explains a field that its struct lacks: it is misspelt, or it belongs a few levels further in or out. */
export function unknownField(body: JsonObject, root: Shape, path: FieldPath, release?: Release): FieldError {
  const key = String(path.at(-1));
  const ancestors = structsAlong(root, path.slice(0, -1));
  const parent = ancestors.at(-1) ?? { path: [], shape: root };
  const fields = parent.shape.fields?.() ?? new Map<string, Shape>();
  const error = (advice: string, remedy?: Remedy): FieldError => {
    const owner = parent.path.length > 0 ? code(formatPath(parent.path)) : 'This kind';
    const explanation = `${owner} has no field ${code(key)}.${advice}`;
    return { type: 'unknown field', field: formatPath(path), path, inKey: true, explanation, remedy };
  };

  const known = fields.get(key);
  if (known && release) return error(` ${whereToFind(release, known)}`);
  const unset = [...fields.keys()].filter((name) => valueAt(body, [...parent.path, name]) === undefined);
  const name = nearest(key, unset) ?? nearest(key.replace(/[-_ ]/g, ''), unset);
  const fits = fitting(key, valueAt(body, path), release);
  const near = likelyParentsOf(key, fits, body, ancestors);
  const candidates =
    near.length > 0 || name
      ? near
      : cousinsOf(path, body, ancestors)
          .filter(fits)
          .map((each) => each.path);
  const [candidate] = candidates;
  if (name && (!candidate || name.toLowerCase() === key.toLowerCase()))
    return error(` Did you mean ${code(name)}?`, { action: 'rename', to: name });
  if (!candidate) return error('');
  const places = candidates
    .slice(0, 3)
    .map((each) => (each.length > 0 ? `under ${code(formatPath(each))}` : 'at the top'));
  const isClear = candidates.length === 1 && valueAt(body, [...candidate, key]) === undefined;
  return error(` It belongs ${list(places, 'or')}.`, isClear ? { action: 'move', to: [...candidate, key] } : undefined);
}

function structsAlong(root: Shape, path: FieldPath): Struct[] {
  let shape = root;
  const structs: Struct[] = [{ path: [], shape }];
  for (const [i, step] of path.entries()) {
    shape = typeof step === 'number' ? (shape.item ?? ANY) : childOf(shape, step);
    if (shape.fields) structs.push({ path: path.slice(0, i + 1), shape });
  }
  return structs;
}

/** Tests whether a struct has a field of this name, for such a value. */
function fitting(key: string, value: Json | undefined, release: Release | undefined): (struct: Struct) => boolean {
  return ({ shape }) => {
    const field = shape.fields?.().get(key);
    const isNested = field?.type === 'struct' || field?.type === 'map' || field?.type === 'list';
    return (
      field !== undefined &&
      release?.has(field.lifespan) !== false &&
      (value === null || isNested === (typeof value === 'object'))
    );
  };
}

/**
 * The structs beside the field's ancestors with which its parent may have been confused: one of the same name, as a pod's
 * `securityContext` is to a container's, or for a whole block, one that the body has.
 */
function cousinsOf(path: FieldPath, body: JsonObject, ancestors: readonly Struct[]): Struct[] {
  const isBlock = isJsonObject(valueAt(body, path));
  return ancestors
    .slice(-1 - LEVELS_MAX, -1)
    .flatMap((ancestor) => structsIn(ancestor, body))
    .filter((each) => each.path.at(-1) === path.at(-2) || (isBlock && isJsonObject(valueAt(body, each.path))));
}

/** The nearest structs that fit. Those that the body already has win over those it lacks. */
function likelyParentsOf(
  key: string,
  fits: (struct: Struct) => boolean,
  body: JsonObject,
  ancestors: readonly Struct[],
): FieldPath[] {
  let inner = ancestors.slice(-1);
  let unwritten: Struct[] = [];
  for (let level = 1; level <= LEVELS_MAX; level++) {
    inner = inner.flatMap((struct) => structsIn(struct, body));
    const outer = ancestors.at(-1 - level);
    const found = [...(outer ? [outer] : []), ...inner].filter(fits);
    const written = found.filter(({ path }) => isJsonObject(valueAt(body, path)));
    const vacant = found.filter(({ path }) => valueAt(body, [...path, key]) === undefined);
    // `spec` in a Deployment's `spec` is meant for its template, although that is not written.
    const isTaken = level === 1 && vacant.length > 0 && !written.some((each) => vacant.includes(each));
    if (written.length > 0) return (isTaken ? vacant : written).map(({ path }) => path);
    if (level === 1) unwritten = found;
  }
  return unwritten.map(({ path }) => path);
}

function structsIn({ path, shape }: Struct, body: JsonObject): Struct[] {
  return [...(shape.fields?.() ?? [])].flatMap(([name, field]) => {
    if (field.fields) return name === 'status' ? [] : [{ path: [...path, name], shape: field }];
    const { item } = field;
    const items = valueAt(body, [...path, name]);
    if (!item?.fields || !Array.isArray(items) || items.length === 0) return [];
    // A field that slipped out of a list follows its last item.
    return [{ path: [...path, name, items.length - 1], shape: item }];
  });
}
