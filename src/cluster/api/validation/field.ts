import { code, type FieldPath, own } from '../../../base';
import { DEFAULT_RELEASE, type FieldError, type FieldErrorType, type Release } from '../../../kube';

// Errors have the types of k8s.io/apimachinery/pkg/util/validation/field/errors.go.

type Details = Pick<FieldError, 'immutable' | 'remedy'>;
type Step = string | number;

/** A `Field` of any type: as much of a parent as its children need to report an error. */
interface AnyField {
  readonly value: unknown;
  readonly path: FieldPath;
  readonly printed: string;
  readonly name: string;
}

/** What all the fields of one object share. */
interface Validation {
  readonly errors: FieldError[];
  readonly release: Release;
}

/** A rule for a field that is set. */
export type Rule<T> = (at: Field<T>, value: T) => void;

/**
 * A value in an object, which may be missing, and its path. Rules walk down with `to` and report on the field
 * that they reach. Paths are spelt out only for an error.
 *
 * Kubernetes often prints a path other than the real one. `printedAs` and `printedIn` follow it there, while the error
 * keeps pointing at what the user wrote.
 */
export class Field<T> implements AnyField {
  private constructor(
    private readonly validation: Validation,
    readonly value: T | undefined,
    private readonly parent?: AnyField,
    private readonly step?: Step,
    private readonly printedParent = parent,
    private readonly printedStep: Step | null = step ?? null,
    private readonly role?: 'entry' | 'key',
  ) {}

  static root<T>(value: T, release = DEFAULT_RELEASE): Field<T> {
    return new Field({ errors: [], release }, value);
  }

  get errors(): FieldError[] {
    return this.validation.errors;
  }

  /** The release whose rules hold. */
  get release(): Release {
    return this.validation.release;
  }

  to<K extends keyof T & string>(key: K): Field<NonNullable<T[K]>> {
    return new Field<NonNullable<T[K]>>(this.validation, this.value?.[key] ?? undefined, this, key);
  }

  item<Item>(this: Field<Item[]>, index: number): Field<Item> {
    return new Field(this.validation, this.value?.[index], this, index);
  }

  /** A map's value, printed as `limits[cpu]`. */
  entry<Value>(this: Field<Record<string, Value>>, key: string): Field<Value> {
    return new Field(this.validation, own(this.value, key), this, key, this, key, 'entry');
  }

  /** The key of this entry, as a field of its own. */
  key(): Field<string> {
    const { validation, parent, step, printedParent, printedStep } = this;
    return new Field(validation, String(step), parent, step, printedParent, printedStep, 'key');
  }

  /** The same field, read as another value: trimmed, say, or in lower case. */
  holding<Other>(value: Other | undefined): Field<Other> {
    const { validation, parent, step, printedParent, printedStep, role } = this;
    return new Field(validation, value, parent, step, printedParent, printedStep, role);
  }

  /** Printed as another field is, or with another last step. */
  printedAs(other: AnyField | Step): Field<T> {
    if (typeof other === 'object') return this.printedIn(other, null);
    return new Field(this.validation, this.value, this.parent, this.step, this.printedParent, other, this.role);
  }

  printedAsParent(): Field<T> {
    return new Field(this.validation, this.value, this.parent, this.step, this.printedParent, null, this.role);
  }

  /** Printed as a child of another field. */
  printedIn(other: AnyField, step = this.printedStep): Field<T> {
    return new Field(this.validation, this.value, this.parent, this.step, other, step, this.role);
  }

  ifSet(rule: Rule<T>): void {
    if (this.value !== undefined) rule(this, this.value);
  }

  /** Reports a missing or empty value, and gives any other to the rule. */
  require(rule?: Rule<T>): void {
    const { value } = this;
    if (value === undefined || value === '') this.required();
    else if (Array.isArray(value) && value.length === 0) this.required(`${this.name} needs at least one item.`);
    else rule?.(this, value);
  }

  each<Item>(this: Field<Item[]>, rule: (at: Field<Item>, item: Item, index: number) => void): void {
    this.value?.forEach((item, index) => rule(new Field(this.validation, item, this, index), item, index));
  }

  eachEntry<Value>(this: Field<Record<string, Value>>, rule: (at: Field<Value>, key: string) => void): void {
    for (const key in this.value) rule(this.entry(key), key);
  }

  /** Whether the rules that `check` runs find nothing. */
  passes(check: () => void): boolean {
    const before = this.errors.length;
    check();
    return this.errors.length === before;
  }

  required(explanation = `${this.name} is required.`, details?: Details): void {
    this.report('Required value', explanation, details);
  }

  invalid(explanation: string, details?: Details): void {
    this.report('Invalid value', explanation, details);
  }

  forbidden(explanation: string, details?: Details): void {
    this.report('Forbidden', explanation, details);
  }

  report(type: FieldErrorType, explanation: string, details?: Details): void {
    const inKey = this.role === 'key' && { inKey: true };
    this.errors.push({ type, field: this.printed, path: this.path, explanation, ...inKey, ...details });
  }

  get isKey(): boolean {
    return this.role === 'key';
  }

  /** The path to point the user at. It stops at the first field that is missing. */
  get path(): FieldPath {
    if (!this.parent || this.step === undefined) return [];
    return this.parent.value === undefined ? this.parent.path : [...this.parent.path, this.step];
  }

  /** The path as the API server prints it. */
  get printed(): string {
    const { printedStep: step } = this;
    const base = this.printedParent?.printed ?? '';
    if (step === null) return base;
    if (typeof step === 'number' || (this.role && step === this.step)) return `${base}[${step}]`;
    return base ? `${base}.${step}` : step;
  }

  /** The field's name for use in a message. A list item has the name of its list. */
  get name(): string {
    return typeof this.step === 'string' ? code(this.step) : (this.parent?.name ?? 'The object');
  }
}
