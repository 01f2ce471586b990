import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalQuantity, formatMillis, millisOf, parseQuantity } from '../../src/kube/quantity';

const SEEDED = { seed: 134, numRuns: 500 };
const SUFFIXES = ['', 'n', 'u', 'm', 'k', 'M', 'G', 'Ki', 'Mi', 'Gi', 'Ti', 'e3', 'E-2'];
const quantities = fc
  .tuple(fc.constantFrom('', '-', '+'), fc.nat(999_999), fc.option(fc.nat(9999)), fc.constantFrom(...SUFFIXES))
  .map(([sign, whole, fraction, suffix]) => `${sign}${whole}${fraction === null ? '' : `.${fraction}`}${suffix}`);

test.each([
  ['0.5', '500m'],
  [1.5, '1500m'],
  ['1000m', '1'],
  ['1024Mi', '1Gi'],
  ['1.5Gi', '1536Mi'],
  ['1000', '1k'],
  ['12e6', '12e6'],
  ['0.1n', '1n'],
  ['-0Gi', '0'],
])('%s is stored as %s', (written, stored) => expect(canonicalQuantity(written)).toBe(stored));

test.each(
  ['', '1GB', '1 Gi', '1K', '1ki', '1.2.3', '1e', '1e99999', '9'.repeat(5000)].map((text) => [text.slice(0, 9), text]),
)('"%s" is no quantity', (_, text) => expect(parseQuantity(text)).toBeUndefined());

test('thousandths round away from zero, and what is missing or malformed is none', () =>
  expect(['1', '100m', '1u', '-1u', '1Ki', 'lots', undefined].map(millisOf)).toEqual([
    1000, 100, 1, -1, 1_024_000, 0, 0,
  ]));

test('the stored spelling keeps the amount', () =>
  fc.assert(
    fc.property(quantities, (text) => parseQuantity(canonicalQuantity(text)!)!.nanos === parseQuantity(text)!.nanos),
    SEEDED,
  ));

test('thousandths survive being written in any format', () =>
  fc.assert(
    fc.property(
      fc.integer(),
      fc.constantFrom('binary', 'decimal', 'exponent'),
      (millis, format) => millisOf(formatMillis(millis, format)) === millis,
    ),
    SEEDED,
  ));

test('any text is either refused or has a spelling that is accepted', () =>
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'0123456789.+-eEKMGimk '), maxLength: 8 }), (text) => {
      const stored = canonicalQuantity(text);
      return stored === undefined || parseQuantity(stored) !== undefined;
    }),
    SEEDED,
  ));
