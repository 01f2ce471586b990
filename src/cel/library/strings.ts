import { compilePattern, type Pattern } from '../../kube';
import { BOOL, DYN, INT, listOf, STRING } from '../checker/types';
import type { Budget } from '../values/budget';
import { ArrayList, Failure, type ListValue, noOverload, type Result, RuntimeError } from '../values/values';
import { func, method, type Overload } from './overload';
import { formatText, quote } from './string-format';

// Models version 2 of cel-go's ext/strings.go. Positions count code points.

const outOfRange = (): RuntimeError => new RuntimeError('an index is beyond the end of a text');

export function strings(): Overload[] {
  const texts = listOf(STRING);
  return [
    method('contains', [STRING, STRING], BOOL, (text, part) => text.includes(part)),
    method('startsWith', [STRING, STRING], BOOL, (text, part) => text.startsWith(part)),
    method('endsWith', [STRING, STRING], BOOL, (text, part) => text.endsWith(part)),
    method('charAt', [STRING, INT], STRING, (text, index) => {
      const rest = substring(text, index);
      return rest instanceof Failure ? rest : (Array.from(rest.slice(0, 2))[0] ?? '');
    }),
    method('indexOf', [STRING, STRING], INT, (text, part) => positionOf(text, text.indexOf(part))),
    method('indexOf', [STRING, STRING, INT], INT, (text, part, from) => search(text, part, from, 'indexOf')),
    method('lastIndexOf', [STRING, STRING], INT, (text, part) => positionOf(text, text.lastIndexOf(part))),
    method('lastIndexOf', [STRING, STRING, INT], INT, (text, part, from) => search(text, part, from, 'lastIndexOf')),
    method('lowerAscii', [STRING], STRING, (text) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase())),
    method('upperAscii', [STRING], STRING, (text) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase())),
    method('replace', [STRING, STRING, STRING], STRING, (text, from, to, budget) =>
      replace(text, from, to, -1n, budget),
    ),
    method('replace', [STRING, STRING, STRING, INT], STRING, replace),
    method('split', [STRING, STRING], texts, (text, separator) => new ArrayList(split(text, separator, -1))),
    method('split', [STRING, STRING, INT], texts, (text, by, limit) => new ArrayList(split(text, by, Number(limit)))),
    method('substring', [STRING, INT], STRING, (text, start) => substring(text, start)),
    method('substring', [STRING, INT, INT], STRING, (text, start, end) => substring(text, start, end)),
    method('trim', [STRING], STRING, trim),
    method('join', [texts], STRING, (items, budget) => join(items, '', budget)),
    method('join', [texts, STRING], STRING, join),
    method('format', [STRING, listOf(DYN)], STRING, formatText),
    func('strings.quote', [STRING], STRING, quote),
  ];
}

const positionOf = (text: string, offset: number): bigint =>
  offset < 0 ? -1n : BigInt(Array.from(text.slice(0, offset)).length);

function search(text: string, part: string, from: bigint, direction: 'indexOf' | 'lastIndexOf'): Result {
  if (part === '') return from;
  if (from < 0n) return outOfRange();
  const before = substring(text, 0n, from);
  if (before instanceof Failure || before === text) return -1n;
  return positionOf(text, text[direction](part, before.length));
}

function trim(text: string): string {
  const start = text.search(/\P{White_Space}/u);
  return start < 0 ? '' : text.slice(start).replace(/(?<!\p{White_Space})\p{White_Space}+$/u, '');
}

function substring(text: string, start: bigint, end?: bigint): string | RuntimeError {
  const characters = Array.from(text);
  const [from, to] = [Number(start), Number(end ?? characters.length)];
  return from < 0 || from > to || to > characters.length ? outOfRange() : characters.slice(from, to).join('');
}

/** Into at most `limit` parts, of which the last holds the rest. A negative limit is none. */
function split(text: string, separator: string, limit: number): string[] {
  const parts = separator === '' ? Array.from(text) : text.split(separator);
  if (limit < 0 || parts.length <= limit) return parts;
  return limit === 0 ? [] : [...parts.slice(0, limit - 1), parts.slice(limit - 1).join(separator)];
}

function replace(text: string, from: string, to: string, limit: bigint, budget: Budget): string {
  const parts = from === '' ? ['', ...Array.from(text), ''] : text.split(from);
  const count = limit < 0n ? parts.length - 1 : Math.min(Number(limit), parts.length - 1);
  budget.spend((count * to.length) / 10);
  return [parts.slice(0, count + 1).join(to), ...parts.slice(count + 1)].join(from);
}

function join(list: ListValue, separator: string, budget: Budget): Result {
  const items = list.items();
  if (items instanceof Failure) return items;
  if (!items.every((item) => typeof item === 'string')) return noOverload('join');
  for (const item of items) budget.spend((1 + item.length + separator.length) / 10);
  return items.join(separator);
}

/** `matches` is CEL's own. The others model k8s.io/apiserver/pkg/cel/library/regex.go. */
export function regex(): Overload[] {
  const findAll = (text: string, pattern: string, limit: bigint, budget: Budget): Result => {
    const found = matchesIn(text, pattern, Number(limit), budget);
    return found instanceof Failure ? found : new ArrayList(found);
  };
  return [
    ...[func, method].map((declare) =>
      declare('matches', [STRING, STRING], BOOL, (text, pattern, budget) => {
        const compiled = patternFor(text, pattern, budget);
        return compiled instanceof Failure ? compiled : compiled.test(text);
      }),
    ),
    method('find', [STRING, STRING], STRING, (text, pattern, budget) => {
      const found = matchesIn(text, pattern, 1, budget);
      return found instanceof Failure ? found : (found[0] ?? '');
    }),
    method('findAll', [STRING, STRING], listOf(STRING), (text, pattern, budget) => findAll(text, pattern, -1n, budget)),
    method('findAll', [STRING, STRING, INT], listOf(STRING), findAll),
  ];
}

function patternFor(text: string, pattern: string, budget: Budget): Pattern | Failure {
  budget.spend(((text.length + 1) / 10) * (pattern.length / 4));
  return compilePattern(pattern) ?? new RuntimeError('a text is not a regular expression');
}

/** A negative limit is none. */
function matchesIn(text: string, pattern: string, limit: number, budget: Budget): string[] | Failure {
  const compiled = patternFor(text, pattern, budget);
  if (compiled instanceof Failure) return compiled;
  const matcher = compiled.matcher(text);
  const found: string[] = [];
  let end = -1;
  while (found.length !== limit && matcher.find()) {
    budget.spend(1);
    // Go skips an empty match that touches the one before it.
    if (matcher.end() !== end) found.push(matcher.group() ?? '');
    end = matcher.end();
  }
  return found;
}
