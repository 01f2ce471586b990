// Models Validate() in staging/src/k8s.io/apiserver/pkg/admission/plugin/policy/validating/validator.go.

import { code, type FieldPath, formatPath, type JsonObject, memoize, quotation, valueAt } from '../../../../base';
import { blame, type Evaluation, unknown, watched, type Watcher } from '../../../../cel';
import {
  type Doubt,
  hasPlaceholder,
  holdsSecrets,
  REDACTED,
  type Release,
  type ValidatingAdmissionPolicy,
} from '../../../../kube';
import type { State } from '../../../state';
import type { Codec } from '../../decode/codec';
import { Activation, type Context, contextOf } from './activation';
import { type Attributes, objectsOf } from './attributes';
import { type CompiledPolicy, compilePolicy, type Expression, type Validation } from './compile';

export interface Failure {
  readonly text: string;
  /** Within the policy or the binding. */
  readonly source: FieldPath;
  readonly path?: FieldPath;
  readonly doubt?: Doubt;
  /** It denies, whatever actions the binding names. */
  readonly overridesBinding?: boolean;
}

const compiledFor = memoize((release: Release) =>
  memoize((spec: ValidatingAdmissionPolicy['spec']) => compilePolicy(spec, release, () => true)),
);

export function failuresOf(
  state: State,
  { spec }: ValidatingAdmissionPolicy,
  attributes: Attributes,
  codec: Codec,
  params: JsonObject | null,
): Failure[] {
  const policy = compiledFor(state.release)(spec);
  const documents = { ...objectsOf(attributes, codec), params: params ?? undefined };
  const validator = new Validator(policy, contextOf(state, attributes, codec), documents, {
    failsClosed: spec.failurePolicy !== 'Ignore',
    isExact: state.knowledge.exact,
    isUndefined: codec.resource.source === 'assumed',
  });
  return validator.validate();
}

type Documents = Readonly<Partial<Record<'object' | 'oldObject' | 'params', JsonObject>>>;

interface Settings {
  readonly failsClosed: boolean;
  readonly isExact: boolean;
  /** The object's definition is not at hand, and so nor are its defaults. */
  readonly isUndefined: boolean;
}

class Validator {
  readonly #activation: Activation;

  constructor(
    private readonly policy: CompiledPolicy,
    private readonly context: Context,
    private readonly documents: Documents,
    private readonly settings: Settings,
  ) {
    const { object = null, oldObject = null, params = null } = documents;
    this.#activation = new Activation(policy, context, { object, oldObject, params });
  }

  validate(): Failure[] {
    const { matchConditions, validations, auditAnnotations } = this.policy;
    const conditions = matchConditions.map((each) => [each, this.#activation.evaluate(each)] as const);
    if (conditions.some(([, result]) => isFalse(result))) return [];
    const [doubt] = conditions.flatMap(([, result]) => (result.status === 'unknown' ? doubtOf(result) : []));
    const broken = conditions.find(([, { status }]) => status === 'error');
    const failures = broken
      ? this.#failuresOf(broken[0])
      : [
          ...validations.flatMap((each) => this.#failuresOf(each)),
          ...auditAnnotations
            .filter((each) => this.#activation.evaluate(each).status === 'error')
            .flatMap((each) => this.#failuresOf(each))
            .map((failure) => ({ ...failure, overridesBinding: true })),
        ];
    return doubt ? failures.map((failure) => ({ ...failure, doubt })) : failures;
  }

  #failuresOf(expression: Expression | Validation): Failure[] {
    const result = this.#activation.evaluate(expression);
    const source = expression.path;
    if (result.status === 'unknown') return [{ text: '', source, doubt: doubtOf(result) }];
    if (result.status === 'error' ? !this.settings.failsClosed : !isFalse(result)) return [];
    const { object } = this.documents;
    const path = object && blame(object, (each) => this.#readsOf(expression, each, result.status));
    const isAbsent = path !== undefined && valueAt(object, path) === undefined;
    const text =
      result.status === 'value'
        ? this.#messageOf(expression)
        : `Its expression fails${isAbsent ? ` for want of ${code(formatPath(path))}` : this.#showsSecrets ? '' : `: ${result.message}`}, and \`failurePolicy\` is \`Fail\`.`;
    const mayBeDefaulted = isAbsent && this.settings.isUndefined && path[0] !== 'metadata';
    const defaulted = { isLikely: true, text: 'Its definition, which is not at hand, may give that field a default.' };
    return [{ text, source, path, doubt: this.#doubtOfValues(expression) ?? (mayBeDefaulted ? defaulted : undefined) }];
  }

  /** The fields that the expression reads, if it fails in the same way for this other object. */
  #readsOf(expression: Expression, object: JsonObject, status: Evaluation['status']): FieldPath[] | undefined {
    const reads: FieldPath[] = [];
    const { oldObject = null, params = null } = this.documents;
    const subjects = { object: watched(object, (path) => void reads.push(path)), oldObject, params };
    const result = new Activation(this.policy, this.context, subjects).evaluate(expression);
    return result.status === status && (status === 'error' || isFalse(result)) ? reads : undefined;
  }

  /** A failure may rest on a placeholder, or on a value that a snapshot has left out. */
  #doubtOfValues(expression: Expression): Doubt | undefined {
    if (this.settings.isExact) return undefined;
    const mask: Watcher = (path, value) =>
      typeof value === 'string' && (value === REDACTED || hasPlaceholder(value))
        ? unknown(`it reads ${code(formatPath(path))}, whose real value is not at hand`)
        : undefined;
    const masked = (key: keyof Documents) => (this.documents[key] ? watched(this.documents[key], mask) : null);
    const subjects = { object: masked('object'), oldObject: masked('oldObject'), params: masked('params') };
    const result = new Activation(this.policy, this.context, subjects).evaluate(expression);
    return result.status === 'unknown' ? doubtOf(result) : undefined;
  }

  /** What an expression makes of a Secret may hold its values. */
  get #showsSecrets(): boolean {
    const { object, oldObject, params } = this.documents;
    return [object, oldObject, params].some((each) => each && holdsSecrets(each));
  }

  #messageOf(expression: Expression | Validation): string {
    const { message, messageExpression } = 'message' in expression ? expression : {};
    const result = messageExpression && !this.#showsSecrets ? this.#activation.evaluate(messageExpression) : undefined;
    const made = result?.status === 'value' ? result.json : undefined;
    const text = (typeof made === 'string' && !made.trim().includes('\n') && made.trim()) || message?.trim();
    if (!text) return `${code(expression.text.trim().replace(/\s+/g, ' '))} is false.`;
    return quotation(text);
  }
}

const isFalse = (result: Evaluation): boolean => result.status === 'value' && result.value === false;

function doubtOf({ reason }: { readonly reason: string }): Doubt {
  return { isLikely: false, text: `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.` };
}
