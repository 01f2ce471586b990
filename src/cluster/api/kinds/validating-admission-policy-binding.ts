import type { Draft, registration } from '../../../kube';
import type { Field } from '../validation/field';
import { validateSelector } from '../validation/labels';
import { dnsSubdomain, pathSegment } from '../validation/names';
import { oneOf, unique } from '../validation/text';
import type { DraftOf } from './drafts';
import { defaultMatchResources, validateMatchResources } from './shared/admission-registration';
import type { Strategy } from './strategy';

/** Models pkg/registry/admissionregistration/validatingadmissionpolicybinding/strategy.go. */
export const validatingAdmissionPolicyBindingStrategy: Strategy<'ValidatingAdmissionPolicyBinding'> = {
  allowsBareFinalizers: true,
  applyDefaults: (binding) => defaultMatchResources((binding.spec ??= {}).matchResources),
  validate: validateBinding,
};

const action = oneOf('Audit', 'Deny', 'Warn');
const notFoundAction = oneOf('Allow', 'Deny');

function validateBinding(at: Field<DraftOf<'ValidatingAdmissionPolicyBinding'>>): void {
  const spec = at.to('spec');
  spec.to('policyName').require(dnsSubdomain);
  spec.to('paramRef').ifSet(validateParamRef);
  spec.to('matchResources').ifSet(validateMatchResources);
  spec.to('validationActions').require((actions, names) => {
    const seen = new Set<string>();
    actions.each((each) => {
      action(each);
      unique(each, seen, 'action');
    });
    if (names.includes('Deny') && names.includes('Warn')) actions.invalid('Choose `Deny` or `Warn`, not both.');
  });
}

function validateParamRef(
  at: Field<Draft<registration.IParamRef>>,
  { name, selector }: Draft<registration.IParamRef>,
): void {
  if (!name && !selector) at.required('Set `name` or `selector`.');
  if (name && selector)
    for (const key of ['name', 'selector'] as const) at.to(key).forbidden('Set `name` or `selector`, not both.');
  if (name) pathSegment(at.to('name'));
  validateSelector(at.to('selector'));
  at.to('parameterNotFoundAction').require(notFoundAction);
}
