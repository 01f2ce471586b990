import { expect, test } from 'vitest';
import { formatSelector, isEmptySelector, matches, meets } from '../../src/kube/selector';

const labels = { app: 'web', cores: '8', empty: '' };

test.each([
  ['app', 'In', ['web', 'db'], true],
  ['tier', 'In', [''], false],
  ['app', 'NotIn', ['web'], false],
  ['tier', 'NotIn', ['web'], true],
  ['empty', 'Exists', [], true],
  ['constructor', 'Exists', [], false],
  ['tier', 'DoesNotExist', [], true],
  ['cores', 'Gt', ['4'], true],
  ['cores', 'Lt', ['8'], false],
  ['empty', 'Lt', ['8'], false],
  ['app', 'Like', ['web'], false],
])('%s %s %j is %s', (key, operator, values, expected) =>
  expect(meets({ key, operator, values }, labels)).toBe(expected),
);

test('an empty selector matches everything, and a missing one nothing', () => {
  expect([matches({}, undefined), matches(undefined, labels)]).toEqual([true, false]);
  expect([{ matchLabels: {} }, { matchLabels: labels }].map(isEmptySelector)).toEqual([true, false]);
});

test('labels and expressions must all hold', () => {
  const matchExpressions = [{ key: 'tier', operator: 'Exists' }];
  expect(matches({ matchLabels: { app: 'web' } }, labels)).toBe(true);
  expect(matches({ matchLabels: { app: 'web' }, matchExpressions }, labels)).toBe(false);
});

test('it prints in the order of its keys', () => {
  const matchExpressions = [
    { key: 'tier', operator: 'NotIn', values: ['b', 'a'] },
    { key: 'beta', operator: 'DoesNotExist' },
  ];
  expect(formatSelector({ matchLabels: { env: 'prod' }, matchExpressions })).toBe('!beta,env=prod,tier notin (a,b)');
});
