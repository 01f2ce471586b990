import { code, list } from '../base';
import type { LabelSelector } from '../kube';
import { CommandError, didYouMean, parseQuery, parseSelector, SyntaxFault, type Word } from '../kubectl';
import { parseReach, type Reach } from './reach';

export const MEASURES = ['ready', 'pending', 'terminating', 'pods', 'backends', 'restarts'] as const;
export type Measure = (typeof MEASURES)[number];

type Assertion =
  | Reach
  | { readonly type: 'success' }
  | { readonly type: 'refusal' | 'output'; readonly text: string }
  | { readonly type: 'existence'; readonly exists: boolean }
  | { readonly type: 'field'; readonly path: string; readonly isEqual: boolean; readonly value: string }
  /** With `always`, at every moment since the last change was asked for. */
  | {
      readonly type: 'count';
      readonly measure: Measure;
      readonly least: number;
      readonly most: number;
      readonly always: boolean;
    };

export type AssertionOf<Type extends Assertion['type']> = Extract<Assertion, { type: Type }>;

export interface Expectation {
  /** As `kind/name`. With neither this nor a selector, it is about every pod of the namespace. */
  readonly subject?: string;
  readonly selector?: LabelSelector;
  readonly namespace?: string;
  readonly assertion: Assertion;
}

/** The forms of an `expect` line, for completion and help. Capitals stand for the user's part. */
export const EXPECT_FORMS: readonly { readonly form: string; readonly help: string }[] = [
  { form: 'success', help: 'The last command exited with 0.' },
  { form: 'refusal TEXT', help: 'The last command failed, and its errors hold the text.' },
  { form: 'output TEXT', help: 'The last command printed the text.' },
  { form: 'KIND/NAME exists', help: 'The object is there.' },
  { form: 'KIND/NAME is absent', help: 'The object is not there.' },
  { form: 'KIND/NAME .PATH = VALUE', help: 'A field has this value. `!=` works too.' },
  { form: 'KIND/NAME has N ready', help: `Exactly so many now. It counts ${list(MEASURES.map(code), 'or')}.` },
  { form: 'KIND/NAME has at least N ready', help: 'So many or more now.' },
  { form: 'KIND/NAME has at most N terminating', help: 'So many or fewer now.' },
  { form: 'KIND/NAME never fewer than N ready', help: 'At every moment since the last change was asked for.' },
  { form: 'KIND/NAME never more than N terminating', help: 'At every moment since the last change was asked for.' },
  { form: 'KIND/NAME reaches KIND/NAME:PORT', help: 'The NetworkPolicies let this connection through.' },
  { form: 'KIND/NAME cannot reach KIND/NAME:PORT', help: 'A NetworkPolicy blocks this connection.' },
];

const COUNT =
  /^(?:has )?(at least |at most |never (?:fewer|less) than |never more than )?(\d{1,9}|no) (\S+)(?: pods?)?$/;

export function parseExpect(keyword: Word, words: readonly Word[]): Expectation {
  const rest = [...words];
  const takeFlag = (...spellings: string[]): Word | undefined => {
    const at = rest.findIndex(({ text }) => spellings.includes(text));
    return at < 0 || at === rest.length - 1 ? undefined : rest.splice(at, 2)[1];
  };
  const [first, second, third] = words;
  if (first?.text === 'success' && !second) return { assertion: { type: 'success' } };
  if (first?.text === 'refusal' || (first?.text === 'output' && second)) {
    if (third) throw new SyntaxFault(third, 'Put quotes around a text of several words.');
    return { assertion: { type: first.text, text: second?.text ?? '' } };
  }
  const namespace = takeFlag('-n', '--namespace')?.text;
  const reach = parseReach(rest);
  if (reach) return { namespace, assertion: reach };
  const labels = takeFlag('-l', '--selector');
  const subject = rest[0]?.text.includes('/') ? rest.shift()?.text : undefined;
  const span = { start: (rest[0] ?? keyword).start, end: (rest.at(-1) ?? keyword).end };
  const assertion = (subject === undefined ? undefined : objectAssertion(rest)) ?? countAssertion(rest);
  if (!assertion)
    throw new SyntaxFault(
      span,
      'This is not an expectation such as `deployment/web has 3 ready`, `never fewer than 2 ready` or `success`.',
    );
  if (assertion.type === 'count' && assertion.measure === 'backends' && subject === undefined)
    throw new SyntaxFault(span, 'Name the Service whose backends to count, as `service/web`.');
  return { subject, namespace, assertion, selector: labels && checked(labels, parseSelector) };
}

function checked<T>(word: Word, parse: (text: string) => T): T {
  try {
    return parse(word.text);
  } catch (error) {
    throw error instanceof CommandError ? new SyntaxFault(word, error.message) : error;
  }
}

function objectAssertion(words: readonly Word[]): Assertion | undefined {
  const phrase = words.map(({ text }) => text).join(' ');
  if (phrase === 'exists' || phrase === 'is absent') return { type: 'existence', exists: phrase === 'exists' };
  const [path, sign, value, extra] = words;
  if (!path?.text.startsWith('.') || !sign || !/^(==?|!=)$/.test(sign.text) || !value || extra) return undefined;
  checked(path, parseQuery);
  return { type: 'field', path: path.text, isEqual: sign.text !== '!=', value: value.text };
}

function countAssertion(words: readonly Word[]): Assertion | undefined {
  const [, bound = '', amount, noun] = COUNT.exec(words.map(({ text }) => text).join(' ')) ?? [];
  const word = words.findLast(({ text }) => text === noun);
  if (!word) return undefined;
  const measure = MEASURES.find((known) => known === word.text || known === `${word.text}s`);
  if (!measure) {
    const help = didYouMean(word.text, MEASURES) || ` It counts ${list(MEASURES.map(code), 'or')}.`;
    throw new SyntaxFault(word, `\`expect\` cannot count ${code(word.text)}.${help}`);
  }
  const limit = Number(amount) || 0;
  const [least, most] = [/most|more/.test(bound) ? 0 : limit, /least|fewer|less/.test(bound) ? Infinity : limit];
  return { type: 'count', measure, least, most, always: bound.startsWith('never') };
}
