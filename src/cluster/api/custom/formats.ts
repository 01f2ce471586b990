import { decodeScalar } from '../decode/scalars';

type Test = (text: string) => boolean;

const matching =
  (pattern: RegExp): Test =>
  (text) =>
    pattern.test(text);
const isTime: Test = (text) => decodeScalar(text.toUpperCase(), 'time') !== undefined;
const isIPv4: Test = (text) =>
  /^\d{1,3}(\.\d{1,3}){3}$/.test(text) && text.split('.').every((byte) => Number(byte) < 256);
const isIPv6: Test = (text) => /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`);

function isNetwork(text: string): boolean {
  const [, address = '', bits] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
  return (isIPv4(address) && Number(bits) <= 32) || (isIPv6(address) && Number(bits) <= 128);
}

/** Where Kubernetes' own test is intricate, these err towards accepting. Any other format is not checked. */
const FORMATS = new Map<string, Test>([
  ['byte', (text) => text !== '' && decodeScalar(text, 'bytes') !== undefined],
  ['cidr', isNetwork],
  ['date', (text) => isTime(`${text}T00:00:00Z`)],
  ['datetime', isTime],
  ['duration', matching(/^[-+]?0$|[\d.] ?[a-zµμ]/i)],
  ['email', matching(/.@./)],
  ['hostname', matching(/^[^\s/:@_]{1,255}$/)],
  ['ipv4', (text) => isIPv4(text) || (text.includes('.') && isIPv6(text))],
  ['ipv6', isIPv6],
  ['mac', matching(/^[\da-f]{2,4}([-:.][\da-f]{2,4}){2,19}$/i)],
  ['uri', matching(/^(\/|\*$|[a-z][-+.a-z\d]*:)/i)],
  ['uuid', matching(/^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i)],
]);

export function breaksFormat(text: string, format: string): boolean {
  return FORMATS.get(format.replaceAll('-', ''))?.(text) === false;
}
