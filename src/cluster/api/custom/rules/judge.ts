import { code, type FieldPath, formatPath, type Json, quotation, valueAt } from '../../../../base';
import {
  blame,
  type Budget,
  type Evaluation,
  optional,
  type Overruns,
  type Program,
  typed,
  unknown,
  type Watcher,
} from '../../../../cel';
import {
  type ApiWarning,
  type FieldError,
  type FieldErrorType,
  type Origin,
  type Release,
  RULES,
  textAt,
  within,
} from '../../../../kube';
import { fieldNameOf } from '../../decode/wrong-type';
import type { Schema } from '../schema';
import type { Rule } from './compile';
import { stepsOf } from './field-path';

/** A part of an object, with the schema that describes it. */
export interface SchemaPart {
  readonly value: Json;
  readonly old: Json | undefined;
  readonly schema: Schema;
  readonly path: FieldPath;
  /** The path as Kubernetes prints it, with a map's keys in brackets. */
  readonly printed: string;
  /** Where the schema is, within the outermost one. */
  readonly schemaPath: FieldPath;
  /** Whether the update leaves it as it was, so that a rule which is newer than the value does not refuse it. */
  readonly isSpared: () => boolean;
}

export interface EvaluationSettings {
  readonly release: Release;
  /** Where the outermost schema is written. */
  readonly source?: Origin;
  /** Tells a text that stands for another, as a placeholder does. */
  readonly isUnknown?: (text: string) => boolean;
  /** Tells a text that no message may show. */
  readonly isSecret?: (text: string, path: FieldPath) => boolean;
  readonly overruns?: Overruns;
}

const ERROR_TYPES = new Map<Json | undefined, FieldErrorType>([
  ['FieldValueForbidden', 'Forbidden'],
  ['FieldValueRequired', 'Required value'],
  ['FieldValueDuplicate', 'Duplicate value'],
]);
const MESSAGE_LENGTH_MAX = 5 * 1024;

const holds = (result: Evaluation): boolean => result.status === 'value' && result.value === true;

/** Nothing if the rule holds or does not apply, and a warning if Drydock cannot tell or ratcheting spares the value. */
export function judge(
  rule: Rule,
  index: number,
  subject: SchemaPart,
  settings: EvaluationSettings,
  budget: Budget,
): FieldError | ApiWarning | undefined {
  const compiled = rule.compiled('rule', settings.release);
  // A definition that a snapshot holds was accepted by a real cluster, whatever Drydock makes of its rules.
  if (compiled.status !== 'compiled')
    return notEvaluated(subject, compiled.status === 'unknown' ? compiled.reason : compiled.message);
  const { program } = compiled;
  if (program.uses('oldSelf') && subject.old === undefined && !rule.written.optionalOldSelf) return undefined;
  const result = evaluate(program, rule, subject, budget);
  if (holds(result)) return undefined;
  if (result.status === 'unknown') return notEvaluated(subject, result.reason);
  const report = new Breach(program, rule, subject, settings, budget).report(result, index);
  if (result.status === 'error' || program.uses('oldSelf') || !subject.isSpared()) return report;
  if (!('type' in report)) return undefined;
  return { reason: 'ratcheted', message: `${report.field}: ${report.type}: ${report.explanation}`, path: report.path };
}

function evaluate(
  program: Program,
  rule: Rule,
  subject: SchemaPart,
  budget: Budget,
  watcher?: Watcher,
  watchesOld = true,
): Evaluation {
  const { value, old, schema } = subject;
  const earlier = old === undefined ? undefined : typed(old, schema, watchesOld ? watcher : undefined);
  const oldSelf = rule.written.optionalOldSelf ? optional(earlier) : earlier;
  return program.evaluate({ self: typed(value, schema, watcher), oldSelf }, budget);
}

function notEvaluated({ path }: SchemaPart, reason: string): ApiWarning {
  const message = `A CEL rule on ${path.length > 0 ? code(formatPath(path)) : 'the object'} was not evaluated: ${reason}.`;
  return { reason: 'not-evaluated', message, path };
}

/** A rule that is false, or fails. It is evaluated again, to learn why. */
class Breach {
  constructor(
    private readonly program: Program,
    private readonly rule: Rule,
    private readonly subject: SchemaPart,
    private readonly settings: EvaluationSettings,
    private readonly budget: Budget,
  ) {}

