import { code } from '../../../base';
import { hasHostBits, parseIp, parseIpRange, rangeHolds } from '../../../kube';
import type { Field } from './field';
import { oneOf } from './text';

/** Unspecified, loopback and link-local addresses. */
const UNROUTABLE = [
  ...['0.0.0.0/32', '127.0.0.0/8', '169.254.0.0/16', '224.0.0.0/24'],
  ...['::/127', 'fe80::/10', 'ff02::/16'],
];

export const protocol = oneOf('TCP', 'UDP', 'SCTP');

export function ipAddress(at: Field<string>): void {
  if (!parseIp(at.value ?? '')) at.invalid(`${code(at.value ?? '')} is not an IP address.`);
  else unambiguous(at);
}

export function routableAddress(at: Field<string>): void {
  const address = parseIp(at.value ?? '');
  if (!address) ipAddress(at);
  else if (UNROUTABLE.map(parseIpRange).some((range) => range && rangeHolds(range, address)))
    at.invalid(`${code(at.value ?? '')} is unspecified, loopback or link-local, so no traffic can be sent to it.`);
  else unambiguous(at);
}

export function ipRange(at: Field<string>): void {
  const text = at.value ?? '';
  const range = parseIpRange(text);
  if (!range) at.invalid(`${code(text)} is not a range such as \`10.0.0.0/16\`.`);
  else if (at.passes(() => unambiguous(at)) && at.release.enables('StrictIPCIDRValidation') && hasHostBits(range))
    at.invalid(`${code(text)} has bits set beyond its prefix, so it may mean one address or the whole subnet.`);
}

/** Models the strict parseIP() of k8s.io/apimachinery/pkg/util/validation/ip.go. */
function unambiguous(at: Field<string>): void {
  if (!at.release.enables('StrictIPCIDRValidation')) return;
  const text = at.value ?? '';
  if (/(?:^|:)0\d+\.|[./]0\d|(?:^|:)0[\da-f]{4}/i.test(text))
    at.invalid(`${code(text)} has a leading zero, which some programs read as octal.`);
  else if (text.includes(':') && parseIp(text.replace(/\/.*/, ''))?.family === 'IPv4')
    at.invalid(`${code(text)} is an IPv4 address in the notation of IPv6. Write it as IPv4.`);
}
