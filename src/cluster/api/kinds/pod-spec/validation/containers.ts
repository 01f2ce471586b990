import { code } from '../../../../../base';
import type { core, Draft } from '../../../../../kube';
import type { Field } from '../../../validation/field';
import { dnsLabel } from '../../../validation/names';
import { notFound, oneOf, unique } from '../../../validation/text';
import { forbidAll } from '../../../validation/unions';
import { type Container, isEmpty, type PodSpec } from '../../drafts';
import { validateEnvFrom, validateFileVolume, validateVariable } from './env';
import { validateDevices, validateMounts, type Volumes } from './mounts';
import { claimHostPorts, validateHostNetworkPorts, validatePorts } from './ports';
import { validateProbesAndHooks } from './probes';
import { validateContainerResources, validateResizePolicy } from './resources';
import { validateInitRestarts, validateRestarts } from './restarts';
import { validateContainerSecurity } from './security';
import { pullPolicy } from './volumes';

const messagePolicy = oneOf('File', 'FallbackToLogsOnError');
const LONG_RUNNING = ['lifecycle', 'livenessProbe', 'readinessProbe', 'startupProbe'] as const;

export function validateContainers(at: Field<PodSpec>, pod: PodSpec, volumes: Volumes): void {
  const { terminationGracePeriodSeconds: graceSeconds = 0 } = pod;
  const names = new Set<string>();
  const hostPorts = new Set<string>();
  if (!pod.containers?.length) at.to('containers').required('A pod needs at least one container.');
  at.to('containers').each((container, value) => {
    validateContainer(container, value, pod, volumes);
    unique(container.to('name').holding(value.name ?? ''), names, 'container name');
    validateProbesAndHooks(container, graceSeconds);
    validateRestarts(container);
    claimHostPorts(container.to('ports'), hostPorts);
    if (pod.hostNetwork) validateHostNetworkPorts(container);
  });
  at.to('initContainers').each((container, value) => {
    validateContainer(container, value, pod, volumes);
    if (value.name || names.has('')) unique(container.to('name').holding(value.name ?? ''), names, 'container name');
    claimHostPorts(container.printedAs(0).to('ports'), new Set());
    validateInitRestarts(container, value);
    if (value.restartPolicy === 'Always') validateProbesAndHooks(container, graceSeconds);
    else forbidAll(container, LONG_RUNNING, 'on an init container, unless `restartPolicy: Always` makes it a sidecar');
  });
  at.to('ephemeralContainers').ifSet((all) => {
    const targets = new Set(names);
    all.each((container, value) => {
      validateContainer(container, value, pod, volumes);
      unique(container.to('name').holding(value.name ?? ''), names, 'container name');
      validateEphemeral(container, targets);
    });
  });
}

function validateEphemeral(at: Field<Draft<core.IEphemeralContainer>>, targets: ReadonlySet<string>): void {
  const where = 'on an ephemeral container';
  at.to('targetContainerName').ifSet((target, name) => {
    if (!targets.has(name)) notFound(target, `The pod has no container ${code(name)}.`, targets);
  });
  forbidAll(at, ['ports', 'resizePolicy', ...LONG_RUNNING], where);
  if (!at.release.atLeast(34)) forbidAll(at, ['restartPolicy'], where);
  if (!isEmpty(at.value?.resources)) forbidAll(at, ['resources'], where);
  at.to('volumeMounts').each((mount) => forbidAll(mount, ['subPath', 'subPathExpr'], where));
}

function validateContainer(at: Field<Container>, container: Container, pod: PodSpec, volumes: Volumes): void {
  at.to('name').require(dnsLabel);
  at.to('image').require();
  pullPolicy(at.to('imagePullPolicy'));
  messagePolicy(at.to('terminationMessagePolicy'));
  at.to('ports').ifSet(validatePorts);
  at.to('env').each((variable, value) => {
    validateVariable(variable, value);
    if (value.valueFrom?.fileKeyRef) validateFileVolume(variable, volumes);
  });
  at.to('envFrom').each(validateEnvFrom);
  validateContainerResources(at.to('resources'), pod);
  if (container.volumeMounts) validateMounts(at, container, volumes);
  if (container.volumeDevices) validateDevices(at, container, volumes);
  if (container.resizePolicy) validateResizePolicy(at.to('resizePolicy'), pod);
  if (container.securityContext) validateContainerSecurity(at.to('securityContext'), pod);
}
