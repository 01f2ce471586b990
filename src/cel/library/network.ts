import { type IpAddress, parseIp, rangeHolds } from '../../kube';
import { BOOL, CelType, INT, STRING } from '../checker/types';
import { type Result, RuntimeError, Scalar } from '../values/values';
import { func, method, type Overload } from './overload';

// Models ip.go and cidr.go in k8s.io/apiserver/pkg/cel/library, which are stricter than Kubernetes' older fields.

const widthOf = ({ family }: IpAddress): number => (family === 'IPv4' ? 32 : 128);

/** Its key is its canonical text. */
class Ip extends Scalar {
  readonly typeName = 'net.IP';
  readonly key: string;

  constructor(readonly address: IpAddress) {
    super();
    const part = (shift: number, size: number): bigint => BigInt.asUintN(size, address.bits >> BigInt(shift));
    const groups = (): string => Array.from({ length: 8 }, (_, i) => part(112 - 16 * i, 16).toString(16)).join(':');
    this.key =
      address.family === 'IPv4'
        ? [24, 16, 8, 0].map((shift) => part(shift, 8)).join('.')
        : new URL(`http://[${groups()}]`).hostname.slice(1, -1);
  }
}

class Cidr extends Scalar {
  readonly typeName = 'net.CIDR';
  readonly key: string;

  constructor(
    readonly ip: Ip,
    readonly prefixLength: number,
  ) {
    super();
    this.key = `${ip.key}/${prefixLength}`;
  }

  holds({ address }: Ip): boolean {
    return rangeHolds({ ...this.ip.address, prefixLength: this.prefixLength }, address);
  }

  covers(other: Cidr): boolean {
    return this.prefixLength <= other.prefixLength && this.holds(other.ip);
  }

  masked(): Cidr {
    const { address } = this.ip;
    const hostBits = BigInt(widthOf(address) - this.prefixLength);
    return new Cidr(new Ip({ ...address, bits: (address.bits >> hostBits) << hostBits }), this.prefixLength);
  }
}

export const IP = new CelType<Ip>('opaque', 'net.IP');
export const CIDR = new CelType<Cidr>('opaque', 'net.CIDR');

function ipOf(text: string): Ip | RuntimeError {
  const hasPadding = /(^|[:.])0\d+\.|\.0\d|[\da-f]{5}/i.test(text);
  const address = hasPadding ? undefined : parseIp(text);
  const isMapped = address?.family === 'IPv4' && text.includes(':');
  return address && !isMapped ? new Ip(address) : new RuntimeError('a text is not an IP address');
}

function cidrOf(text: string): Cidr | RuntimeError {
  const [, base = '', length] = /^([^/]+)\/(0|[1-9]\d*)$/.exec(text) ?? [];
  const ip = ipOf(base);
  if (ip instanceof Ip && Number(length) <= widthOf(ip.address)) return new Cidr(ip, Number(length));
  return new RuntimeError('a text is not a CIDR range');
}

const then = <T extends Scalar>(parsed: T | RuntimeError, use: (value: T) => Result): Result =>
  parsed instanceof RuntimeError ? parsed : use(parsed);

const UNSPECIFIED = ['0.0.0.0/32', '::/128'];
const LOOPBACK = ['127.0.0.0/8', '::1/128'];
const LINK_LOCAL = ['169.254.0.0/16', 'fe80::/10'];
const NOT_GLOBAL = [...UNSPECIFIED, ...LOOPBACK, ...LINK_LOCAL, '255.255.255.255/32', '224.0.0.0/4', 'ff00::/8'];

const isIn = (ip: Ip, ranges: readonly string[]): boolean =>
  ranges.some((range) => then(cidrOf(range), (cidr) => cidr.holds(ip)) === true);

export function network(): Overload[] {
  return [
    func('ip', [STRING], IP, ipOf),
    func('isIP', [STRING], BOOL, (text) => ipOf(text) instanceof Ip),
    func('ip.isCanonical', [STRING], BOOL, (text) => then(ipOf(text), ({ key }) => key === text)),
    func('string', [IP], STRING, ({ key }) => key),
    method('family', [IP], INT, ({ address }) => (address.family === 'IPv4' ? 4n : 6n)),
    method('isUnspecified', [IP], BOOL, (ip) => isIn(ip, UNSPECIFIED)),
    method('isLoopback', [IP], BOOL, (ip) => isIn(ip, LOOPBACK)),
    method('isLinkLocalUnicast', [IP], BOOL, (ip) => isIn(ip, LINK_LOCAL)),
    method('isLinkLocalMulticast', [IP], BOOL, (ip) => isIn(ip, ['224.0.0.0/24']) || /^ff.2:/.test(ip.key)),
    method('isGlobalUnicast', [IP], BOOL, (ip) => !isIn(ip, NOT_GLOBAL)),
    func('cidr', [STRING], CIDR, cidrOf),
    func('isCIDR', [STRING], BOOL, (text) => cidrOf(text) instanceof Cidr),
    func('string', [CIDR], STRING, ({ key }) => key),
    method('containsIP', [CIDR, IP], BOOL, (cidr, ip) => cidr.holds(ip)),
    method('containsIP', [CIDR, STRING], BOOL, (cidr, text) => then(ipOf(text), (ip) => cidr.holds(ip))),
    method('containsCIDR', [CIDR, CIDR], BOOL, (cidr, other) => cidr.covers(other)),
    method('containsCIDR', [CIDR, STRING], BOOL, (cidr, text) => then(cidrOf(text), (other) => cidr.covers(other))),
    method('ip', [CIDR], IP, ({ ip }) => ip),
    method('prefixLength', [CIDR], INT, ({ prefixLength }) => BigInt(prefixLength)),
    method('masked', [CIDR], CIDR, (cidr) => cidr.masked()),
  ];
}
