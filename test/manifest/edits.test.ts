import { describe, expect, test } from 'vitest';
import {
  applyEdits,
  applyRemedy,
  insertDocument,
  moveDocument,
  removeField,
  setField,
  Source,
} from '../../src/manifest';

const at = (path: string) => ({
  document: 0,
  path: path.split('.').map((step) => (/^\d/.test(step) ? Number(step) : step)),
});
const set = (path, value) => (source) => setField(source, at(path), value);
const remove = (path) => (source) => removeField(source, at(path));
const remedy = (path, change) => (source) => applyRemedy(source, at(path), change);
const move = (path, to) => remedy(path, { action: 'move', to: at(to).path });

describe.each(['\n', '\r\n'])('with %j', (ending) => {
  test.each([
    ['a: 1 # why\n', set('a', 2), 'a: 2 # why\n'],
    ['a: "x"\n', set('a', 'z'), 'a: "z"\n'],
    ['a: x\n', set('a', 'yes'), 'a: "yes"\n'],
    ['a: # why\nb: 1\n', set('a', 2), 'a: 2 # why\nb: 1\n'],
    ['a:\nb: 1\n', set('a.c', 2), 'a:\n  c: 2\nb: 1\n'],
    ['a: |\n  x\nb: 1\n', set('a', 2), 'a: 2\nb: 1\n'],
    ['a:\n  - 1\nb: 1\n', set('a', 2), 'a: 2\nb: 1\n'],
    ['a:\n    b: 1 # why\n# next\nc: 1\n', set('a.d.e', 2), 'a:\n    b: 1 # why\n    d:\n      e: 2\n# next\nc: 1\n'],
    ['a:\n- b: 1\n', set('a.0.c', 2), 'a:\n- b: 1\n  c: 2\n'],
    ['a:\n- b: 1', set('a.1', { b: 2 }), 'a:\n- b: 1\n- b: 2'],
    ['a: { b: 1 }\n', set('a.c', 'x'), 'a: { b: 1, "c":"x" }\n'],
    ['a: {}\n', set('a.c', 'x'), 'a:\n  c: x\n'],
    ['a: 1\nb:\n  c: 1 # gone\n# stays\nd: 1\n', remove('b'), 'a: 1\n# stays\nd: 1\n'],
    ['a:\n- b: 1\n  c: 2\n', remove('a.0.b'), 'a:\n- c: 2\n'],
    ['a:\n- 1\n- b: 1\n  c: 2\n', remove('a.1'), 'a:\n- 1\n'],
    ['a:\n  b: 1\n', remove('a.b'), 'a: {}\n'],
    ['a: [1, 2]\n', remove('a.1'), 'a: [1]\n'],
    ['a: 1.10 # v\n', remedy('a', { action: 'quote' }), 'a: "1.10" # v\n'],
    ['replica: 1\n', remedy('replica', { action: 'rename', to: 'replicas' }), 'replicas: 1\n'],
    ['a:\n  b: 1\nc: # why\n  d: 2\ne: 3\n', move('c', 'a.c'), 'a:\n  b: 1\n  c: # why\n    d: 2\ne: 3\n'],
    ['a:\n  b: 1\n  c: 2 # why\n', move('a.c', 'c'), 'a:\n  b: 1\nc: 2 # why\n'],
    ['a:\nb: 1\n', move('b', 'a.b'), 'a:\n  b: 1\n'],
    ['a: 1\n---\n# b\nb: 1', (source) => moveDocument(source, 1, 0), '# b\nb: 1\n---\na: 1\n'],
    ['a: 1\n---\nb: 1\n', (source) => moveDocument(source, 0, 2), 'b: 1\n---\na: 1\n'],
    ['a: 1\n', (source) => insertDocument(source, 1, { b: 1 }), 'a: 1\n---\nb: 1\n'],
  ])('%j, case %#', (before, edit, after) => {
    const text = before.replaceAll('\n', ending);
    expect(applyEdits(text, edit(new Source('a', text)))).toBe(after.replaceAll('\n', ending));
  });
});

test.each([
  ['a: [\n', set('a', 1)],
  ['a: 1\n', set('a.b', 1)],
  ['a: 1\n', remove('b')],
  ['a: 1\nb: 2\n', remedy('a', { action: 'rename', to: 'b' })],
])('there is no safe edit of %j, case %#', (text, edit) => {
  expect(edit(new Source('a', text))).toBeUndefined();
});
