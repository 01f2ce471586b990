import { code, ensure, list, nearest, own } from '../../base';
import type { Environment } from '../environment';
import { functionNames, overloadsOf, typeNamed } from '../library';
import type { Overload } from '../library/overload';
import {
  type Call,
  CompileError,
  type Comprehension,
  type Expression,
  type Item,
  type OptionalMap,
  type Select,
} from '../syntax/expression';
import { parse, type Vocabulary } from '../syntax/parse';
import { checkLiterals } from './literals';
import { moreGeneral, Substitution } from './substitution';
import {
  BOOL,
  BYTES,
  type CelType,
  DOUBLE,
  DYN,
  INT,
  isOptional,
  listOf,
  mapOf,
  NULL,
  optionalOf,
  STRING,
  TYPE,
  UINT,
} from './types';

/** An expression whose names and types are sound. */
export interface Checked {
  readonly root: Expression;
  /** The declared variables that it names. */
  readonly variables: ReadonlySet<string>;
  typeOf(expression: Expression): CelType;
  /** Those that the static types allow. With `dyn` there may be several. */
  overloadsOf(call: Call): readonly Overload[];
}

type Scope = ReadonlyMap<string, CelType>;

const LITERAL_TYPES = [STRING, INT, BOOL, DOUBLE, NULL, UINT, BYTES];

const shown = (type: CelType): string => code(type.toString());

function suggestion(name: string, candidates: Iterable<string>): string {
  const near = nearest(name, candidates);
  return near ? ` (did you mean ${code(near)}?)` : '';
}

/** Throws a `CompileError` at the first fault. */
export function check(text: string, environment: Environment): Checked {
  const checked = new Checker(text, environment);
  checkLiterals(checked, environment.release);
  return checked;
}

/** Models cel-go's checker/checker.go. */
class Checker implements Checked, Vocabulary {
  readonly root: Expression;
  readonly variables = new Set<string>();
  private readonly types = new Map<Expression, CelType>();
  private readonly overloads = new Map<Call, Overload[]>();
  private readonly substitution = new Substitution();

  constructor(
    text: string,
    private readonly environment: Environment,
  ) {
    this.root = parse(text, this);
    this.visit(this.root, new Map());
  }

  typeOf(expression: Expression): CelType {
    return this.substitution.resolve(this.types.get(expression) ?? DYN, DYN);
  }

  overloadsOf(call: Call): readonly Overload[] {
    return this.overloads.get(call) ?? [];
  }

  isName(name: string): boolean {
    return Object.hasOwn(this.environment.variables, name) || typeNamed(name) !== undefined;
  }

  isFunction(name: string): boolean {
    return overloadsOf(name).length > 0;
  }

  require(since: number, name: string): void {
    if (this.has(since)) return;
    throw new CompileError(
      `${code(name)} needs Kubernetes 1.${since} or later, and the cluster is ${this.environment.release.version}`,
    );
  }

  /** A release runs what the next one may store, so that a cluster can be rolled back. */
  private has(since: number): boolean {
    return since <= this.environment.release.minor + (this.environment.isStored ? 1 : 0);
  }

  private visit(expression: Expression, scope: Scope): CelType {
    const type = this.infer(expression, scope);
    this.types.set(expression, type);
    return type;
  }

  private infer(expression: Expression, scope: Scope): CelType {
    switch (expression.kind) {
      case 'literal':
        return LITERAL_TYPES.find((type) => type.holds(expression.value)) ?? DYN;
      case 'name':
        return scope.get(expression.name) ?? this.global(expression.name, scope);
      case 'select':
        return this.select(expression, scope);
      case 'call':
        return this.call(expression, scope);
      case 'list':
        return listOf(this.join(expression.items.map((item) => this.item(item, scope))));
      case 'map':
        return mapOf(
          this.join(expression.entries.map(({ key }) => this.visit(key, scope))),
          this.join(expression.entries.map((entry) => this.item(entry, scope))),
        );
      case 'comprehension':
        return this.comprehension(expression, scope);
      case 'optionalMap':
        return this.optionalMap(expression, scope);
    }
  }

  private global(name: string, scope: Scope): CelType {
    const type = own(this.environment.variables, name);
    if (type) this.variables.add(name);
    if (type ?? typeNamed(name)) return type ?? TYPE;
    const names = [...scope.keys(), ...Object.keys(this.environment.variables)];
    throw new CompileError(`${code(name)} is not declared${suggestion(name, names)}`);
  }

  private select({ operand, field, mode }: Select, scope: Scope): CelType {
    const outer = this.substitution.resolve(this.visit(operand, scope));
    const type = this.fieldOf(isOptional(outer) ? outer.parameter(0) : outer, field);
    if (mode === 'presence') return BOOL;
    return mode === 'optional' || isOptional(outer) ? optionalOf(type) : type;
  }

