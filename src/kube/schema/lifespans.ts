import { own } from '../../base';
import UNSERVED from './unserved.json';

/** The releases that have a kind or a field, as minor versions. */
export interface Lifespan {
  /** The first whose API types hold it, even if it is switched off there. None, if the oldest that is played does. */
  readonly since?: number;
  /** The first that no longer has it. */
  readonly until?: number;
}

/** Reads `since=31` and `until=34` among the traits of a generated table's entry. */
export function lifespanIn(traits: readonly string[]): Lifespan {
  const minorOf = (name: string): number | undefined => {
    const trait = traits.find((each) => each.startsWith(name));
    return trait === undefined ? undefined : Number(trait.slice(name.length));
  };
  return { since: minorOf('since='), until: minorOf('until=') };
}

/**
 * The release that stopped serving a version, which the Go types do not tell, as they often stay for years. A row that
 * lists no kinds holds for all that have types in that version.
 */
const REMOVALS: readonly (readonly [until: number, apiVersion: string, ...kinds: string[]])[] = [
  [16, 'extensions/v1beta1', 'DaemonSet', 'Deployment', 'NetworkPolicy', 'PodSecurityPolicy', 'ReplicaSet'],
  [16, 'apps/v1beta1'],
  [16, 'apps/v1beta2'],
  [20, 'settings.k8s.io/v1alpha1', 'PodPreset'],
  [21, 'batch/v2alpha1', 'CronJob'],
  [21, 'discovery.k8s.io/v1alpha1', 'EndpointSlice'],
  [21, 'flowcontrol.apiserver.k8s.io/v1alpha1', 'FlowSchema', 'PriorityLevelConfiguration'],
  [22, 'admissionregistration.k8s.io/v1beta1', 'MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
  [22, 'apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition'],
  [22, 'apiregistration.k8s.io/v1beta1', 'APIService'],
  [22, 'authentication.k8s.io/v1beta1', 'TokenReview'],
  [22, 'authorization.k8s.io/v1beta1'],
  [22, 'certificates.k8s.io/v1beta1', 'CertificateSigningRequest'],
  [22, 'coordination.k8s.io/v1beta1', 'Lease'],
  [22, 'extensions/v1beta1', 'Ingress'],
  [22, 'networking.k8s.io/v1beta1', 'Ingress', 'IngressClass'],
  [22, 'rbac.authorization.k8s.io/v1beta1'],
  [22, 'scheduling.k8s.io/v1beta1', 'PriorityClass'],
  [22, 'storage.k8s.io/v1beta1', 'CSIDriver', 'CSINode', 'StorageClass', 'VolumeAttachment'],
  [23, 'rbac.authorization.k8s.io/v1alpha1'],
  [23, 'scheduling.k8s.io/v1alpha1', 'PriorityClass'],
  [24, 'node.k8s.io/v1alpha1'],
  [24, 'storage.k8s.io/v1alpha1', 'CSIStorageCapacity', 'VolumeAttachment'],
  [25, 'autoscaling/v2beta1'],
  [25, 'batch/v1beta1'],
  [25, 'discovery.k8s.io/v1beta1'],
  [25, 'events.k8s.io/v1beta1'],
  [25, 'node.k8s.io/v1beta1'],
  [25, 'policy/v1beta1', 'PodDisruptionBudget', 'PodSecurityPolicy'],
  [26, 'autoscaling/v2beta2'],
  [26, 'flowcontrol.apiserver.k8s.io/v1beta1'],
  [27, 'storage.k8s.io/v1beta1', 'CSIStorageCapacity'],
  [29, 'flowcontrol.apiserver.k8s.io/v1beta2'],
  [32, 'admissionregistration.k8s.io/v1alpha1', 'ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'],
  [32, 'authentication.k8s.io/v1alpha1'],
  [33, 'authentication.k8s.io/v1beta1', 'SelfSubjectReview'],
  [34, 'admissionregistration.k8s.io/v1beta1', 'ValidatingAdmissionPolicy', 'ValidatingAdmissionPolicyBinding'],
  [37, 'networking.k8s.io/v1beta1', 'IPAddress', 'ServiceCIDR'],
  [37, 'storage.k8s.io/v1beta1', 'VolumeAttributesClass'],
];

/** For a version of a kind that no release serves by default. Undefined if Kubernetes never had it. */
export function unservedLifespanOf(apiVersion: string, kind: string): Lifespan | undefined {
  const traits = own<string>(UNSERVED, `${apiVersion} ${kind}`);
  const [removal] =
    REMOVALS.find(
      ([, version, ...kinds]) =>
        version === apiVersion && (kinds.length > 0 ? kinds.includes(kind) : traits !== undefined),
    ) ?? [];
  if (traits === undefined && removal === undefined) return undefined;
  const { since, until } = lifespanIn(traits?.split(';') ?? []);
  return { since, until: removal ?? until };
}
