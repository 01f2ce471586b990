import { A, BOOL, BYTES, DOUBLE, DURATION, DYN, INT, STRING, TIMESTAMP, TYPE, UINT } from '../checker/types';
import {
  formatDuration,
  formatTimestamp,
  parseDuration,
  parseTimestamp,
  SECOND,
  secondsOf,
  timestamp,
} from '../values/time';
import { int, type Result, RuntimeError, typeNameOf, TypeValue, uint } from '../values/values';
import { func, type Overload } from './overload';

const cannotConvert = (to: string): RuntimeError => new RuntimeError(`a value cannot be converted to \`${to}\``);

export function conversions(): Overload[] {
  return [
    func('dyn', [A], DYN, (value) => value),
    func('type', [A], TYPE, (value) => new TypeValue(typeNameOf(value))),
    ...[BOOL, BYTES, DOUBLE, DURATION, INT, STRING, TIMESTAMP, UINT].map((type) =>
      func(type.toString(), [type], type, (value) => value),
    ),
    func('bool', [STRING], BOOL, (text) => {
      if (/^(1|t|T|true|True|TRUE)$/.test(text)) return true;
      return /^(0|f|F|false|False|FALSE)$/.test(text) ? false : cannotConvert('bool');
    }),
    func('bytes', [STRING], BYTES, (text) => new TextEncoder().encode(text)),
    func('double', [INT], DOUBLE, (number) => Number(number)),
    func('double', [UINT], DOUBLE, ({ key }) => Number(key)),
    func('double', [STRING], DOUBLE, parseDouble),
    func('duration', [STRING], DURATION, parseDuration),
    func('int', [UINT], INT, ({ key }) => int(key)),
    func('int', [DOUBLE], INT, (number) =>
      Math.abs(number) < 2 ** 63 ? BigInt(Math.trunc(number)) : cannotConvert('int'),
    ),
    func('int', [STRING], INT, (text) => (/^[+-]?\d{1,99}$/.test(text) ? int(BigInt(text)) : cannotConvert('int'))),
    func('int', [DURATION], INT, ({ key }) => key),
    func('int', [TIMESTAMP], INT, secondsOf),
    func('uint', [INT], UINT, uint),
    func('uint', [DOUBLE], UINT, (number) =>
      number >= 0 && number < 2 ** 64 ? uint(BigInt(Math.trunc(number))) : cannotConvert('uint'),
    ),
    func('uint', [STRING], UINT, (text) => (/^\d{1,99}$/.test(text) ? uint(BigInt(text)) : cannotConvert('uint'))),
    func('string', [BOOL], STRING, (value) => String(value)),
    func('string', [INT], STRING, (number) => String(number)),
    func('string', [UINT], STRING, ({ key }) => String(key)),
    func('string', [DOUBLE], STRING, formatDouble),
    func('string', [BYTES], STRING, decodeText),
    func('string', [DURATION], STRING, formatDuration),
    func('string', [TIMESTAMP], STRING, formatTimestamp),
    func('timestamp', [STRING], TIMESTAMP, parseTimestamp),
    func('timestamp', [INT], TIMESTAMP, (seconds) => timestamp(seconds * SECOND)),
  ];
}

function parseDouble(text: string): Result {
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (/^nan$/i.test(text)) return NaN;
  const isDecimal = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text);
  return isDecimal && Number.isFinite(Number(text)) ? Number(text) : cannotConvert('double');
}

/** As Go's `%g` does. */
export function formatDouble(number: number): string {
  if (!Number.isFinite(number)) return Number.isNaN(number) ? 'NaN' : number > 0 ? '+Inf' : '-Inf';
  const size = Math.abs(number);
  if (size === 0 || (size >= 1e-4 && size < 1e6)) return String(number);
  return number.toExponential().replace(/(e[+-])(\d)$/, '$10$2');
}

export function decodeText(bytes: Uint8Array): string | RuntimeError {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return cannotConvert('string');
  }
}
