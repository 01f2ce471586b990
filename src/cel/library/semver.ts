import { BOOL, CelType, INT, STRING } from '../checker/types';
import { signOf } from '../values/compare';
import { RuntimeError, Scalar } from '../values/values';
import { func, method, type Overload } from './overload';

// Models k8s.io/apiserver/pkg/cel/library/semverlib.go.

type Identifier = bigint | string;

class Semver extends Scalar {
  readonly typeName = 'kubernetes.Semver';
  readonly key: string;

  constructor(
    readonly numbers: readonly bigint[],
    readonly prerelease: readonly Identifier[],
  ) {
    super();
    this.key = [...numbers, ...prerelease].join('.');
  }
}

const SEMVER = new CelType<Semver>('object', 'kubernetes.Semver');

const SYNTAX = /^(\d+\.\d+\.\d+)(?:-([-\da-z.]+))?(?:\+[-\da-z]+(?:\.[-\da-z]+)*)?$/i;

/** Drops a leading `v` and leading zeros, and fills in a missing minor or patch number. */
function normalized(text: string): string {
  const [major = '', minor = '0', ...rest] = text.replace(/^v/, '').split('.');
  return [major, minor, rest.length > 0 ? rest.join('.') : '0'].map((part) => part.replace(/^0+(?=\d)/, '')).join('.');
}

function parse(text: string, shouldNormalize: boolean): Semver | RuntimeError {
  const [, core, prerelease] = SYNTAX.exec(shouldNormalize ? normalized(text) : text) ?? [];
  const [numbers, labels] = [core?.split('.') ?? [], prerelease?.split('.') ?? []];
  if (!core || [...numbers, ...labels].some((part) => /^(0\d+|\d{21,}|)$/.test(part)))
    return new RuntimeError('a text is not a semantic version');
  return new Semver(
    numbers.map(BigInt),
    labels.map((label) => (/^\d+$/.test(label) ? BigInt(label) : label)),
  );
}

function compareIdentifiers(a: readonly Identifier[], b: readonly Identifier[]): number {
  for (const [i, x] of a.entries()) {
    const y = b[i];
    if (y === undefined) return 1;
    if (x !== y) return typeof x === typeof y ? signOf(x, y) : signOf(typeof x, typeof y);
  }
  return signOf(a.length, b.length);
}

function compare(a: Semver, b: Semver): number {
  const isRelease = ({ prerelease }: Semver): number => Number(prerelease.length === 0);
  return (
    compareIdentifiers(a.numbers, b.numbers) ||
    isRelease(a) - isRelease(b) ||
    compareIdentifiers(a.prerelease, b.prerelease)
  );
}

export function semver(): Overload[] {
  return [
    func('semver', [STRING], SEMVER, (text) => parse(text, false)),
    func('semver', [STRING, BOOL], SEMVER, parse),
    func('isSemver', [STRING], BOOL, (text) => parse(text, false) instanceof Semver),
    func('isSemver', [STRING, BOOL], BOOL, (text, shouldNormalize) => parse(text, shouldNormalize) instanceof Semver),
    method('isGreaterThan', [SEMVER, SEMVER], BOOL, (a, b) => compare(a, b) > 0),
    method('isLessThan', [SEMVER, SEMVER], BOOL, (a, b) => compare(a, b) < 0),
    method('compareTo', [SEMVER, SEMVER], INT, (a, b) => BigInt(compare(a, b))),
    ...['major', 'minor', 'patch'].map((name, i) => method(name, [SEMVER], INT, ({ numbers }) => numbers[i] ?? 0n)),
  ];
}
