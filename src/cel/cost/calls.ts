import { BYTES, type CelType, STRING } from '../checker/types';
import type { Overload } from '../library/overload';
import type { Value } from '../values/values';
import { both, type Size, UNBOUNDED, upTo } from './size';

// Models functionCost() in cel-go's checker/cost.go, and EstimateCallCost() in k8s.io/apiserver/pkg/cel/library/cost.go.

export interface Argument {
  readonly type: CelType;
  readonly size: Size;
  /** Of a list's items. */
  readonly itemSize: Size;
  readonly literal: Value | undefined;
}

interface CallCost {
  /** Beyond that of the arguments. */
  readonly cost: number;
  readonly size?: Size;
}

const isText = (type: CelType | undefined): boolean => type === STRING || type === BYTES;
const traversal = (size: number, passes = 1): number => Math.ceil(size * (passes * 0.1));
const search = (text: number, pattern: number): number => traversal(text + 1) * Math.ceil(pattern / 4);

/** Kubernetes compares these in constant time, whatever their size. */
const SMALL_TYPES = /^(?:net|kubernetes)\./;

/** The most that one call of an overload may cost, and the size of its result where that can be told. */
export function callCost({ name, parameters, isMethod }: Overload, args: readonly Argument[]): CallCost {
  const [first, second, third] = args;
  if (!first) return { cost: 1 };
  const [a, b] = [first.size, second?.size ?? UNBOUNDED];
  const [takes, takesNext] = parameters;
  const smaller = traversal(Math.min(a.max, b.max));
  switch (name) {
    case '&&':
    case '||':
      return { cost: 0 };
    case '==':
      return { cost: SMALL_TYPES.test(first.type.name) ? 1 : smaller };
    case '!=':
      return { cost: smaller };
    case '<':
    case '<=':
    case '>':
    case '>=':
      return { cost: isText(takes) ? smaller : 1 };
    case '+':
      if (takes?.kind === 'list') return { cost: 1, size: both(a, b) };
      return isText(takes) ? { cost: traversal(a.max + b.max), size: both(a, b) } : { cost: 1 };
    case 'in':
      return { cost: takesNext?.kind === 'list' ? b.max : 1 };
    case 'bytes':
      return takes === STRING ? { cost: traversal(a.max), size: { min: a.min, max: 4 * a.max } } : { cost: 1 };
    case 'string':
      return takes === BYTES ? { cost: traversal(a.max), size: upTo(a.max) } : { cost: 1 };
    case 'strings.quote':
      return { cost: traversal(a.max), size: { min: a.min + 2, max: 2 * a.max + 2 } };
    case 'startsWith':
    case 'endsWith':
      return { cost: traversal(b.max) };
    case 'contains':
      return { cost: traversal(a.max) * traversal(b.max) };
    case 'matches':
      return { cost: isMethod ? search(a.max, b.max) : 1 };
    case 'find':
    case 'findAll':
      return { cost: search(a.max, b.max), size: upTo(a.max) };
    case 'isSorted':
    case 'sum':
    case 'max':
    case 'min':
    case 'indexOf':
    case 'lastIndexOf':
      if (first.type.kind !== 'list') return { cost: traversal(a.max) };
      return { cost: a.max * (1 + (isText(first.type.parameter(0)) ? traversal(first.itemSize.max) : 0)) };
    case 'url':
    case 'lowerAscii':
    case 'upperAscii':
    case 'substring':
    case 'trim':
      return { cost: traversal(a.max), size: a };
    case 'replace':
      return { cost: traversal(a.max, 2), size: upTo(replacedSize(a, b, third?.size ?? UNBOUNDED)) };
    case 'split': {
      const limit = typeof third?.literal === 'bigint' ? Number(BigInt.asUintN(64, third.literal)) : a.max;
      return { cost: traversal(a.max, 2), size: upTo(limit) };
    }
    case 'join': {
      const items = first.type.kind === 'list' ? a.max * first.itemSize.max : 0;
      const size = items + (second ? b.max * Math.max(0, a.max - 1) : 0);
      return { cost: traversal(size), size: upTo(size) };
    }
    case 'format':
    case 'cidr':
    case 'isIP':
    case 'isCIDR':
    case 'quantity':
    case 'isQuantity':
    case 'semver':
    case 'isSemver':
      return { cost: traversal(a.max) };
    case 'ip':
      return { cost: isMethod ? 1 : traversal(a.max) };
    case 'ip.isCanonical':
      return { cost: traversal(a.max, 2) };
    case 'containsIP':
    case 'containsCIDR':
      return { cost: (name === 'containsIP' ? 4 : 7) + (takesNext === STRING ? traversal(b.max) : 0) };
    case 'validate':
      return { cost: traversal(b.max) * 32 };
    case 'sets.contains':
    case 'sets.intersects':
    case 'sets.equivalent':
      return { cost: 1 + a.max * b.max * (name === 'sets.equivalent' ? 2 : 1) };
    // No recording tells what these cost, so the estimate errs low.
    case 'slice':
    case 'flatten':
    case 'reverse':
    case 'distinct':
    case 'sort':
    case 'lists.range':
      return { cost: 1, size: upTo(1) };
    default:
      return { cost: 1 };
  }
}

function replacedSize(text: Size, from: Size, to: Size): number {
  if (from.min === 0) return (text.max + 1) * to.max + text.max;
  return to.max <= from.min ? text.max : Math.ceil(text.max / from.min) * to.max;
}
