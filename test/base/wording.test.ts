import { expect, test } from 'vitest';
import { code, count, duration, editsBetween, list, named, nearest, truncated } from '../../src/base/wording';

test('counts and lists', () => {
  expect([count(0, 'pod'), count(1, 'pod'), count(2, 'policy', 'policies')]).toEqual(['0 pods', '1 pod', '2 policies']);
  expect([list([]), list(['a']), list(['a', 'b', 'c'], 'or')]).toEqual(['', 'a', 'a, b or c']);
  expect(list(['a', 'b', 'c', 'd'], 'and', 2)).toBe('a, b and 2 more');
});

test.each([
  ['', '`""`'],
  ['a\r\nb', '`a\\nb`'],
  ['a`` [x](y)', '``` a`` [x](y) ```'],
  ['x'.repeat(200), `\`${'x'.repeat(99)}…\``],
])('text stays within one code span: %#', (text, span) => expect(code(text)).toBe(span));

test('a custom kind is named without its group', () =>
  expect(named({ kind: 'Widget.example.com', name: 'w' })).toBe('Widget `w`'));

test('durations', () =>
  expect([400, 59_949, 59_950, 150_000, 3_900_000].map(duration)).toEqual(['0.4s', '59.9s', '1m', '2m 30s', '1h 5m']));

test('a swap of neighbours is one edit', () =>
  expect([editsBetween('shop', 'shpo'), editsBetween('shop', 'phos')]).toEqual([1, 2]));

test('the nearest word is near enough, and not the word itself', () => {
  const words = ['replicas', 'selector', 'port'];
  expect(['replica', 'Selector', 'port', 'host'].map((word) => nearest(word, words))).toEqual([
    'replicas',
    'selector',
    undefined,
    undefined,
  ]);
});

test.each([
  ['abcd', 'abcd'],
  ['abcde', 'abc…'],
  ['a🚢cd', 'a🚢…'],
  ['ab🚢d', 'ab…'],
])('%s is cut to four characters as %s', (text, short) => {
  expect(truncated(text, 4)).toBe(short);
});
