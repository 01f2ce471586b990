import {
  deepEqual,
  type FieldPath,
  formatPath,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  own,
  withoutKeys,
} from '../base';

export interface FieldDifference {
  readonly path: FieldPath;
  readonly before?: Json;
  readonly after?: Json;
}

/** What changes with every write, and says nothing of intent. */
const STAMPS = ['resourceVersion', 'generation', 'uid', 'creationTimestamp'];
const BOOKKEEPING = new Set(STAMPS.map((key) => `metadata.${key}`).concat('status'));

export function withoutBookkeeping(object: JsonObject): JsonObject {
  const { metadata } = object;
  return {
    ...withoutKeys(object, 'status'),
    metadata: isJsonObject(metadata) ? withoutKeys(metadata, ...STAMPS) : metadata,
  };
}

/** The smallest fields that differ. Items that have names are matched by them, and a new order shows as their names. */
export function differences(before: Json | undefined, after: Json | undefined, at: FieldPath = []): FieldDifference[] {
  if (deepEqual(before, after) || BOOKKEEPING.has(formatPath(at))) return [];
  if (isJsonObject(before) && isJsonObject(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
    return [...keys].flatMap((key) => differences(own(before, key), own(after, key), [...at, key]));
  }
  if (isJsonArray(before) && isJsonArray(after)) {
    const [from, to] = [before, after].map((items) => namesOf(items, before.length !== after.length));
    if (from && to) {
      const [was, is] = [from.filter((name) => to.includes(name)), to.filter((name) => from.includes(name))];
      return [
        ...from.flatMap((name, i) => (to.includes(name) ? [] : { path: [...at, i], before: before[i] })),
        ...to.flatMap((name, i) => differences(before[from.indexOf(name)], after[i], [...at, i])),
        ...(deepEqual(was, is) ? [] : [{ path: at, before: was, after: is }]),
      ];
    }
    const longer = before.length > after.length ? before : after;
    return longer.flatMap((_, i) => differences(before[i], after[i], [...at, i]));
  }
  return [{ path: at, before, after }];
}

/** Undefined unless each item has a name of its own. A string is its own name where items have come or gone. */
function namesOf(items: readonly Json[], isResized: boolean): string[] | undefined {
  const names = items.flatMap((item) => {
    const name = isJsonObject(item) ? item.name : isResized && item;
    return typeof name === 'string' ? name : [];
  });
  return new Set(names).size === items.length ? names : undefined;
}
