// Decides what is secret in text that is no object: a broken file, a program's error, a command's output.
import { decodeBase64, encodeBase64, groupBy } from '../base';

/** Stands in for each of a Secret's values. It is also valid base64, so a redacted Secret still applies. */
export const REDACTED = 'REDACTED';

const SECRET_SIGNS =
  /:\s*["']?(?:\w*Secret|secret)["']?\s*(?:[,}#]|$)|[sS]ecret_?[gG]en|[sS]tring[-_ ]?[dD]ata|\bsops:|path["']?:\s*["']?\/data/m;
const DATA_FIELD = /(?:^|[{,])\s*["']?data["']?\s*:/im;
const SECRET_NAME = /(?:passw(?:or)?d|pass(?:phrase)?|pwd|secret|token|credentials?|key|value)$/i;

/** Shorter texts turn up in any sentence by chance. */
const VALUE_LENGTH_MIN = 4;
const TOKEN = /[A-Za-z0-9]{6,}/g;
const BASE64_RUN = /[A-Za-z0-9+/]{8,}={0,2}/g;
const WORD = /^(?:[A-Z]?[a-z]+(?:[A-Z][a-z]+)*|[A-Z]+)$/;
const WORD_LENGTH_MAX = 30;

/** For YAML that may be broken or a template, and so cannot tell its values from the rest. */
export function mayHoldSecrets(text: string): boolean {
  if (SECRET_SIGNS.test(text)) return true;
  return text.split(/^---/m).some((part) => DATA_FIELD.test(part) && !/kind["']?\s*:\s*["']?ConfigMap\b/.test(part));
}

/** Whether a field of this name is likely to hold a credential. */
export function soundsSecret(name: string): boolean {
  return SECRET_NAME.test(name);
}

export function isWord(text: string): boolean {
  return text.length <= WORD_LENGTH_MAX && WORD.test(text);
}

/** The runs of letters and digits that are no words, and so may be a credential or a part of one. */
export function randomTokensIn(text: string): string[] {
  return (text.match(TOKEN) ?? []).filter((token) => !isWord(token));
}

type Span = readonly [start: number, end: number];

/** Finds known values in a text: whole, by line or in part, and plain, escaped or in base64. */
export class SecretValues {
  readonly #forms: readonly string[];
  /** By their first letters, so that a text is searched only for those that it may hold. */
  readonly #byStart: ReadonlyMap<string, readonly string[]>;
  readonly #joined: string;
  readonly #names: ReadonlySet<string>;

  /** A value that equals one of the `names`, which are shown anyway, would only be given away by hiding it. */
  constructor(values: Iterable<string>, names: Iterable<string> = []) {
    this.#names = new Set(names);
    const forms = new Set([...new Set(values)].flatMap(formsOf));
    this.#forms = [...forms].filter((form) => form.length >= VALUE_LENGTH_MIN && !this.#names.has(form));
    this.#byStart = groupBy(this.#forms, (form) => form.slice(0, VALUE_LENGTH_MIN));
    this.#joined = this.#forms.join('\n');
  }

  /** Whatever lies wholly within a match of `kept`, a global pattern, stays. */
  hide(text: string, kept?: RegExp): string {
    if (this.#forms.length === 0) return text;
    const safe = kept ? spansOf(text, kept, () => true) : [];
    const spans = [
      ...this.#candidatesIn(text).flatMap((form) => occurrencesOf(form, text)),
      ...spansOf(text, TOKEN, (token) => !isWord(token) && !this.#names.has(token) && this.#joined.includes(token)),
      ...spansOf(text, BASE64_RUN, (run) => this.#isEncodedIn(run)),
    ].filter(([start, end]) => !safe.some(([from, to]) => from <= start && end <= to));
    let [shown, at] = ['', 0];
    for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
      if (start >= at) shown += text.slice(at, start) + REDACTED;
      at = Math.max(at, end);
    }
    return shown + text.slice(at);
  }

  #candidatesIn(text: string): readonly string[] {
    if (text.length > this.#forms.length) return this.#forms;
    const starts = new Set(Array.from({ length: text.length }, (_, i) => text.slice(i, i + VALUE_LENGTH_MIN)));
    return [...starts].flatMap((start) => this.#byStart.get(start) ?? []);
  }

  /** The run may start with other letters, so each of base64's four alignments is tried. */
  #isEncodedIn(run: string): boolean {
    if (isWord(run)) return false;
    return [0, 1, 2, 3].some((skipped) => {
      const digits = run.slice(skipped).replace(/=+$/, '');
      const decoded = decodeBase64(digits.length % 4 === 1 ? digits.slice(0, -1) : digits) ?? '';
      return this.#candidatesIn(decoded).some((form) => decoded.includes(form));
    });
  }
}

function formsOf(value: string): string[] {
  const decoded = decodeBase64(value);
  const texts = decoded && !/[^\P{Cc}\s]|\uFFFD/u.test(decoded) ? [value, decoded] : [value];
  return texts.flatMap((text) => [
    encodeBase64(text),
    JSON.stringify(text).slice(1, -1),
    ...text.split(/[\r\n]+/).map((line) => line.trim()),
  ]);
}

function spansOf(text: string, pattern: RegExp, isWanted: (match: string) => boolean): Span[] {
  return [...text.matchAll(pattern)]
    .filter(([match]) => isWanted(match))
    .map(({ 0: match, index }) => [index, index + match.length]);
}

/** A value that is a word counts only where it stands alone, and not within a longer one. */
function occurrencesOf(form: string, text: string): Span[] {
  const spans: Span[] = [];
  for (let start = text.indexOf(form); start >= 0; start = text.indexOf(form, start + form.length)) {
    const end = start + form.length;
    if (!isWord(form) || !/[A-Za-z]/.test(text.charAt(start - 1) + text.charAt(end))) spans.push([start, end]);
  }
  return spans;
}
