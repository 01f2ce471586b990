import { expect, test } from 'vitest';
import { parseIp, parseIpRange, rangeHolds } from '../../src/kube/ip';

test.each([
  ['10.0.0.1', 'IPv4'],
  ['010.0.0.1', 'IPv4'],
  ['::ffff:10.0.0.1', 'IPv4'],
  ['::', 'IPv6'],
  ['fd00::10.0.0.1', 'IPv6'],
  ['1:2:3:4:5:6:7:8', 'IPv6'],
  ...['', '10.0.0', '10.0.0.256', '1::2::3', '1:2:3:4:5:6:7::8', 'fe80::1%eth0', ':1'].map((text) => [text, undefined]),
])('%s is of family %s', (text, family) => {
  expect(parseIp(text)?.family).toBe(family);
});

test('a range holds the addresses of its family that share its prefix', () => {
  const holds = (range, address) => rangeHolds(parseIpRange(range), parseIp(address));
  expect([holds('10.1.2.3/16', '10.1.255.0'), holds('fd00::/8', 'fdff::1')]).toEqual([true, true]);
  expect([holds('10.1.0.0/16', '10.2.0.0'), holds('::/0', '10.0.0.1')]).toEqual([false, false]);
  expect(parseIpRange('10.0.0.0/33')).toBeUndefined();
});
