import { parseQuantity } from '../../kube';
import { BOOL, CelType, DOUBLE, INT, STRING } from '../checker/types';
import { signOf } from '../values/compare';
import { fitsInt, RuntimeError, Scalar } from '../values/values';
import { func, method, type Overload } from './overload';

const UNIT = 1_000_000_000n;

/** Its key is in billionths. */
class Quantity extends Scalar {
  readonly typeName = 'kubernetes.Quantity';

  constructor(
    readonly key: bigint,
    /** Kubernetes goes by how it holds the number, and not by its value: `1000m` and `1.0` are not whole. */
    readonly isWhole: boolean,
  ) {
    super();
  }

  get integer(): bigint | undefined {
    return this.isWhole && fitsInt(this.key / UNIT) ? this.key / UNIT : undefined;
  }
}

const QUANTITY = new CelType<Quantity>('object', 'kubernetes.Quantity');

/** Models the fast path of ParseQuantity() in k8s.io/apimachinery/pkg/api/resource/quantity.go. */
function isHeldWhole(text: string): boolean {
  const [, whole = '', fraction = '', suffix = ''] = /^[+-]?0*(\d*)\.?(\d*)(.*)$/.exec(text) ?? [];
  const digits = (whole.length || 1) + fraction.length;
  if (suffix.endsWith('i')) return fraction === '' && digits + 3 * ('KMGTPE'.indexOf(suffix.charAt(0)) + 1) <= 14;
  const exponent = suffix.length > 1 ? Number(suffix.slice(1)) : 3 * ('num kMGTPE'.indexOf(suffix || ' ') - 3);
  return digits <= 18 && exponent >= fraction.length;
}

function parse(text: string): Quantity | RuntimeError {
  const amount = parseQuantity(text);
  return amount ? new Quantity(amount.nanos, isHeldWhole(text)) : new RuntimeError('a text is not a quantity');
}

/** Models k8s.io/apiserver/pkg/cel/library/quantity.go. */
export function quantities(): Overload[] {
  return [
    func('quantity', [STRING], QUANTITY, parse),
    func('isQuantity', [STRING], BOOL, (text) => parseQuantity(text) !== undefined),
    func('sign', [QUANTITY], INT, ({ key }) => BigInt(signOf(key, 0n))),
    method('isGreaterThan', [QUANTITY, QUANTITY], BOOL, (a, b) => a.key > b.key),
    method('isLessThan', [QUANTITY, QUANTITY], BOOL, (a, b) => a.key < b.key),
    method('compareTo', [QUANTITY, QUANTITY], INT, (a, b) => BigInt(signOf(a.key, b.key))),
    method('asApproximateFloat', [QUANTITY], DOUBLE, ({ key }) => Number(`${String(key)}e-9`)),
    method('isInteger', [QUANTITY], BOOL, ({ integer }) => integer !== undefined),
    method('asInteger', [QUANTITY], INT, ({ integer }) => integer ?? new RuntimeError('a quantity is not an integer')),
    ...Object.entries({ add: 1n, sub: -1n }).flatMap(([name, sign]) => [
      method(
        name,
        [QUANTITY, QUANTITY],
        QUANTITY,
        (a, b) => new Quantity(a.key + sign * b.key, a.isWhole && b.isWhole),
      ),
      method(name, [QUANTITY, INT], QUANTITY, (a, b) => new Quantity(a.key + sign * b * UNIT, a.isWhole)),
    ]),
  ];
}
