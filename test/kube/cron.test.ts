import { expect, test } from 'vitest';
import { isTimeZone, nextFiringMs, parseSchedule } from '../../src/kube/cron';

function next(text, after, timeZone?) {
  const ms = nextFiringMs(parseSchedule(text).schedule, Date.parse(after), timeZone);
  return ms === undefined ? undefined : new Date(ms).toISOString().replace(':00.000', '');
}

test.each([
  ['*/15 * * * *', '2026-01-01T00:15Z'],
  ['5/20 1 * * *', '2026-01-01T01:05Z'],
  ['0 9 ? feb Mon-FRI', '2026-02-02T09:00Z'],
  ['@weekly', '2026-01-04T00:00Z'],
  ['@every 1h30m', '2026-01-01T01:30Z'],
  ['0 0 29 2 *', '2028-02-29T00:00Z'],
  ['0 0 30 2 *', undefined],
  [', * * * *', undefined],
  // With both kinds of day restricted, either will do.
  ['0 0 20 * 1', '2026-01-05T00:00Z'],
  ['0 0 */1 * 1', '2026-01-05T00:00Z'],
  ['0 0 */2 * 1', '2026-01-03T00:00Z'],
])('%s next fires at %s', (text, expected) => {
  expect(next(text, '2026-01-01T00:00Z')).toBe(expected);
});

test('a schedule follows the clock of its time zone', () => {
  expect(next('0 9 * * *', '2026-01-01T00:00Z', 'Asia/Kolkata')).toBe('2026-01-01T03:30Z');
  expect(next('0 0 9 3 *', '2026-03-07T12:00Z', 'America/New_York')).toBe('2026-03-09T04:00Z');
  expect(next('0 0 1 7 *', '2026-01-01T00:00Z', 'America/New_York')).toBe('2026-07-01T04:00Z');
  expect(next('0 0 1 12 *', '2026-07-01T00:00Z', 'America/New_York')).toBe('2026-12-01T05:00Z');
});

test('a time that daylight saving skips does not fire, and one that it repeats fires twice', () => {
  expect(next('30 2 * * *', '2026-03-08T00:00Z', 'America/New_York')).toBe('2026-03-09T06:30Z');
  expect(next('30 1 * * *', '2026-11-01T05:30Z', 'America/New_York')).toBe('2026-11-01T06:30Z');
});

test.each([
  ['0 0 * * * *', 'has 6'],
  ['0 0 * * 7', 'outside 0 to 6'],
  ['0 0 L * *', 'not a number'],
  ['*/0 * * * *', 'step of 0'],
  ['0 22-2 * * *', 'runs backwards'],
  ['@reboot', 'is none of'],
  ['@every day', 'not a duration'],
])('%s is refused: %s', (text, fault) => {
  expect(parseSchedule(text).fault).toContain(fault);
});

test('time zones are those of the tz database, spelt exactly', () => {
  expect(
    ['UTC', 'Europe/Paris', 'Asia/Kolkata', 'US/Pacific', 'Etc/GMT+5', 'CET'].filter((z) => !isTimeZone(z)),
  ).toEqual([]);
  expect(['', 'Local', 'utc', 'europe/paris', 'Europe/PARIS', 'PST', '+02:00', 'Mars/Base'].filter(isTimeZone)).toEqual(
    [],
  );
});
