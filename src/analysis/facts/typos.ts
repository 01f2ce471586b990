import { editsBetween } from '../../kube/wording';

const SEPARATORS = /[-_./]/g;
const SHORT_WORD_LENGTH = 3;
const LONG_WORD_LENGTH = 8;

/**
 * Whether `written` looks like a slip for `meant`, and not like a sibling's name. Siblings differ in a number (`db-1`,
 * `db-2`) or in one letter of a short word (`api-config`, `app-config`; `db-ro`, `db-rw`).
 */
export function isTypoOf(written: string, meant: string): boolean {
  if (written === meant || Math.abs(written.length - meant.length) > 2) return false;
  const [a, b] = [written.toLowerCase(), meant.toLowerCase()];
  if (a.replace(SEPARATORS, '') === b.replace(SEPARATORS, '')) return true;
  if (withoutNumbers(a) === withoutNumbers(b)) return false;
  const [wordsA, wordsB] = [a.split(SEPARATORS), b.split(SEPARATORS)];
  const differing = wordsA.flatMap((word, i) => (word === wordsB[i] ? [] : [[word, wordsB[i] ?? ''] as const]));
  const [pair] = differing;
  if (!pair || differing.length > 1 || wordsA.length !== wordsB.length) return false;
  const [x, y] = pair;
  const length = Math.max(x.length, y.length);
  if (length <= SHORT_WORD_LENGTH && x.length === y.length) return editsBetween(x, y) === 1 && sorted(x) === sorted(y);
  return length > 2 && editsBetween(x, y) <= (length >= LONG_WORD_LENGTH ? 2 : 1);
}

export function typoTarget(written: string, candidates: Iterable<string>): string | undefined {
  for (const candidate of candidates) if (isTypoOf(written, candidate)) return candidate;
  return undefined;
}

const withoutNumbers = (name: string): string => name.replace(/[-_.]?v?\d+/g, '');
const sorted = (word: string): string => word.split('').sort().join('');
