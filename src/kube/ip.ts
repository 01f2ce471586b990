export type IpFamily = 'IPv4' | 'IPv6';

export interface IpAddress {
  readonly family: IpFamily;
  readonly bits: bigint;
}

export interface IpRange extends IpAddress {
  readonly prefixLength: number;
}

const WIDTH = { IPv4: 32, IPv6: 128 };

/** As Kubernetes reads its older fields: leading zeros are decimal, and `::ffff:1.2.3.4` is IPv4. */
export function parseIp(text: string): IpAddress | undefined {
  const bits = text.includes(':') ? parseV6(text) : parseV4(text);
  if (bits === undefined) return undefined;
  const isV6 = text.includes(':') && bits >> 32n !== 0xffffn;
  return isV6 ? { family: 'IPv6', bits } : { family: 'IPv4', bits: bits & 0xffffffffn };
}

export function parseIpRange(text: string): IpRange | undefined {
  const [, base = '', length] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
  const address = parseIp(base);
  if (!address) return undefined;
  const prefixLength = Number(length) - (base.includes(':') ? WIDTH.IPv6 - WIDTH[address.family] : 0);
  return prefixLength <= WIDTH[address.family] ? { ...address, prefixLength: Math.max(0, prefixLength) } : undefined;
}

export function rangeHolds(range: IpRange, { family, bits }: IpAddress): boolean {
  const hostBits = BigInt(WIDTH[range.family] - range.prefixLength);
  return family === range.family && bits >> hostBits === range.bits >> hostBits;
}

/** Whether its address is not the first of the range, as in `10.0.0.1/8`. */
export function hasHostBits({ family, bits, prefixLength }: IpRange): boolean {
  return bits % 2n ** BigInt(WIDTH[family] - prefixLength) !== 0n;
}

function parseV4(text: string): bigint | undefined {
  const octets = /^(\d+)\.(\d+)\.(\d+)\.(\d+)$/.exec(text)?.slice(1).map(Number);
  return octets?.every((octet) => octet < 256) ? BigInt(octets.reduce((all, octet) => all * 256 + octet)) : undefined;
}

function parseV6(text: string): bigint | undefined {
  const tailAt = text.lastIndexOf(':') + 1;
  const tail = parseV4(text.slice(tailAt));
  const halves = (tail === undefined ? text : `${text.slice(0, tailAt)}0:0`).split('::');
  const [head = [], rest = []] = halves.map((half) => (half ? half.split(':') : []));
  const missing = 8 - head.length - rest.length;
  if (halves.length > 2 || (halves.length === 2 ? missing < 1 : missing !== 0)) return undefined;
  const groups = [...head, ...Array<string>(missing).fill('0'), ...rest];
  if (!groups.every((group) => /^0*[\da-f]{1,4}$/i.test(group))) return undefined;
  return groups.reduce((all, group) => (all << 16n) | BigInt(`0x${group}`), 0n) | (tail ?? 0n);
}
