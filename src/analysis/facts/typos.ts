import { groupBy } from '../../kube/collections';
import { editsBetween } from '../../kube/wording';

const SEPARATORS = /[-_./]/g;
const SHORT_WORD_LENGTH = 3;
const LONG_WORD_LENGTH = 8;
/** Each of two edits can drop one letter and bring another. */
const LETTERS_APART_MAX = 4;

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

/** Names to seek slips among. Only those with the same digits and nearly the same letters are compared in full. */
export class Lexicon {
  readonly #byDigits: Map<string, { readonly name: string; readonly letters: number }[]>;

  constructor(names: Iterable<string>) {
    const entries = [...names].map((name) => ({ name, letters: lettersIn(name) }));
    this.#byDigits = groupBy(entries, ({ name }) => digitsIn(name));
  }

  meantBy(written: string): string[] {
    const letters = lettersIn(written);
    return (this.#byDigits.get(digitsIn(written)) ?? [])
      .filter((entry) => hasFewBits(entry.letters ^ letters) && isTypoOf(written, entry.name))
      .map(({ name }) => name);
  }
}

/** A bit for each letter of the alphabet. */
function lettersIn(name: string): number {
  return (name.toLowerCase().match(/[a-z]/g) ?? []).reduce(
    (bits, letter) => bits | (1 << (letter.charCodeAt(0) % 32)),
    0,
  );
}

function hasFewBits(mask: number): boolean {
  for (let cleared = 0; cleared < LETTERS_APART_MAX; cleared++) mask &= mask - 1;
  return mask === 0;
}

const digitsIn = (name: string): string => name.replace(/\D/g, '');
/** A name without the word for its kind that some people append: `shop` for `shop-svc`. */
export function stemOf(name: string): string {
  return name.replace(/-(svc|service|headless|deploy|deployment|pdb|sts|statefulset|rs|pod)$/, '');
}

const withoutNumbers = (name: string): string => name.replace(/[-_.]?v?\d+/g, '');
const sorted = (word: string): string => word.split('').sort().join('');
