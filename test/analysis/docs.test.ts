import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RULES } from '../../src/analysis';

const folder = new URL('../../docs/rules/', import.meta.url);
const pages = readdirSync(folder).filter((name) => name !== 'README.md');

test('each rule has a page', () =>
  expect(pages).toEqual(expect.arrayContaining(RULES.map(({ name }) => `${name}.md`))));

test('the index links to each page', () => {
  const index = readFileSync(new URL('README.md', folder), 'utf8');
  expect(pages.filter((page) => !index.includes(`](${page})`))).toEqual([]);
});
