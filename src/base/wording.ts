import { distance } from 'fastest-levenshtein';

/** `1 pod`, `3 pods`. */
export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n} ${n === 1 ? noun : plural}`;
}

/** `a`, `a and b`, `a, b and 4 more`. */
export function list(items: readonly string[], conjunction: 'and' | 'or' = 'and', shownMax = Infinity): string {
  const shown = items.length > shownMax ? [...items.slice(0, shownMax), `${items.length - shownMax} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1) ?? ''}`;
}

const QUOTED_LENGTH_MAX = 100;
const PLAIN = new RegExp(`^[^\`\\r\\n]{1,${QUOTED_LENGTH_MAX}}$`);

/** A user's text as one short Markdown code span, which nothing inside it can close. */
export function code(text: string | number | boolean): string {
  if (typeof text === 'string' && PLAIN.test(text)) return `\`${text}\``;
  const line = String(text).replace(/\r?\n|\r/g, '\\n');
  const short = truncated(line, QUOTED_LENGTH_MAX) || '""';
  if (!short.includes('`')) return `\`${short}\``;
  const fence = '`'.repeat(Math.max(...(short.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence} ${short} ${fence}`;
}

/** A kind id without its group. */
export function shortKind(kind: string): string {
  return kind.includes('.') ? kind.slice(0, kind.indexOf('.')) : kind;
}

/** Deployment `web`. Takes a reference or an object. */
export function named(thing: { kind: string; name: string } | { kind: string; metadata: { name: string } }): string {
  return `${shortKind(thing.kind)} ${code('metadata' in thing ? thing.metadata.name : thing.name)}`;
}

/** `0.4s`, `12s`, `2m 30s`, `1h 5m`. */
export function duration(ms: number): string {
  if (ms < 59_950) return `${Math.round(ms / 100) / 10}s`;
  const seconds = Math.round(ms / 1000);
  const [large, small] =
    seconds < 3600
      ? [`${Math.floor(seconds / 60)}m`, `${seconds % 60}s`]
      : [`${Math.floor(seconds / 3600)}h`, `${Math.floor((seconds % 3600) / 60)}m`];
  return small.startsWith('0') ? large : `${large} ${small}`;
}

/** The candidate that `word` most plausibly misspells: another case, two letters swapped, or about one edit in four. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const lower = word.toLowerCase();
  let best: string | undefined;
  let bestEdits = Math.min(3, Math.max(1, Math.floor(word.length / 4))) + 1;
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - word.length) >= bestEdits) continue;
    const edits = editsBetween(lower, candidate.toLowerCase());
    if (edits < bestEdits) [best, bestEdits] = [candidate, edits];
  }
  return best;
}

/** Levenshtein distance, except that one swap of neighbours is one edit. */
export function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  if (edits !== 2 || a.length !== b.length) return edits;
  let i = 0;
  while (a[i] === b[i]) i++;
  return a[i] === b[i + 1] && a[i + 1] === b[i] && a.slice(i + 2) === b.slice(i + 2) ? 1 : 2;
}

/** Quotes a text, if need be, so that a shell reads it as one word. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./*-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

const QUOTATION_LENGTH_MAX = 300;

/** A text that is too long ends in `…`. The cut never parts a surrogate pair, as of an emoji. */
export function truncated(text: string, lengthMax: number): string {
  return text.length > lengthMax ? `${text.slice(0, lengthMax - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}

/** Someone else's message, on one line and in quotation marks, as the end of a sentence. */
export function quotation(text: string): string {
  const short = truncated(text, QUOTATION_LENGTH_MAX);
  return `“${short.replace(/\p{C}/gu, ' ')}”${/[.!?…]$/.test(short) ? '' : '.'}`;
}

/** `2 NetworkPolicies`, `3 Ingresses`. */
export function countOfKind(n: number, kind: string): string {
  return count(n, kind, `${kind.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?<=s|x|ch)$/, 'e')}s`);
}
