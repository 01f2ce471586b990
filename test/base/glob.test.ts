import { expect, test } from 'vitest';
import { DOUBLESTAR, GOBWAS, matchesGlob, PATH_MATCH, PATHSPEC } from '../../src/base';

test.each([
  ['*.yaml', 'a/b.yaml', GOBWAS, true],
  ['**/*.yaml', 'b.yaml', GOBWAS, false],
  ['{*.yml,conf/{a,b}.json}', 'conf/b.json', GOBWAS, true],
  ['{a,b', 'a', GOBWAS, false],
  ['[!a-c]?.yaml', 'd1.yaml', GOBWAS, true],
  ['[!a-c]?.yaml', 'b1.yaml', GOBWAS, false],
  ['*.yaml', 'a/b.yaml', DOUBLESTAR, false],
  ['envs/**/*.yaml', 'envs/b.yaml', DOUBLESTAR, true],
  ['envs/**/*.yaml', 'envs/a/b/c.yaml', DOUBLESTAR, true],
  ['apps/**', 'apps/a/b', PATH_MATCH, false],
  ['{a,b}', 'a', PATH_MATCH, false],
  ['apps/*/config.json', 'apps/a/b/config.json', PATHSPEC, true],
  ['apps/**/config.json', 'apps/config.json', PATHSPEC, false],
  ['*/web:1.*', 'a/b/web:1.2', undefined, true],
  ['web:[1]?', 'web:1a', undefined, false],
  ['web:[1]?', 'web:[1]?', undefined, true],
  ['ab*ba', 'aba', undefined, false],
  [`${'*a'.repeat(50)}b`, 'a'.repeat(200), GOBWAS, false],
])('%s on %s', (pattern, text, dialect, matches) => {
  expect(matchesGlob(pattern, text, dialect)).toBe(matches);
});
