import { code } from '../../../base';
import { isKeyword } from '../../../cel';
import type { Draft, registration } from '../../../kube';
import { type CompiledPolicy, compilePolicy } from '../admission/policy/compile';
import type { Field } from '../validation/field';
import { dns1035Label, dnsSubdomain, inAnyCase, qualifiedName } from '../validation/names';
import { byteLength, oneOf, unique } from '../validation/text';
import { requireAll } from '../validation/unions';
import type { DraftOf } from './drafts';
import {
  defaultMatchResources,
  failurePolicy,
  requireCompiled,
  validateMatchConditions,
  validateMatchResources,
} from './shared/admission-registration';
import type { Strategy } from './strategy';

type Policy = DraftOf<'ValidatingAdmissionPolicy'>;

/** Models pkg/registry/admissionregistration/validatingadmissionpolicy/strategy.go. */
export const validatingAdmissionPolicyStrategy: Strategy<'ValidatingAdmissionPolicy'> = {
  allowsBareFinalizers: true,
  initialStatus: {},
  applyDefaults: defaultAdmissionPolicy,
  validate: validateAdmissionPolicy,
};

const AUDIT_ANNOTATIONS_MAX = 20;
const VALUE_EXPRESSION_BYTES_MAX = 5 * 1024;
const IDENTIFIER = /^[_a-zA-Z]\w*$/;

const reason = oneOf('Forbidden', 'Invalid', 'RequestEntityTooLarge');

function defaultAdmissionPolicy(policy: Policy): void {
  const spec = (policy.spec ??= {});
  spec.failurePolicy ??= 'Fail';
  defaultMatchResources(spec.matchConstraints);
}

function validateAdmissionPolicy(at: Field<Policy>, old: Policy | undefined): void {
  const spec = at.to('spec');
  const stored = JSON.stringify(old?.spec ?? {});
  const compiled = compilePolicy(spec.value ?? {}, at.release, (text) => stored.includes(JSON.stringify(text)));
  failurePolicy(spec.to('failurePolicy'));
  spec.to('paramKind').ifSet(validateParamKind);
  spec.to('matchConstraints').require((constraints) => {
    validateMatchResources(constraints);
    constraints.to('resourceRules').require();
  });
  validateMatchConditions(spec.to('matchConditions'), (_, i) => compiled.matchConditions[i]?.compilation);
  spec.to('variables').each((variable, _, i) => {
    variable.to('name').require((name, text) => {
      if (!IDENTIFIER.test(text) || isKeyword(text)) name.invalid(`${code(text)} is not an identifier of CEL.`);
    });
    requireCompiled(variable.to('expression'), compiled.variables[i]?.compilation);
  });
  if (!spec.value?.validations?.length && !spec.value?.auditAnnotations?.length)
    for (const key of ['validations', 'auditAnnotations'] as const)
      spec.to(key).required('A policy needs at least one validation or audit annotation.');
  spec.to('validations').each((validation, _, i) => validateValidation(validation, compiled.validations[i]));
  validateAuditAnnotations(spec.to('auditAnnotations'), at.value?.metadata?.name ?? '', compiled);
}

function validateParamKind(at: Field<Draft<registration.IParamKind>>): void {
  requireAll(at, 'apiVersion', 'kind');
  if (at.value?.kind) inAnyCase(at.to('kind'), dns1035Label);
  at.to('apiVersion').ifSet((apiVersion, text) => {
    const [version = '', group, ...rest] = text.split('/').reverse();
    if (rest.length > 0 || (text && !version)) return apiVersion.invalid(`${code(text)} is not a group and a version.`);
    if (group) dnsSubdomain(apiVersion.holding(group));
    if (version) dns1035Label(apiVersion.holding(version));
  });
}

function validateValidation(
  at: Field<Draft<registration.IValidation>>,
  compiled: CompiledPolicy['validations'][number] | undefined,
): void {
  const { message, messageExpression } = at.value ?? {};
  requireCompiled(at.to('expression'), compiled?.compilation);
  if (messageExpression?.trim()) requireCompiled(at.to('messageExpression'), compiled?.messageExpression?.compilation);
  else if (messageExpression) at.to('messageExpression').invalid('`messageExpression` is blank.');
  if (message && !message.trim()) at.to('message').invalid('`message` is blank.');
  else if (/[\r\n]/.test(message?.trim() ?? '')) at.to('message').invalid('`message` must be one line.');
  at.to('reason').ifSet(reason);
}

function validateAuditAnnotations(
  at: Field<Draft<registration.IAuditAnnotation>[]>,
  policyName: string,
  { auditAnnotations }: CompiledPolicy,
): void {
  const keys = new Set<string>();
  if ((at.value?.length ?? 0) > AUDIT_ANNOTATIONS_MAX)
    at.invalid(`A policy may have at most ${AUDIT_ANNOTATIONS_MAX} audit annotations.`);
  at.each((annotation, { key = '', valueExpression = '' }, i) => {
    qualifiedName(annotation.to('key').holding(`${policyName}/${key}`));
    unique(annotation.to('key'), keys, 'key');
    if (byteLength(valueExpression.trim()) > VALUE_EXPRESSION_BYTES_MAX)
      annotation
        .to('valueExpression')
        .required(`\`valueExpression\` may have at most ${VALUE_EXPRESSION_BYTES_MAX} bytes.`);
    else requireCompiled(annotation.to('valueExpression'), auditAnnotations[i]?.compilation);
  });
}
