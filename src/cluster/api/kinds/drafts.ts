import type { IAPIService } from 'kubernetes-models/apiregistration.k8s.io/v1';
import type { ILease } from 'kubernetes-models/coordination.k8s.io/v1';
import type * as flowcontrol from 'kubernetes-models/flowcontrol.apiserver.k8s.io/v1';
import { type core, type Draft, type Kinds, PREFERRED, type registration, REQUIRED, type storage } from '../../../kube';
import type { Field, Rule } from '../validation/field';

/** With the kinds that the API server checks but that no controller reads. */
export interface ServedKinds extends Kinds {
  APIService: IAPIService;
  CSIDriver: storage.ICSIDriver;
  FlowSchema: flowcontrol.IFlowSchema;
  Lease: ILease;
  MutatingWebhookConfiguration: registration.IMutatingWebhookConfiguration;
  PriorityLevelConfiguration: flowcontrol.IPriorityLevelConfiguration;
  ValidatingWebhookConfiguration: registration.IValidatingWebhookConfiguration;
}

export type ServedKind = keyof ServedKinds;
export type DraftOf<K extends ServedKind> = Draft<ServedKinds[K]>;
export type PodSpec = Draft<core.IPodSpec>;
export type Template = Draft<core.IPodTemplateSpec>;
export type Container = Draft<core.IContainer>;
export type Volume = Draft<core.IVolume>;
export type ClaimSpec = Draft<core.IPersistentVolumeClaimSpec>;
export type ResourceList = Record<string, string | number>;

export function isEmpty(map: object | undefined): boolean {
  return map === undefined || Object.keys(map).length === 0;
}

export function allContainers({ initContainers, containers = [] }: PodSpec): Container[] {
  return initContainers ? [...initContainers, ...containers] : containers;
}

/** Of affinity and anti-affinity, required and preferred alike. */
export function podAffinityTermsOf({ affinity }: PodSpec): Draft<core.IPodAffinityTerm>[] {
  return [affinity?.podAffinity, affinity?.podAntiAffinity].flatMap((rules) => [
    ...(rules?.[REQUIRED] ?? []),
    ...(rules?.[PREFERRED]?.flatMap((term) => term.podAffinityTerm ?? []) ?? []),
  ]);
}

export function eachContainer(at: Field<PodSpec>, rule: Rule<Container>): void {
  at.to('initContainers').each(rule);
  at.to('containers').each(rule);
}
