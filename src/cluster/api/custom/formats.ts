import { sum } from '../../../base';
import { NAME_PATTERNS } from '../../../kube';
import { decodeScalar } from '../decode/scalars';

// The string formats of k8s.io/apiextensions-apiserver/pkg/apiserver/validation/formats.go.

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

const uuidOfVersion = (version: number, variant: string): Test =>
  matching(new RegExp(`^[\\da-f]{8}-?[\\da-f]{4}-?${version}[\\da-f]{3}-?[${variant}][\\da-f]{3}-?[\\da-f]{12}$`, 'i'));

/** A number of this shape, once spaces and dashes are gone, whose weighted digits add up to a multiple. */
function checksummed(shape: RegExp, modulus: number, weigh: (digit: number, fromEnd: number) => number): Test {
  return (text) => {
    const bare = text.replace(/[\s-]/g, '');
    const digits = Array.from(bare, (digit) => (digit === 'X' ? 10 : Number(digit))).reverse();
    return shape.test(bare) && sum(digits.entries(), ([i, digit]) => weigh(digit, i)) % modulus === 0;
  };
}

const isIsbn10 = checksummed(/^\d{9}[\dX]$/, 11, (digit, i) => digit * (i + 1));
const isIsbn13 = checksummed(/^\d{13}$/, 10, (digit, i) => digit * (i % 2 ? 3 : 1));

function isRgb(text: string): boolean {
  const parts = /^rgb\((.*)\)$/.exec(text)?.[1]?.split(',');
  return parts?.length === 3 && parts.every((part) => /^(0|[1-9]\d*)$/.test(part.trim()) && Number(part) < 256);
}

/** Where Kubernetes' own test is intricate, these err towards accepting. Any other format is not checked. */
const FORMATS = new Map<string, Test>([
  ['bsonobjectid', matching(/^[\da-f]{24}$/i)],
  ['byte', (text) => text !== '' && decodeScalar(text, 'bytes') !== undefined],
  ['cidr', isNetwork],
  ['creditcard', checksummed(/^\d{13,16}$/, 10, (digit, i) => (i % 2 ? 2 * digit - (digit > 4 ? 9 : 0) : digit))],
  ['date', (text) => isTime(`${text}T00:00:00Z`)],
  ['datetime', isTime],
  ['duration', matching(/^[-+]?0$|[\d.] ?[a-zµμ]/i)],
  ['email', matching(/.@./)],
  ['hexcolor', matching(/^#?([\da-f]{3}){1,2}$/i)],
  ['hostname', matching(/^[^\s/:@_]{1,255}$/)],
  ['ipv4', (text) => isIPv4(text) || (text.includes('.') && isIPv6(text))],
  ['ipv6', isIPv6],
  ['isbn', (text) => isIsbn10(text) || isIsbn13(text)],
  ['isbn10', isIsbn10],
  ['isbn13', isIsbn13],
  ['mac', matching(/^[\da-f]{2,4}([-:.][\da-f]{2,4}){2,19}$/i)],
  ['rgbcolor', isRgb],
  ['ssn', matching(/^\d{3}[- ]\d\d[- ]\d{4}$/)],
  ['uri', matching(/^(\/|\*$|[a-z][-+.a-z\d]*:)/i)],
  ['uuid', matching(NAME_PATTERNS.uuid)],
  ['uuid3', uuidOfVersion(3, '\\da-f')],
  ['uuid4', uuidOfVersion(4, '89ab')],
  ['uuid5', uuidOfVersion(5, '89ab')],
]);

export function breaksFormat(text: string, format: string): boolean {
  return FORMATS.get(format.replaceAll('-', ''))?.(text) === false;
}
