import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { play } from '../support/play';
import { runs } from '../support/runs';
import { mutantsOf, objectsIn, setsUnder } from './mutation';
import { throughEverything, yamlOf } from './pipeline';

const SHOP = readFileSync(join(import.meta.dirname, 'shop.yaml'), 'utf8');
const EXAMPLES = setsUnder(join(import.meta.dirname, '../../media/examples'));
const served = (text: string) => [...play('kubectl apply -f a.yaml', { 'a.yaml': text }).final.store.all()];

test('`__proto__` and `constructor` are ordinary keys and names', () => {
  expect([throughEverything(SHOP), throughEverything(SHOP, {}, true)]).toEqual([[], []]);
  const { steps } = play('kubectl apply -f a.yaml\nkubectl exec deploy/constructor -- env', { 'a.yaml': SHOP });
  expect(steps[1].stdout.split('\n')).toEqual(
    expect.arrayContaining(['__proto__=a', 'constructor=constructor', 'BOTH=aconstructor']),
  );
});

test('`__proto__` is refused where Kubernetes refuses it, and is no placeholder', () => {
  const text = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: __proto__, labels: { __proto__: a } }';
  expect(throughEverything(text).map(({ rule }) => rule)).toEqual(['invalid-field', 'invalid-field']);
});

test('no mutant of a manifest is a fault in Drydock', () => {
  const mutants = fc.oneof(mutantsOf(objectsIn(SHOP)), fc.constantFrom(...EXAMPLES).chain(mutantsOf));
  fc.assert(
    fc.property(mutants, fc.boolean(), (objects, exact) => void throughEverything(yamlOf(objects), {}, exact)),
    runs(60),
  );
});

test('no mutant of a snapshot is a fault in Drydock', () => {
  const upgraded = SHOP.replace(/image: (web|db|agent)/g, 'image: new-$1');
  fc.assert(
    fc.property(mutantsOf(JSON.parse(JSON.stringify(served(SHOP)))), (items) => {
      const snapshot = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
      throughEverything(upgraded, { '.drydockrc': 'baseline: prod.json', 'prod.json': snapshot });
    }),
    runs(20),
  );
});
