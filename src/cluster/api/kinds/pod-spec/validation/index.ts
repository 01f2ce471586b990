import type { Field } from '../../../validation/field';
import { validateAnnotations, validateLabels } from '../../../validation/labels';
import { dnsSubdomain, qualifiedName } from '../../../validation/names';
import { between, INT32_MAX } from '../../../validation/numbers';
import { oneOf, unique } from '../../../validation/text';
import { forbidAll } from '../../../validation/unions';
import type { PodSpec, Template } from '../../drafts';
import { validatePodAnnotations, validateProfilesAgree } from './annotations';
import { validateContainers } from './containers';
import { validateDns } from './dns';
import type { Volumes } from './mounts';
import { validateHostProcess, validateOperatingSystem } from './operating-system';
import { validateAffinity, validateSpread, validateToleration } from './placement';
import { validateOverhead, validatePodResources, validateResourceClaims } from './resources';
import { restartPolicy } from './restarts';
import { validatePodSecurity } from './security';
import { validateVolumes } from './volumes';

// The rules for a pod and for a pod template alike. Models pkg/apis/core/validation/validation.go.

const deadline = between(1, INT32_MAX);
export const preemptionPolicy = oneOf('PreemptLowerPriority', 'Never');

/** A StatefulSet passes `volumes`, since its claim templates add to them. */
export function validateTemplate(at: Field<Template>, volumes?: Volumes): void {
  const { metadata: { annotations } = {}, spec = {} } = at.value ?? {};
  validateTemplateMetadata(at);
  validatePodSpec(at.to('spec'), spec, volumes);
  forbidAll(at.to('spec'), ['ephemeralContainers'], 'in a template. `kubectl debug` adds them to a running pod');
  if (annotations) validateProfilesAgree(at.to('spec'), annotations);
}

export function validateTemplateMetadata(at: Field<Template>): void {
  const metadata = at.to('metadata').printedAs(at);
  validateLabels(metadata.to('labels'));
  metadata.to('annotations').ifSet((annotations) => {
    validateAnnotations(annotations);
    validatePodAnnotations(annotations, at.value?.spec ?? {});
  });
}

export function validatePodSpec(at: Field<PodSpec>, spec: PodSpec, volumes = validateVolumes(at.to('volumes'))): void {
  validateContainers(at, spec, volumes);
  restartPolicy(at.to('restartPolicy'));
  at.to('activeDeadlineSeconds').ifSet(deadline);
  at.to('serviceAccountName').ifSet(dnsSubdomain);
  at.to('readinessGates').each((gate) => qualifiedName(gate.to('conditionType')));
  validateDns(at, spec);
  validatePodSecurity(at, spec);
  validateOperatingSystem(at, spec);
  validateHostProcess(at, spec);
  if (spec.resources) validatePodResources(at, spec);
  at.to('resourceClaims').ifSet(validateResourceClaims);
  at.to('overhead').ifSet(validateOverhead);
  validateScheduling(at);
}

function validateScheduling(at: Field<PodSpec>): void {
  at.to('nodeName').ifSet(dnsSubdomain);
  at.to('nodeSelector').ifSet(validateLabels);
  at.to('affinity').ifSet(validateAffinity);
  at.to('topologySpreadConstraints').ifSet(validateSpread);
  at.to('tolerations').each(validateToleration);
  at.to('priorityClassName').ifSet(dnsSubdomain);
  at.to('runtimeClassName').ifSet(dnsSubdomain);
  at.to('preemptionPolicy').ifSet((policy) => policy.require(preemptionPolicy));
  at.to('schedulingGates').ifSet((gates) => {
    const names = new Set<string>();
    gates.each((gate) => {
      const name = gate.to('name').printedAs(gate);
      qualifiedName(name);
      unique(name, names, 'gate');
    });
  });
}
