import type { Budget } from '../values/budget';
import { formatDuration, formatTimestamp } from '../values/time';
import {
  Duration,
  Failure,
  ListValue,
  MapValue,
  noOverload,
  type Result,
  RuntimeError,
  Timestamp,
  TypeValue,
  Uint,
  Unknown,
  type Value,
} from '../values/values';
import { decodeText, formatDouble } from './conversions';

// Models cel-go's ext/formatting.go.

const CLAUSE = /%(?:%|(?:\.(\d+))?([^]?))/g;
const PRECISION_MAX = 100;
const ESCAPES = '\x07a\bb\ff\nn\rr\tt\vv\\\\""';

export const quote = (text: string): string =>
  `"${Array.from(text, (character) => {
    const at = /[a-z]/.test(character) ? -1 : ESCAPES.indexOf(character);
    return at < 0 ? character : `\\${ESCAPES.charAt(at + 1)}`;
  }).join('')}"`;

/** The letters of the clauses that take a value, or `undefined` if one is malformed. */
export function clausesOf(template: string): string[] | undefined {
  const letters = [...template.matchAll(CLAUSE)].flatMap(([, , letter]) => letter ?? []);
  return letters.every((letter) => /[sdfebxXo]/.test(letter)) ? letters : undefined;
}

export function formatText(template: string, values: ListValue, budget: Budget): Result {
  if ((clausesOf(template)?.length ?? Infinity) > values.size)
    return new RuntimeError('the clauses of a text do not match the values that `format` is given');
  let failure: Failure | undefined;
  let index = 0;
  const text = template.replace(CLAUSE, (_, precision: string | undefined, letter: string | undefined) => {
    if (letter === undefined) return '%';
    const value = values.at(index++);
    const part = value instanceof Failure ? value : formatClause(letter, Number(precision ?? 6), value, budget);
    if (typeof part === 'string') return part;
    failure ??= part;
    return '';
  });
  return failure ?? text;
}

function formatClause(letter: string, precision: number, value: Value, budget: Budget): string | Failure {
  if (letter === 's') return show(value, false, budget);
  if (letter === 'e' || precision > PRECISION_MAX)
    return new Unknown('it formats a number in a way that Drydock does not');
  if (letter === 'f') {
    if (typeof value !== 'number') return noOverload('%f');
    return value.toFixed(precision).replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en-US'));
  }
  const whole =
    value instanceof Uint ? value.key : letter === 'b' && typeof value === 'boolean' ? BigInt(value) : value;
  const bytes = typeof value === 'string' ? new TextEncoder().encode(value) : value;
  const base = { b: 2, o: 8, d: 10 }[letter] ?? 16;
  let digits: string;
  if (typeof whole === 'bigint') digits = whole.toString(base);
  else if (base === 16 && bytes instanceof Uint8Array) {
    budget.spend(bytes.length / 5);
    digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
  } else return noOverload(`%${letter}`);
  return letter === 'X' ? digits.toUpperCase() : digits;
}

/** Within a list or a map, a value is written as its literal. */
function show(value: Result, isNested: boolean, budget: Budget): string | Failure {
  budget.spend(typeof value === 'string' ? 1 + value.length / 10 : 1);
  if (value instanceof Failure) return value;
  if (typeof value === 'string') return isNested ? quote(value) : value;
  if (typeof value === 'number') return isNested ? value.toFixed(6) : formatDouble(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Uint || value instanceof TypeValue) return String(value.key);
  if (value instanceof Duration) return isNested ? `duration("${formatDuration(value)}")` : formatDuration(value);
  if (value instanceof Timestamp) return isNested ? `timestamp("${formatTimestamp(value)}")` : formatTimestamp(value);
  if (value instanceof Uint8Array) {
    const text = decodeText(value);
    return isNested && typeof text === 'string' ? `b${quote(text)}` : text;
  }
  const inner = (item: Result | undefined): string | Failure => show(item ?? null, true, budget);
  if (value instanceof ListValue) {
    const items = Array.from({ length: value.size }, (_, i) => inner(value.at(i)));
    return joined(items, (texts) => `[${texts.join(', ')}]`);
  }
  if (!(value instanceof MapValue)) return noOverload('%s');
  const entries = value.keys().map((key) => joined([inner(key), inner(value.get(key))], (pair) => pair.join(':')));
  return joined(entries, (texts) => `{${texts.sort().join(', ')}}`);
}

function joined(parts: readonly (string | Failure)[], join: (texts: string[]) => string): string | Failure {
  return parts.find((part) => part instanceof Failure) ?? join(parts.filter((part) => typeof part === 'string'));
}
