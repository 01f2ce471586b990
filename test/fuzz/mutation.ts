import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { clone, type FieldPath, type Json, type JsonObject, setOwn, valueAt } from '../../src/base/json';
import { Source } from '../../src/manifest';

export const PROTOTYPE_KEYS = ['__proto__', 'constructor', 'toString', 'hasOwnProperty'];

export const soup = (...pieces: string[]) =>
  fc
    .array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string({ maxLength: 2 })), {
      maxLength: 14,
    })
    .map((parts) => parts.join(''));

export const objectsIn = (text: string) => new Source('objects', text).manifests.map(({ body }) => body);

/** The objects of each folder under this one that has any. */
export function setsUnder(folder: string): JsonObject[][] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  const own = entries
    .filter(({ name }) => name.endsWith('.yaml'))
    .flatMap(({ name }) => objectsIn(readFileSync(join(folder, name), 'utf8')));
  const below = entries.filter((entry) => entry.isDirectory()).flatMap(({ name }) => setsUnder(join(folder, name)));
  return own.length > 0 ? [own, ...below] : below;
}

function pathsIn(value: unknown, path: FieldPath = []): FieldPath[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const at = [...path, Array.isArray(value) ? Number(key) : key];
    return [at, ...pathsIn(inner, at)];
  });
}

const TEXTS = ['', 'a', '0', '-1', '50%', '1e99', '${A}', '$(A)', '*', 'a/b', '😀', '`<b>\n', ...PROTOTYPE_KEYS];
const NUMBERS = [0, 1, 3, -1, 0.5, 2 ** 31, 1e21];
const OTHERS: Json[] = [null, true, false, [], [null], [{}], [[]], ['a'], {}, { a: null }, { a: {} }];

type Change = (holder: JsonObject, key: string, pick: <T>(choices: readonly T[]) => T, root: JsonObject) => void;

const CHANGES: Change[] = [
  (holder, key) => (Array.isArray(holder) ? holder.splice(Number(key), 1) : Reflect.deleteProperty(holder, key)),
  (holder, key, pick) => setOwn(holder, key, clone(pick([...TEXTS, ...NUMBERS, ...OTHERS]))),
  // A value of the same type gets past decoding, and so further into the engine.
  (holder, key, pick) => {
    const value = holder[key];
    const empty = Array.isArray(value) ? [[], [{}], [...value, ...clone(value)]] : [{}];
    const alike = { string: TEXTS, number: NUMBERS, boolean: [!value], object: empty }[typeof value];
    setOwn(holder, key, pick<Json>(alike));
  },
  (holder, key, pick) => Array.isArray(holder) || setOwn(holder, pick(PROTOTYPE_KEYS), clone(holder[key])),
  (holder, key, pick, root) => setOwn(holder, key, clone(valueAt(root, pick(pathsIn(root))))),
];

/** The objects, with up to three fields removed, replaced or added. */
export function mutantsOf(objects: readonly JsonObject[]) {
  const choice = fc.noBias(fc.nat());
  return fc.array(fc.tuple(choice, choice, choice, choice), { minLength: 1, maxLength: 3 }).map((changes) => {
    const mutants = objects.map((object) => clone(object));
    for (const [which, where, how, what] of changes) {
      const root = mutants[which % mutants.length];
      const paths = pathsIn(root);
      const path = paths[where % paths.length];
      const holder = path.slice(0, -1).reduce((parent, step) => parent[step], root);
      CHANGES[how % CHANGES.length](holder, String(path.at(-1)), (choices) => choices[what % choices.length], root);
    }
    return mutants;
  });
}
