import { CelType, DURATION, DYN, TIMESTAMP } from './types';

const isOpen = (type: CelType): boolean => type.kind === 'dyn' || type.kind === 'parameter';

const mayBeNull = (type: CelType): boolean =>
  ['null', 'object', 'opaque'].includes(type.kind) || type === DURATION || type === TIMESTAMP;

function isAtLeastAsGeneral(a: CelType, b: CelType): boolean {
  if (isOpen(a) || isOpen(b)) return isOpen(a);
  if (a.parameters.length === 0) return a.is(b);
  return a.name === b.name && a.parameters.every((parameter, i) => isAtLeastAsGeneral(parameter, b.parameter(i)));
}

export const moreGeneral = (a: CelType, b: CelType): CelType => (isAtLeastAsGeneral(a, b) ? a : b);

/** What the type variables of one expression have been found to be. Models cel-go's checker/types.go. */
export class Substitution {
  private readonly bound = new Map<CelType, CelType>();
  /** What the present attempt has overwritten. */
  private trail: [variable: CelType, before: CelType | undefined][] = [];
  private count = 0;

  newVariable(): CelType {
    return new CelType('parameter', `T${this.count++}`);
  }

  /** Binds variables so that each type fits its counterpart. If one cannot, nothing is bound. */
  unify(actual: readonly CelType[], wanted: readonly CelType[]): boolean {
    this.trail = [];
    if (actual.length === wanted.length && actual.every((type, i) => this.fits(type, wanted[i] ?? DYN))) return true;
    for (const [variable, before] of this.trail.reverse()) {
      if (before) this.bound.set(variable, before);
      else this.bound.delete(variable);
    }
    return false;
  }

  /** `unbound` takes the place of variables that are still free. */
  resolve(type: CelType, unbound?: CelType): CelType {
    if (type.kind !== 'parameter') return type.withParameters((parameter) => this.resolve(parameter, unbound));
    const found = this.bound.get(type);
    return found ? this.resolve(found, unbound) : (unbound ?? type);
  }

  private fits(a: CelType, b: CelType): boolean {
    if (b.kind === 'parameter') {
      const wasBound = this.bound.has(b);
      if (this.bind(b, a)) return true;
      if (wasBound) return false;
    }
    if (a.kind === 'parameter') return this.bind(a, b);
    if (a.kind === 'dyn' || b.kind === 'dyn') return true;
    if (a.kind === 'null' || b.kind === 'null') return mayBeNull(a) && mayBeNull(b);
    if (a.parameters.length === 0) return a.is(b);
    return a.name === b.name && a.parameters.every((parameter, i) => this.fits(parameter, b.parameter(i)));
  }

  private bind(variable: CelType, type: CelType): boolean {
    const before = this.bound.get(variable);
    if (type === variable || before?.is(type)) return true;
    if (before && !this.fits(type, before)) return false;
    const next = before ? moreGeneral(type, before) : type;
    if (this.occurs(variable, next)) return before !== undefined;
    this.trail.push([variable, this.bound.get(variable)]);
    this.bound.set(variable, next);
    return true;
  }

  private occurs(variable: CelType, within: CelType): boolean {
    const inner = this.bound.get(within);
    return within === variable || (inner ? [inner] : within.parameters).some((type) => this.occurs(variable, type));
  }
}
