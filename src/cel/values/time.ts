import { Duration, fitsInt, RuntimeError, Timestamp } from './values';

export const MILLISECOND = 1_000_000n;
export const SECOND = 1000n * MILLISECOND;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;

const UNITS = new Map([
  ['ns', 1n],
  ['us', 1000n],
  ['µs', 1000n],
  ['μs', 1000n],
  ['ms', MILLISECOND],
  ['s', SECOND],
  ['m', MINUTE],
  ['h', HOUR],
]);

/** The first second of the year 1, and of the year 10000. */
const [FIRST_SECOND, END_SECOND] = [-62_135_596_800n, 253_402_300_800n];

export const duration = (nanos: bigint): Duration | RuntimeError =>
  fitsInt(nanos) ? new Duration(nanos) : new RuntimeError('a duration overflows');

export const timestamp = (nanos: bigint): Timestamp | RuntimeError =>
  nanos >= FIRST_SECOND * SECOND && nanos < END_SECOND * SECOND
    ? new Timestamp(nanos)
    : new RuntimeError('a timestamp overflows');

/** Models ParseDuration() in Go's time/format.go. */
export function parseDuration(text: string): Duration | RuntimeError {
  const unsigned = text.replace(/^[+-]/, '');
  if (unsigned === '0') return new Duration(0n);
  let [total, length] = [0n, 0];
  for (const [part, whole = '', fraction = '', name = ''] of unsigned.matchAll(
    /(?=\.?\d)(\d{0,30})(?:\.(\d{0,30})\d*)?([a-zµμ]+)/gy,
  )) {
    const unit = UNITS.get(name);
    if (unit === undefined) break;
    total += (BigInt(whole + fraction) * unit) / 10n ** BigInt(fraction.length);
    length += part.length;
  }
  if (length === 0 || length < unsigned.length) return new RuntimeError('a text is not a duration, such as `1h30m`');
  return duration(text.startsWith('-') ? -total : total);
}

const RFC_3339 = /^(\d{4}-\d\d-\d\d)T(\d\d?)(:[0-5]\d:[0-5]\d)(?:[.,](\d+))?(?:Z|([+-])([01]\d|2[0-4]):([0-5]\d|60))$/;

export function parseTimestamp(text: string): Timestamp | RuntimeError {
  const [, day = '', hour = '', rest = '', fraction = '', sign, hours = 0, minutes = 0] = RFC_3339.exec(text) ?? [];
  const ms = day ? Date.parse(`${day}T${hour.padStart(2, '0')}${rest}Z`) : NaN;
  // JavaScript takes the 30th of February for a day in March.
  if (Number.isNaN(ms) || !new Date(ms).toISOString().startsWith(day))
    return new RuntimeError('a text is not a timestamp, such as `2030-01-31T12:00:00Z`');
  const offset = (BigInt(hours) * HOUR + BigInt(minutes) * MINUTE) * (sign === '-' ? -1n : 1n);
  return timestamp(BigInt(ms) * MILLISECOND + BigInt(fraction.slice(0, 9).padEnd(9, '0')) - offset);
}

const nanosInSecond = ({ key }: Timestamp): bigint => ((key % SECOND) + SECOND) % SECOND;

export const secondsOf = (time: Timestamp): bigint => (time.key - nanosInSecond(time)) / SECOND;

export const dateOf = (time: Timestamp): Date =>
  new Date(Number(secondsOf(time) * 1000n + nanosInSecond(time) / MILLISECOND));

const fractionOf = (nanos: bigint): string => `.${String(nanos).padStart(9, '0')}`.replace(/\.?0*$/, '');

export const formatTimestamp = (time: Timestamp): string =>
  `${dateOf(time).toISOString().slice(0, 19)}${fractionOf(nanosInSecond(time))}Z`;

export function formatDuration({ key }: Duration): string {
  const size = key < 0n ? -key : key;
  return `${key < 0n ? '-' : ''}${String(size / SECOND)}${fractionOf(size % SECOND)}s`;
}
