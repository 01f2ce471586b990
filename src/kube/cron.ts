import { code, ensure } from '../base';
import { parseDuration } from './time';

/** A CronJob's schedule: five fields of a calendar, or a fixed interval. */
export type Schedule = Calendar | { readonly everyMs: number };

interface Calendar {
  readonly minutes: Values;
  readonly hours: Values;
  readonly days: Values;
  readonly months: Values;
  readonly weekdays: Values;
}

interface Values {
  readonly allowed: ReadonlySet<number>;
  /** Written as `*`, which is not the same as listing every value: see `isDay`. */
  readonly isStar: boolean;
}

export type ParsedSchedule =
  | { readonly schedule: Schedule; readonly fault?: undefined }
  | { readonly fault: string; readonly schedule?: undefined };

interface Column {
  readonly noun: string;
  readonly min: number;
  readonly max: number;
  readonly names?: string;
}

const COLUMNS: readonly Column[] = [
  { noun: 'minute', min: 0, max: 59 },
  { noun: 'hour', min: 0, max: 23 },
  { noun: 'day of the month', min: 1, max: 31 },
  { noun: 'month', min: 1, max: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec' },
  { noun: 'day of the week', min: 0, max: 6, names: 'sun mon tue wed thu fri sat' },
];

const MACROS = new Map([
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
  ['@monthly', '0 0 1 * *'],
  ['@weekly', '0 0 * * 0'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@hourly', '0 * * * *'],
]);

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const SEARCHED_MS = 5 * 366 * DAY_MS;

/** Reads Kubernetes' dialect, which has no seconds, `L`, `W` or `#`, and whose Sunday is only 0. A fault is a sentence. */
export function parseSchedule(text: string): ParsedSchedule {
  if (text.startsWith('@every ')) return parseInterval(text.slice('@every '.length));
  if (text.startsWith('@') && !MACROS.has(text))
    return { fault: `${code(text)} is none of ${[...MACROS.keys(), '@every'].map(code).join(', ')}.` };
  const fields = (MACROS.get(text) ?? text).split(/\s+/).filter(Boolean);
  if (fields.length !== COLUMNS.length)
    return { fault: `It needs 5 fields (minute, hour, day, month, weekday), and has ${fields.length}.` };
  const parsed: Values[] = [];
  for (const [i, column] of COLUMNS.entries()) {
    const values = parseField(fields[i] ?? '', column);
    if (typeof values === 'string') return { fault: values };
    parsed.push(values);
  }
  const none = { allowed: new Set<number>(), isStar: false };
  const [minutes = none, hours = none, days = none, months = none, weekdays = none] = parsed;
  return { schedule: { minutes, hours, days, months, weekdays } };
}

function parseField(field: string, column: Column): Values | string {
  const { noun, min, max } = column;
  const allowed = new Set<number>();
  let isStar = false;
  for (const item of field.split(',').filter(Boolean)) {
    const [range = '', stepText, extraStep] = item.split('/');
    const [first = '', last, extraEnd] = range.split('-');
    const isAll = first === '*' || first === '?';
    const from = isAll ? min : numberIn(column, first);
    const openEnd = stepText === undefined ? from : max;
    const to = isAll ? max : last === undefined ? openEnd : numberIn(column, last);
    const step = stepText === undefined ? 1 : wholeNumber(stepText);
    if (Number.isNaN(from + to + step) || extraStep !== undefined || (extraEnd !== undefined && !isAll))
      return `The ${noun} ${code(item)} is not a number, range or step.`;
    if (from < min || Math.max(from, to) > max) return `The ${noun} ${code(item)} is outside ${min} to ${max}.`;
    if (from > to) return `The ${noun} range ${code(item)} runs backwards.`;
    if (step === 0) return `The ${noun} ${code(item)} has a step of 0.`;
    for (let value = from; value <= to; value += step) allowed.add(value);
    isStar ||= isAll && step === 1;
  }
  return { allowed, isStar };
}

function numberIn({ names, min }: Column, text: string): number {
  const index = names?.split(' ').indexOf(text.toLowerCase()) ?? -1;
  return index < 0 ? wholeNumber(text) : min + index;
}

function wholeNumber(text: string): number {
  return /^\+?\d{1,18}$/.test(text) ? Number(text) : NaN;
}

/** An interval is rounded down to whole seconds, and is at least one. */
function parseInterval(text: string): ParsedSchedule {
  const ms = parseDuration(text);
  if (ms === undefined) return { fault: `${code(text)} is not a duration such as \`90s\` or \`1h30m\`.` };
  return { schedule: { everyMs: Math.max(1, Math.floor(ms / 1000)) * 1000 } };
}

/** The first firing after a moment, or none if the next five years have none, as with 30 February. */
export function nextFiringMs(schedule: Schedule, afterMs: number, timeZone = 'UTC'): number | undefined {
  if ('everyMs' in schedule) return Math.floor(afterMs / 1000) * 1000 + schedule.everyMs;
  // A field may be a lone comma, and the search would then visit every minute.
  if (schedule.minutes.allowed.size === 0 || schedule.hours.allowed.size === 0) return undefined;
  let ms = (Math.floor(afterMs / MINUTE_MS) + 1) * MINUTE_MS;
  while (ms <= afterMs + SEARCHED_MS) {
    const wall = new Date(ms + offsetMs(timeZone, ms));
    const [hour, minute] = [wall.getUTCHours(), wall.getUTCMinutes()];
    const toNextHourMs = (60 - minute) * MINUTE_MS;
    // Stopping short of midnight keeps a day that daylight saving shortens from being overshot.
    if (!isDay(schedule, wall)) ms += toNextHourMs + Math.max(0, 22 - hour) * HOUR_MS;
    else if (!schedule.hours.allowed.has(hour)) ms += toNextHourMs;
    else if (!schedule.minutes.allowed.has(minute)) ms += MINUTE_MS;
    else return ms;
  }
  return undefined;
}

/** If both the day of the month and the day of the week are restricted, either will do. */
function isDay({ months, days, weekdays }: Calendar, wall: Date): boolean {
  const [byDate, byWeekday] = [days.allowed.has(wall.getUTCDate()), weekdays.allowed.has(wall.getUTCDay())];
  const fits = days.isStar || weekdays.isStar ? byDate && byWeekday : byDate || byWeekday;
  return fits && months.allowed.has(wall.getUTCMonth() + 1);
}

const isUtc = (timeZone: string): boolean => timeZone === 'UTC' || timeZone === 'Etc/UTC';
const formats = new Map<string, Intl.DateTimeFormat>();

function formatFor(timeZone: string): Intl.DateTimeFormat | undefined {
  try {
    return ensure(formats, timeZone, () => new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }));
  } catch {
    return undefined;
  }
}

function offsetMs(timeZone: string, atMs: number): number {
  if (isUtc(timeZone)) return 0;
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(formatFor(timeZone)?.format(atMs) ?? '') ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS);
}

/** `Intl` also takes offsets, any letter case, and abbreviations such as `PST`. The tz database does not. */
const ZONE_NAME = /^[A-Z][\w+-]*(\/[A-Z][\w+-]*)*$/;
const ABBREVIATION = /^(?!UTC|UCT|GMT|[CEMW]ET|[EHM]ST|PRC|RO[CK])[A-Z]{3}$/;

/** Whether the tz database has a zone of exactly this name. */
export function isTimeZone(name: string): boolean {
  if (isUtc(name)) return true;
  if (!ZONE_NAME.test(name) || ABBREVIATION.test(name)) return false;
  const known = formatFor(name)?.resolvedOptions().timeZone;
  return known !== undefined && (known === name || known.toLowerCase() !== name.toLowerCase());
}
