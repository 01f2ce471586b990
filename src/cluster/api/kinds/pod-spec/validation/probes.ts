import { code, list } from '../../../../../base';
import type { core, Draft } from '../../../../../kube';
import type { Field } from '../../../validation/field';
import { notNegative, portNumber, portNumberOrName, positive } from '../../../validation/numbers';
import { format, oneOf } from '../../../validation/text';
import { unionMemberOf } from '../../../validation/unions';
import type { Container } from '../../drafts';

type Probe = Draft<core.IProbe>;
type Handler = Probe & Draft<core.ILifecycleHandler>;

const PROBE_ACTIONS = ['exec', 'httpGet', 'tcpSocket', 'grpc'] as const;
const HOOK_ACTIONS = ['exec', 'httpGet', 'tcpSocket', 'sleep'] as const;
const COUNTS = [
  'initialDelaySeconds',
  'timeoutSeconds',
  'periodSeconds',
  'successThreshold',
  'failureThreshold',
] as const;

const scheme = oneOf('HTTP', 'HTTPS');
const headerName = format({
  noun: "a header's name",
  pattern: /^[-A-Za-z0-9]+$/,
  rule: 'may hold only letters, digits and `-`',
});

export function validateProbesAndHooks(at: Field<Container>, graceSeconds: number): void {
  at.to('livenessProbe').ifSet(validateRestartingProbe);
  at.to('startupProbe').ifSet(validateRestartingProbe);
  at.to('readinessProbe').ifSet(validateReadinessProbe);
  at.to('lifecycle').ifSet((lifecycle) => {
    lifecycle.to('postStart').ifSet((hook) => validateHook(hook, graceSeconds));
    lifecycle.to('preStop').ifSet((hook) => validateHook(hook, graceSeconds));
  });
}

function validateRestartingProbe(at: Field<Probe>, { successThreshold = 1 }: Probe): void {
  validateProbe(at);
  if (successThreshold === 1) return;
  const explanation = `Only a readiness probe may need several successes. Here it must be 1, not ${code(successThreshold)}.`;
  at.to('successThreshold').invalid(explanation, { remedy: { action: 'replace', with: 1 } });
}

function validateReadinessProbe(at: Field<Probe>): void {
  validateProbe(at);
  at.to('terminationGracePeriodSeconds').ifSet((grace) =>
    grace.invalid('A readiness probe stops no container, so it takes no grace period.'),
  );
}

function validateProbe(at: Field<Probe>): void {
  validateAction(at.holding<Handler>(at.value), PROBE_ACTIONS);
  for (const key of COUNTS) notNegative(at.to(key));
  at.to('terminationGracePeriodSeconds').ifSet(positive);
}

function validateHook(at: Field<Draft<core.ILifecycleHandler>>, graceSeconds: number): void {
  if (validateAction(at.holding<Handler>(at.value), HOOK_ACTIONS) !== 'sleep') return;
  const seconds = at.to('sleep').to('seconds').printedAsParent();
  const { value = 0 } = seconds;
  if (value <= 0)
    (at.release.enables('PodLifecycleSleepActionAllowZero') ? notNegative : positive)(seconds.holding(value));
  else if (value > graceSeconds)
    seconds.invalid(`A sleep of ${value}s outlasts the pod's \`terminationGracePeriodSeconds\`, ${graceSeconds}.`);
}

function validateAction(at: Field<Handler>, actions: readonly (keyof Handler)[]): keyof Handler | undefined {
  const action = unionMemberOf(at, actions);
  if (!action) at.required(`${at.name} needs one of ${list(actions.map(code), 'or')}.`);
  if (action === 'exec') at.to('exec').to('command').require();
  if (action === 'httpGet') validateHttpGet(at.to('httpGet'));
  if (action === 'tcpSocket') portNumberOrName(at.to('tcpSocket').to('port'));
  if (action === 'grpc') portNumber(at.to('grpc').to('port'));
  return action;
}

function validateHttpGet(at: Field<Draft<core.IHTTPGetAction>>): void {
  portNumberOrName(at.to('port'));
  scheme(at.to('scheme'));
  at.to('httpHeaders').each((header) => headerName(header.to('name').printedIn(at, 'httpHeaders')));
}
