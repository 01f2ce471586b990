import {
  clone,
  code,
  deepEqual,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  own,
  parsePointer,
  setOwn,
} from '../../../base';
import { PatchError } from './patch-error';

type Pointer = readonly string[];

/** Each `copy` can double the object. */
const COPIED_CHARACTERS_MAX = 3 * 1024 * 1024;

/** RFC 6902, with the API server's extensions: an index may count from the end, and `replace` may add a key. */
export function jsonPatch(target: JsonObject, operations: readonly JsonObject[]): JsonObject {
  let root: Json = target;
  let copied = 0;
  for (const { op, path, from, value = null } of operations) {
    const to = pointerOf(path);
    if (op === 'add' || op === 'replace' || op === 'remove') root = edit(root, to, op, value);
    else if (op === 'test') {
      if (!deepEqual(read(root, to) ?? null, value)) throw new PatchError(`The patch's test of ${show(to)} fails.`);
    } else if (op === 'move' || op === 'copy') {
      const source = pointerOf(from);
      const moved = read(root, source);
      if (moved === undefined) throw missing(source);
      if (op === 'move') root = edit(root, source, 'remove', null);
      else if ((copied += JSON.stringify(moved).length) > COPIED_CHARACTERS_MAX)
        throw new PatchError('The patch copies too much.');
      root = edit(root, to, 'add', clone(moved));
    } else throw new PatchError('Each `op` must be `add`, `remove`, `replace`, `move`, `copy` or `test`.');
  }
  if (!isJsonObject(root)) throw new PatchError('The patch leaves no object.');
  return root;
}

function pointerOf(text: Json | undefined): Pointer {
  if (typeof text !== 'string' || (text !== '' && !text.includes('/')))
    throw new PatchError('Each operation needs a path such as `/spec/replicas`.');
  return parsePointer(text);
}

function indexOf(step: string, length: number): number {
  return /^\d+$/.test(step) ? Number(step) : /^-\d+$/.test(step) ? length + Number(step) : NaN;
}

function read(root: Json | undefined, pointer: Pointer): Json | undefined {
  return pointer.reduce<Json | undefined>((value, step) => {
    if (isJsonArray(value)) return value[indexOf(step, value.length)];
    return isJsonObject(value) ? own(value, step) : undefined;
  }, root);
}

function edit(
  node: Json | undefined,
  pointer: Pointer,
  op: 'add' | 'replace' | 'remove',
  value: Json,
  depth = 0,
): Json {
  const step = pointer[depth];
  if (step === undefined) return value;
  const isLast = depth === pointer.length - 1;
  const child = read(node, [step]);
  if (isJsonArray(node)) {
    const inserts = isLast && op === 'add';
    const i = step === '-' ? node.length : indexOf(step, node.length + Number(inserts));
    if (inserts && i >= 0 && i <= node.length) return node.toSpliced(i, 0, value);
    if (child === undefined) throw missing(pointer);
    return isLast && op === 'remove' ? node.toSpliced(i, 1) : node.with(i, edit(child, pointer, op, value, depth + 1));
  }
  if (!isJsonObject(node) || (child === undefined && op === 'remove')) throw missing(pointer);
  const copy = { ...node };
  setOwn(copy, step, isLast && op === 'remove' ? undefined : edit(child, pointer, op, value, depth + 1));
  return copy;
}

function show(pointer: Pointer): string {
  return code(`/${pointer.join('/')}`);
}

function missing(pointer: Pointer): PatchError {
  return new PatchError(`The patch names ${show(pointer)}, which the object does not have.`);
}