  report(result: Evaluation, index: number): FieldError | ApiWarning {
    const { program, rule, subject, settings, budget } = this;
    const reads: FieldPath[] = [];
    const masked = evaluate(program, rule, subject, budget, (inner, value) => {
      const path = [...subject.path, ...inner];
      if (typeof value !== 'object') reads.push(path);
      if (typeof value !== 'string' || !settings.isUnknown?.(value)) return undefined;
      return unknown(`it reads ${code(formatPath(path))}, whose real value is not at hand`);
    });
    if (masked.status === 'unknown') return notEvaluated(subject, masked.reason);
    const details = {
      reads,
      source: settings.source && within(settings.source, ...subject.schemaPath, RULES, index, 'rule'),
      immutable: this.#isAboutChange() || undefined,
    };
    if (result.status !== 'error') return { ...this.#falsehood(result), ...details };
    const explanation = `${this.#name()} makes a rule of its definition fail, since ${result.message}.`;
    return {
      type: 'Invalid value',
      field: subject.printed || '<nil>',
      path: this.#culprit(result),
      explanation,
      ...details,
    };
  }

  #falsehood(result: Evaluation): FieldError {
    const { written, schema } = this.rule;
    const steps = stepsOf(textAt(written, 'fieldPath'), schema) ?? [];
    const inner = steps.map(({ name, isKey }, i) => (isKey ? `[${name}]` : i > 0 ? `.${name}` : name)).join('');
    const path = [...this.subject.path, ...steps.map(({ name }) => name)];
    return {
      type: ERROR_TYPES.get(written.reason) ?? 'Invalid value',
      field: [this.subject.printed, inner].filter(Boolean).join('.') || '<nil>',
      path: steps.length > 0 ? path : this.#culprit(result),
      explanation: `${this.#name(path)} breaks a rule of its definition: ${this.#message()}`,
    };
  }

  #name(path = this.subject.path): string {
    if (path.length === 0) return 'The object';
    return fieldNameOf(path).replace(/^Each/, 'An');
  }

  /** The field to mark, which is often deeper than the one that Kubernetes names. */
  #culprit({ status }: Evaluation): FieldPath {
    const { program, rule, subject, budget } = this;
    const found =
      blame({ self: subject.value }, ({ self = null }) => {
        const reads: FieldPath[] = [];
        const result = evaluate(
          program,
          rule,
          { ...subject, value: self },
          budget,
          (path) => void reads.push(['self', ...path]),
          false,
        );
        return result.status === status && !holds(result) ? reads : undefined;
      }) ?? [];
    const isSet = (_: unknown, i: number): boolean =>
      valueAt({ self: subject.value }, found.slice(0, i + 1)) !== undefined;
    return [...subject.path, ...found.filter(isSet).slice(1)];
  }

  /** Whether a new object with this value would pass. */
  #isAboutChange(): boolean {
    const { program, rule, subject, budget } = this;
    if (!program.uses('oldSelf') || subject.old === undefined) return false;
    return !rule.written.optionalOldSelf || holds(evaluate(program, rule, { ...subject, old: undefined }, budget));
  }

  #message(): string {
    const text = this.#computedMessage() ?? textAt(this.rule.written, 'message').trim();
    return text ? quotation(text) : `${code(textAt(this.rule.written, 'rule').trim().replace(/\s+/g, ' '))} is false.`;
  }

  /** As in Kubernetes, the plain message takes the place of one that fails or is not a line of text. */
  #computedMessage(): string | undefined {
    const { rule, subject, settings, budget } = this;
    const compiled = rule.written.messageExpression ? rule.compiled('messageExpression', settings.release) : undefined;
    if (compiled?.status !== 'compiled') return undefined;
    const result = evaluate(compiled.program, rule, subject, budget, (inner, value) =>
      typeof value === 'string' && settings.isSecret?.(value, [...subject.path, ...inner])
        ? unknown('it is secret')
        : undefined,
    );
    const text = result.status === 'value' && typeof result.value === 'string' ? result.value.trim() : '';
    return /^[^\n]+$/.test(text) && text.length <= MESSAGE_LENGTH_MAX ? text : undefined;
  }
}
