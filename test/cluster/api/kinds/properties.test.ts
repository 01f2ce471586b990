import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mutantsOf, specimens, stepOf } from '../../../../scripts/mutants.mjs';
import { applyDefaults, prepare, validate, warningsOf } from '../../../../src/cluster/api/kinds';
import { clone, isJsonObject, setOwn, valueAt } from '../../../../src/base/json';
import { DEFAULT_RELEASE, RELEASES } from '../../../../src/kube';
import { play } from '../../../support/play';

const OPTIONS = { seed: 34, numRuns: 500 };
const ODD_KEYS = ['', '__proto__', 'constructor', 'a/b/c'];
const FREE_FORM = /^(labels|annotations|matchLabels|nodeSelector|data|stringData|limits|requests|hard)$/;

/** The value with about one field in six missing or odd, but every type as it was. */
function damaged(value, random, key = '') {
  const isHit = () => random.next().value % 6 === 0;
  if (Array.isArray(value))
    return [...value, ...value.filter(isHit)].filter(() => !isHit()).map((item) => damaged(item, random));
  if (typeof value === 'string') return isHit() ? ODD_KEYS[random.next().value % ODD_KEYS.length] : value;
  if (typeof value === 'number') return isHit() ? (random.next().value % 3) - 1 : value;
  if (!isJsonObject(value)) return value;
  const kept = Object.entries(value).filter(() => !isHit());
  const map = Object.fromEntries(kept.map(([name, child]) => [name, damaged(child, random, name)]));
  if (FREE_FORM.test(key) && isHit()) setOwn(map, ODD_KEYS[random.next().value % ODD_KEYS.length], '1');
  return map;
}

const pairs = fc
  .tuple(fc.constantFrom(...specimens), fc.infiniteStream(fc.noBias(fc.nat())))
  .map(([specimen, random]) =>
    [0, 1].map(() => {
      const object = damaged(specimen, random);
      const { apiVersion, kind } = specimen;
      return { ...object, apiVersion, kind, metadata: { name: '', ...object.metadata, uid: 'uid' } };
    }),
  );

function admit(object, old?, release = DEFAULT_RELEASE) {
  applyDefaults(object);
  prepare(object, old, release);
  return validate(object, old, release);
}

test('every specimen is accepted', () => {
  const run = play(stepOf('specimens', '--dry-run=server ', specimens));
  expect(run.steps[0].outcomes.map(({ refusal }) => refusal)).toEqual(specimens.map(() => undefined));
});

test('no object and no update makes a rule throw', () => {
  const property = fc.property(pairs, fc.constantFrom(...RELEASES), ([old, object], release) => {
    admit(old, undefined, release);
    const errors = admit(object, old, release);
    if (errors.length === 0) expect(warningsOf(object, release)).toBeInstanceOf(Array);
    for (const { explanation } of errors) expect(explanation).not.toMatch(/undefined|NaN|\[object/);
  });
  fc.assert(property, OPTIONS);
});

test('defaulting twice changes nothing', () => {
  const property = fc.property(pairs, ([object]) => {
    applyDefaults(object);
    const once = clone(object);
    applyDefaults(object);
    expect(JSON.stringify(object)).toBe(JSON.stringify(once));
  });
  fc.assert(property, OPTIONS);
});

test('a valid object may be updated to itself', () => {
  for (const specimen of specimens) {
    const stored = clone({ ...specimen, metadata: { ...specimen.metadata, uid: 'uid' } });
    expect(admit(stored)).toEqual([]);
    expect(admit(clone(stored), stored)).toEqual([]);
  }
});

test('an error leads to what was written, or to a field missing from it, and never shows a secret', () => {
  const mutants = mutantsOf(specimens, 34);
  const steps = Array.from({ length: 1000 }, () => stepOf('', '--dry-run=server ', [mutants.next().value.object]));
  const outcomes = play(steps.join('')).steps.flatMap((step) => step.outcomes);
  const errors = outcomes.flatMap(
    ({ refusal, written }) => refusal?.errors.map((error) => ({ ...error, written })) ?? [],
  );
  expect(errors.length).toBeGreaterThan(400);
  // A path may leave the file only to name what is missing: never a value that a default made, and never a list item.
  const astray = errors.filter(({ path, written, inKey, remedy }) => {
    const depth = path.findIndex((_, i) => valueAt(written, path.slice(0, i + 1)) === undefined);
    if (depth < 0) return false;
    const isUnderMap = isJsonObject(valueAt(written, path.slice(0, depth)));
    return !isUnderMap || inKey || remedy || path.slice(depth).some((step) => typeof step === 'number');
  });
  expect(astray.map(({ path }) => path.join('.'))).toEqual([]);
  expect(errors.filter(({ explanation }) => /hunter2|aHVudGVy/i.test(explanation))).toEqual([]);
});