  private fieldOf(holder: CelType, field: string): CelType {
    if (holder.kind === 'map') return holder.parameter(1);
    if (this.isDynamic(holder)) return DYN;
    const type = holder.fields?.typeOf(field);
    if (type) this.require(holder.fields?.since?.(field) ?? 0, `.${field}`);
    if (type) return type;
    if (!holder.fields) throw new CompileError(`a value of type ${shown(holder)} has no field, such as ${code(field)}`);
    throw new CompileError(`the field ${code(field)} is not declared${suggestion(field, holder.fields.names())}`);
  }

  /** A type variable that is still free becomes `dyn` once it is looked into. */
  private isDynamic(type: CelType): boolean {
    return type.kind === 'dyn' || (type.kind === 'parameter' && this.substitution.unify([DYN], [type]));
  }

  private call(call: Call, scope: Scope): CelType {
    const { name, isMethod } = call;
    const args = call.args.map((arg) => this.visit(arg, scope));
    const declared = overloadsOf(name);
    if (declared.length === 0)
      throw new CompileError(`there is no function ${code(name)}${suggestion(name, functionNames())}`);
    const candidates = declared.filter((overload) => overload.isMethod === isMethod);
    let result: CelType | undefined;
    for (const overload of candidates) {
      const type = this.has(overload.since) ? this.apply(overload, args) : undefined;
      if (!type) continue;
      ensure(this.overloads, call, () => []).push(overload);
      result = !result || result.is(type) ? type : DYN;
    }
    if (result) return result;
    const later = candidates.find((overload) => this.apply(overload, args));
    if (later) this.require(later.since, name);
    const types = args.map((type) => shown(this.substitution.resolve(type, DYN)));
    const receiver = isMethod ? ` on ${types.shift() ?? ''}` : '';
    throw new CompileError(`${code(name)}${receiver} cannot be used with ${list(types) || 'no argument'}`);
  }

  /** The type that the overload gives for these arguments, if it takes them. */
  private apply({ parameters, result }: Overload, args: readonly CelType[]): CelType | undefined {
    if (parameters.length !== args.length) return undefined;
    const fresh = new Map<CelType, CelType>();
    const instance = (type: CelType): CelType =>
      type.kind === 'parameter'
        ? ensure(fresh, type, () => this.substitution.newVariable())
        : type.withParameters(instance);
    if (!this.substitution.unify(args, parameters.map(instance))) return undefined;
    return this.substitution.resolve(instance(result));
  }

  private item({ value, isOptional }: Item, scope: Scope): CelType {
    const type = this.visit(value, scope);
    return isOptional ? this.unwrap(type, 'an item with `?`') : type;
  }

  private unwrap(type: CelType, role: string): CelType {
    if (type.kind === 'dyn') return DYN;
    const inner = this.substitution.newVariable();
    this.expect(type, optionalOf(inner), role);
    return this.substitution.resolve(inner);
  }

  private join([first, ...others]: readonly CelType[]): CelType {
    if (!first) return this.substitution.newVariable();
    return others.reduce((a, b) => (this.substitution.unify([a], [b]) ? moreGeneral(a, b) : DYN), first);
  }

  private expect(type: CelType, wanted: CelType, role: string): void {
    if (this.substitution.unify([type], [wanted])) return;
    const [actual, expected] = [this.substitution.resolve(type, DYN), this.substitution.resolve(wanted, DYN)];
    throw new CompileError(`${role} must be of type ${shown(expected)}, and is of type ${shown(actual)}`);
  }

  private comprehension({ macro, range, variables, filter, body }: Comprehension, outer: Scope): CelType {
    const rangeType = this.substitution.resolve(this.visit(range, outer));
    const isList = rangeType.kind === 'list';
    if (!isList && rangeType.kind !== 'map' && !this.isDynamic(rangeType))
      throw new CompileError(`only a list or a map has items to go through, and this is of type ${shown(rangeType)}`);
    const types = isList && variables.length === 2 ? [INT, rangeType.parameter(0)] : rangeType.parameters;
    const scope = new Map([...outer, ...variables.map((name, i) => [name, types[i] ?? DYN] as const)]);
    if (filter) this.expect(this.visit(filter, scope), BOOL, 'a filter');
    const type = this.visit(body, scope);
    switch (macro) {
      case 'map':
        return listOf(type);
      case 'sortBy':
        return listOf(rangeType.parameter(0));
      case 'transformMap':
        return mapOf(types[0] ?? DYN, type);
      case 'transformMapEntry': {
        const entry = mapOf(this.substitution.newVariable(), this.substitution.newVariable());
        this.expect(type, entry, 'an entry');
        return this.substitution.resolve(entry);
      }
      default:
        this.expect(type, BOOL, `the test of ${code(macro)}`);
        return BOOL;
    }
  }

  private optionalMap({ operand, variable, body, isFlat }: OptionalMap, scope: Scope): CelType {
    const inner = this.unwrap(this.visit(operand, scope), 'what is mapped');
    const type = this.visit(body, new Map([...scope, [variable, inner]]));
    if (!isFlat) return optionalOf(type);
    this.unwrap(type, 'the result of `optFlatMap`');
    return type;
  }
}
