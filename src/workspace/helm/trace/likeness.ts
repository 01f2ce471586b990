// Whether a rendered field could be what a template made of a value.
import { encodeBase64, ensure, type FieldPath, isJsonArray, type Json, sum, valueAt } from '../../../base';

/** How much of a map or list must be in the render for it to count as printed. Templates omit keys, and merge maps. */
const SHARE_MIN = 0.5;
/** A longer list's items are sought at their own index only. */
const ITEMS_MAX = 200;

export function isCollection(value: Json | undefined): value is Json & object {
  return typeof value === 'object' && value !== null;
}

/** As a template prints it. */
export function textOfScalar(value: Json | undefined): string {
  return isCollection(value) ? '' : String(value ?? '');
}

/** Quotes may have changed its type, `b64enc` may have encoded it, and `tpl` may have filled it in. */
export function isPrintedAs(value: Json | undefined, rendered: Json | undefined): boolean {
  if (isCollection(value) || isCollection(rendered)) return false;
  const [text, output] = [textOfScalar(value), textOfScalar(rendered)];
  if (text.trim() === output.trim()) return true;
  if (text === '' || output === '') return false;
  if (typeof value === 'number' || typeof rendered === 'number') return Number(text) === Number(output);
  if (text.includes('{{')) return text.split(/\{\{[^]*?\}\}/).every((piece) => output.includes(piece.trim()));
  return output.length > text.length && output.length % 4 === 0 && encodeBase64(text) === output;
}

const shares = new WeakMap<object, WeakMap<object, number>>();

/** From 0 to 1: how much of `value` is in `rendered`. */
function shareOf(value: Json | undefined, rendered: Json | undefined): number {
  if (!isCollection(value) || !isCollection(rendered)) return Number(isPrintedAs(value, rendered));
  if (isJsonArray(value) !== isJsonArray(rendered)) return 0;
  return ensure(
    ensure(shares, value, () => new WeakMap()),
    rendered,
    () => {
      const parts = isJsonArray(value)
        ? value.map((item, index) =>
            shareOf(item, valueAt(rendered, [nearestIndex(rendered, index, (other) => shareOf(item, other))])),
          )
        : Object.keys(value).map((key) => shareOf(value[key], valueAt(rendered, [key])));
      return parts.length === 0 ? 1 : sum(parts, (part) => part) / parts.length;
    },
  );
}

/** The index of the item that scores best. Of equals, the one at `index`. */
function nearestIndex(items: Json, index: number, score: (item: Json | undefined) => number): number {
  let [best, top] = [index, score(valueAt(items, [index]))];
  for (const [other, item] of top < 1 && isJsonArray(items) && items.length <= ITEMS_MAX ? items.entries() : [])
    if (score(item) > top) [best, top] = [other, score(item)];
  return best;
}

/** If a map or list was printed at or above the field at `path` of an object: that field's path within it. */
export function pathWithin(value: Json, object: Json, path: FieldPath): FieldPath | undefined {
  for (let depth = path.length; depth >= 0; depth--) {
    const step = path[depth];
    if (typeof step === 'string' ? valueAt(value, [step]) === undefined : step !== undefined && !isJsonArray(value))
      continue;
    const printed = valueAt(object, path.slice(0, depth));
    const inner = follow(value, printed, path.slice(depth));
    if (inner && shareOf(value, printed) >= SHARE_MIN) return inner;
  }
  return undefined;
}

function follow(
  value: Json | undefined,
  rendered: Json | undefined,
  [step, ...rest]: FieldPath,
): FieldPath | undefined {
  if (value === undefined) return undefined;
  if (step === undefined)
    return Math.min(shareOf(value, rendered), shareOf(rendered, value) + Number(!isCollection(value))) >= SHARE_MIN
      ? []
      : undefined;
  const inner = valueAt(rendered, [step]);
  const own =
    typeof step === 'number'
      ? nearestIndex(value, step, (item) => (item === undefined ? 0 : shareOf(item, inner)))
      : step;
  const below = follow(valueAt(value, [own]), inner, rest);
  return below && [own, ...below];
}
