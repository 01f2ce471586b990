import { code } from '../../../../../base';
import type { core, Draft } from '../../../../../kube';
import type { Field } from '../../../validation/field';
import { relativePath } from '../../../validation/names';
import { between, INT32_MAX } from '../../../validation/numbers';
import { atMostBytes, format, oneOf, unique } from '../../../validation/text';
import { eachContainer, type PodSpec } from '../../drafts';
import { validateWindowsOptions } from './operating-system';

type ContainerContext = Draft<core.ISecurityContext>;
type PodContext = Draft<core.IPodSecurityContext>;
type Profile = Draft<core.ISeccompProfile>;

const id = between(0, INT32_MAX);
const procMount = oneOf('Default', 'Unmasked');
const profileType = oneOf('RuntimeDefault', 'Localhost', 'Unconfined');
const fsGroupChangePolicy = oneOf('Always', 'OnRootMismatch');
const supplementalGroupsPolicy = oneOf('Merge', 'Strict');
const recursiveRelabelling = oneOf('Recursive');
const anyRelabelling = oneOf('Recursive', 'MountOption');
const sysctlName = format({
  noun: "a sysctl's name",
  pattern: /^(?:[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?[./])*[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?$/,
  lengthMax: 253,
  rule: 'must be lower-case words joined by `.` or `/`, such as `net.core.somaxconn`',
});

export function validateContainerSecurity(at: Field<ContainerContext>, pod: PodSpec): void {
  const { privileged, allowPrivilegeEscalation, capabilities } = at.value ?? {};
  validateShared(at.holding<ContainerContext | PodContext>(at.value));
  at.to('procMount').ifSet((mount, type) => {
    procMount(mount);
    if (type === 'Unmasked' && pod.hostUsers !== false)
      mount.invalid('`Unmasked` needs `hostUsers: false` on the pod.');
  });
  if (allowPrivilegeEscalation !== false) return;
  const escalation = at.to('allowPrivilegeEscalation').printedAs(at);
  if (privileged) escalation.invalid('A privileged container cannot have `allowPrivilegeEscalation: false`.');
  if (capabilities?.add?.includes('CAP_SYS_ADMIN'))
    escalation.invalid('A container that adds `CAP_SYS_ADMIN` cannot have `allowPrivilegeEscalation: false`.');
}

export function validatePodSecurity(pod: Field<PodSpec>, spec: PodSpec): void {
  const at = pod.to('securityContext');
  validateShared(at.holding<ContainerContext | PodContext>(at.value));
  id(at.to('fsGroup'));
  at.to('supplementalGroups').each(id);
  at.to('fsGroupChangePolicy').ifSet(fsGroupChangePolicy);
  at.to('supplementalGroupsPolicy').ifSet(supplementalGroupsPolicy);
  at.to('seLinuxChangePolicy').ifSet(at.release.enables('SELinuxMount') ? anyRelabelling : recursiveRelabelling);
  at.to('sysctls').ifSet((sysctls) => validateSysctls(sysctls, spec));
  if (spec.shareProcessNamespace && spec.hostPID)
    pod
      .to('shareProcessNamespace')
      .printedIn(at)
      .invalid('A pod takes `shareProcessNamespace` or `hostPID`, not both.');
  if (spec.hostUsers === false) validateUserNamespace(pod, spec);
}

function validateShared(at: Field<ContainerContext | PodContext>): void {
  id(at.to('runAsUser'));
  id(at.to('runAsGroup'));
  at.to('seccompProfile').ifSet(validateSeccomp);
  at.to('appArmorProfile').ifSet(validateAppArmor);
  at.to('windowsOptions').ifSet(validateWindowsOptions);
}

function validateSeccomp(at: Field<Profile>, { type, localhostProfile }: Profile): void {
  const file = at.to('localhostProfile');
  at.to('type').require(profileType);
  if (type !== 'Localhost') file.ifSet(onlyForLocalhost);
  else if (localhostProfile === undefined) file.required();
  else relativePath(file);
}

function validateAppArmor(at: Field<Profile>, { type }: Profile): void {
  const profile = at.to('localhostProfile');
  if (!at.passes(() => at.to('type').require(profileType))) return;
  if (type !== 'Localhost') profile.ifSet(onlyForLocalhost);
  else
    profile.require((_, name) => {
      if (name !== name.trim()) profile.invalid(`The profile ${code(name)} has spaces around it.`);
      atMostBytes(profile, 4095);
    });
}

function onlyForLocalhost(at: Field<string>): void {
  at.invalid('`localhostProfile` goes only with `type: Localhost`.');
}

const NETWORK_SYSCTL = /^net[./]/;
const IPC_SYSCTL = /^(kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$|fs[./]mqueue[./])/;

function validateSysctls(at: Field<Draft<core.ISysctl>[]>, { hostNetwork, hostIPC }: PodSpec): void {
  const names = new Set<string>();
  at.each((sysctl, { name = '' }) => {
    const nameAt = sysctl.to('name');
    if (nameAt.passes(() => nameAt.require(sysctlName))) unique(nameAt, names, 'sysctl');
    if (hostNetwork && NETWORK_SYSCTL.test(name))
      nameAt.invalid(`With \`hostNetwork\`, ${code(name)} would change the node itself.`);
    if (hostIPC && IPC_SYSCTL.test(name))
      nameAt.invalid(`With \`hostIPC\`, ${code(name)} would change the node itself.`);
  });
}

function validateUserNamespace(at: Field<PodSpec>, spec: PodSpec): void {
  const refuse = <T>(field: Field<T>): void =>
    field.forbidden(`${field.name} cannot be used with \`hostUsers: false\`.`);
  if (spec.hostNetwork) refuse(at.to('hostNetwork'));
  if (spec.hostPID) refuse(at.to('hostPID').printedAs('HostPID'));
  if (spec.hostIPC) refuse(at.to('hostIPC').printedAs('HostIPC'));
  if (at.release.atLeast(34)) eachContainer(at, (container) => container.to('volumeDevices').ifSet(refuse));
}
