import { expect, test } from 'vitest';
import { kindServedBy, listAt, objectAt, textAt, writtenRefOf } from '../../src/kube/written';

test('a value that is missing or of the wrong type reads as empty', () => {
  for (const root of [{}, { a: null }, { a: 7 }, 'a', undefined])
    expect([textAt(root, 'a'), objectAt(root, 'a'), listAt(root, 'a')]).toEqual(['', {}, []]);
});

test.each([
  [undefined, 'applied'],
  ['', 'applied'],
  ['own', 'own'],
])('an object that writes namespace %j goes to %s', (written, namespace) => {
  const body = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'w', namespace: written } };
  expect(writtenRefOf(body, 'applied')).toEqual({ kind: 'Widget.example.com', name: 'w', namespace });
});

test('a definition serves the kind id of its objects', () => {
  expect(kindServedBy({ spec: { group: 'example.com', names: { kind: 'Widget' } } })).toBe('Widget.example.com');
});
