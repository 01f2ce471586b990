import { memoizeRecent } from '../../base';
import { isTimeZone } from '../../kube';
import { DURATION, INT, STRING, TIMESTAMP } from '../checker/types';
import { dateOf, duration, HOUR, MILLISECOND, MINUTE, SECOND, timestamp } from '../values/time';
import { RuntimeError } from '../values/values';
import { func, method, type Overload } from './overload';

const DAY_MS = 86_400_000;

const PARTS: Readonly<Record<string, (date: Date) => number>> = {
  getFullYear: (date) => date.getUTCFullYear(),
  getMonth: (date) => date.getUTCMonth(),
  getDayOfYear: (date) => (date.getTime() - new Date(date).setUTCMonth(0, 1)) / DAY_MS,
  getDayOfMonth: (date) => date.getUTCDate() - 1,
  getDate: (date) => date.getUTCDate(),
  getDayOfWeek: (date) => date.getUTCDay(),
  getHours: (date) => date.getUTCHours(),
  getMinutes: (date) => date.getUTCMinutes(),
  getSeconds: (date) => date.getUTCSeconds(),
  getMilliseconds: (date) => date.getUTCMilliseconds(),
};

export function time(): Overload[] {
  const units = { getHours: HOUR, getMinutes: MINUTE, getSeconds: SECOND, getMilliseconds: MILLISECOND };
  return [
    func('+', [DURATION, DURATION], DURATION, (a, b) => duration(a.key + b.key)),
    func('+', [DURATION, TIMESTAMP], TIMESTAMP, (a, b) => timestamp(a.key + b.key)),
    func('+', [TIMESTAMP, DURATION], TIMESTAMP, (a, b) => timestamp(a.key + b.key)),
    func('-', [DURATION, DURATION], DURATION, (a, b) => duration(a.key - b.key)),
    func('-', [TIMESTAMP, DURATION], TIMESTAMP, (a, b) => timestamp(a.key - b.key)),
    func('-', [TIMESTAMP, TIMESTAMP], DURATION, (a, b) => duration(a.key - b.key)),
    ...Object.entries(units).map(([name, unit]) => method(name, [DURATION], INT, ({ key }) => key / unit)),
    ...Object.entries(PARTS).flatMap(([name, partOf]) => [
      method(name, [TIMESTAMP], INT, (instant) => BigInt(partOf(dateOf(instant)))),
      method(name, [TIMESTAMP, STRING], INT, (instant, zone, budget) => {
        budget.spend(100);
        const date = dateOf(instant);
        const offsetMs = offsetMsOf(zone, date);
        if (offsetMs === undefined) return new RuntimeError('a text is not a time zone');
        return BigInt(partOf(new Date(date.getTime() + offsetMs)));
      }),
    ]),
  ];
}

const clockOf = memoizeRecent(
  (timeZone: string) => new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }),
);

/** A zone is a name, such as `Europe/Paris`, or an offset, such as `-05:00`. */
function offsetMsOf(zone: string, date: Date): number | undefined {
  if (zone === '') return 0;
  if (!zone.includes(':')) {
    if (!isTimeZone(zone)) return undefined;
    return offsetMsOf(/GMT([+-]\d\d:\d\d)/.exec(clockOf(zone).format(date))?.[1] ?? '', date);
  }
  const [, sign, hours, minutes] = /^([+-]?)(\d\d?):(\d\d?)$/.exec(zone) ?? [];
  return hours === undefined ? undefined : (Number(hours) * 60 + Number(minutes)) * (sign === '-' ? -60_000 : 60_000);
}
