import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { OpenDocument } from '../../src/server/documents';

const open = (text) => new OpenDocument({ uri: 'file:///a.yaml', languageId: 'yaml', version: 1, text });
const view = (text) => TextDocument.create('', '', 0, text);
const rangeIn = (text, start, end) => ({ start: view(text).positionAt(start), end: view(text).positionAt(end) });
const filler = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '😀'), maxLength: 8 });

test.each(['incremental', 'whole'])('a result that survives %s edits still marks its own text', (sync) => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), filler), { maxLength: 4 });
  fc.assert(
    fc.property(filler, filler, edits, (before, after, steps) => {
      let text = `${before}WORD${after}`;
      const item = { range: rangeIn(text, before.length, before.length + 4) };
      const document = open(text);
      for (const [index, [at, length, inserted]] of steps.entries()) {
        const start = at % (text.length + 1);
        const range = rangeIn(text, start, start + length);
        text = text.slice(0, start) + inserted + text.slice(start + length);
        document.edit([sync === 'whole' ? { text } : { range, text: inserted }], index + 2);
      }
      expect(document.buffer.text).toBe(text);
      const shifted = document.since().shift(item);
      if (!shifted) return;
      expect(view(text).getText(shifted.range)).toBe('WORD');
      const inside = { ...shifted.range.start, character: shifted.range.start.character + 1 };
      expect(document.since().at(inside, [item])).toEqual([shifted]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  ['a new line after it', 'app: shop\n  ', true],
  ['a comment above it', '# why\napp: shop', true],
  ['a letter added to it', 'app: shops', false],
  ['a letter taken from it', 'app: sho', false],
])('a result after %s', (_name, text, survives) => {
  const document = open('app: shop');
  document.edit([{ text }], 2);
  expect(document.since().shift({ range: rangeIn('app: shop', 5, 9) }) !== undefined).toBe(survives);
});
