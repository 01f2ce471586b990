import type { core, Draft } from '../../../../../kube';
import type { Field } from '../../../validation/field';
import { atMostItems, oneOf } from '../../../validation/text';
import { forbidAll } from '../../../validation/unions';
import type { Container } from '../../drafts';

// Models validateContainerRestartPolicy() in pkg/apis/core/validation/validation.go.

export const restartPolicy = oneOf('Always', 'OnFailure', 'Never');
const sidecarPolicy = oneOf('Always');
const operator = oneOf('In', 'NotIn');
const restartsItself = oneOf('Restart');
const restartsAny = oneOf('Restart', 'RestartAllContainers');
const RULES_MAX = 20;
const EXIT_CODES_MAX = 255;

export function validateRestarts(at: Field<Container>): void {
  if (at.release.enables('ContainerRestartRules')) validateOwnPolicy(at);
  else forbidAll(at, ['restartPolicy'], "on a container that is not an init container. It follows the pod's");
}

export function validateInitRestarts(at: Field<Container>, container: Container): void {
  if (!at.release.enables('ContainerRestartRules')) return at.to('restartPolicy').ifSet(sidecarPolicy);
  if (container.restartPolicy === 'Always' && !at.release.enables('RestartAllContainersOnContainerExits'))
    forbidAll(at, ['restartPolicyRules'], 'on a sidecar');
  else validateOwnPolicy(at);
}

function validateOwnPolicy(at: Field<Container>): void {
  at.to('restartPolicy').ifSet(restartPolicy);
  at.to('restartPolicyRules').ifSet((rules) => {
    if (at.value?.restartPolicy === undefined)
      at.to('restartPolicy').required('A container with `restartPolicyRules` needs a `restartPolicy` of its own.');
    atMostItems(rules, RULES_MAX);
    rules.each(validateRule);
  });
}

function validateRule(at: Field<Draft<core.IContainerRestartRule>>): void {
  (at.release.enables('RestartAllContainersOnContainerExits') ? restartsAny : restartsItself)(at.to('action'));
  at.to('exitCodes').require((codes) => {
    operator(codes.to('operator'));
    atMostItems(codes.to('values'), EXIT_CODES_MAX);
  });
}
