import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFlags, UsageError } from '../../src/cli/io';
import { nextFiringMs, parseSchedule } from '../../src/kube/cron';
import { canonicalQuantity, millisOf, parseQuantity } from '../../src/kube/quantity';
import { parseBaseline } from '../../src/workspace';
import { runs } from '../support/runs';
import { PROTOTYPE_KEYS, soup } from './mutation';

test('a quantity is refused, or its canonical form has the same amount', () => {
  const number = soup('0', '1', '5', '1024', '999999', '.', '-', '+').map((digits) => digits.slice(0, 12));
  const suffix = fc.constantFrom('', 'n', 'm', 'k', 'M', 'E', 'Ki', 'Ei', 'e3', 'e-12', 'e400', 'e', 'i', 'K');
  fc.assert(
    fc.property(number, suffix, (digits, unit) => {
      const [amount, canonical] = [parseQuantity(digits + unit), canonicalQuantity(digits + unit)];
      expect(millisOf(digits + unit)).not.toBeNaN();
      expect(canonical && parseQuantity(canonical).nanos).toBe(amount?.nanos);
    }),
    runs(2000),
  );
});

test('a schedule is refused with a reason, or next fires in the future or never', () => {
  const field = fc.oneof(
    fc.constantFrom('*', '?', '1', '2', '31', '*/5', '1-3', '2,4'),
    fc.constantFrom('*', '1'),
    fc.constantFrom('0', '*/0', '5-1', 'feb', 'SUN', '1/99999999999', '-', ',', '', ...PROTOTYPE_KEYS),
  );
  const schedules = fc.oneof(
    fc.array(field, { minLength: 5, maxLength: 5 }).map((fields) => fields.join(' ')),
    soup('@', 'every ', 'daily', 'TZ=', 'UTC ', '0', '1', '-', '.', 'h', 'ns', '* ', ...PROTOTYPE_KEYS),
    soup('0', '1', '9999999999', '-', '.', 'h', 's', 'ns').map((time) => `@every ${time}`),
  );
  const nowMs = Date.UTC(2026, 2, 8);
  fc.assert(
    fc.property(schedules, fc.constantFrom('UTC', 'America/New_York'), (text, zone) => {
      const { schedule, fault } = parseSchedule(text);
      if (schedule) expect(nextFiringMs(schedule, nowMs, zone) ?? Infinity).toBeGreaterThan(nowMs);
      else expect(fault).toMatch(/\w/);
    }),
    runs(1000),
  );
});

test("the command line's flags are read, or refused with a message", () => {
  const words = soup('-', '--', 'o', 'A', 'output', 'exact', '=', 'json', ...PROTOTYPE_KEYS).map((word) =>
    word.slice(0, 14),
  );
  const options = { exact: { type: 'boolean', short: 'A' }, output: { type: 'string', short: 'o' } } as const;
  fc.assert(
    fc.property(fc.array(fc.oneof(words, fc.constantFrom('-o', '-Ao', '--', '-', '--output', '-o='))), (args) => {
      try {
        parseFlags(args, options);
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
      }
    }),
    runs(2000),
  );
});

test('no baseline can become a flag of git', () => {
  fc.assert(
    fc.property(soup('git:', '-', '--output=', ' ', '\n', '\0', 'HEAD', '../', '/'), (text) => {
      const choice = parseBaseline(text, '/repo');
      expect(choice?.ref ?? choice?.file ?? '').not.toMatch(/^\s*-|[\0\n]/);
    }),
    runs(1000),
  );
});
