// From defaultVersionedKubernetesFeatureGates in pkg/features/kube_features.go.

/** No release that is played has the gate on by default. */
const NEVER = Infinity;

interface FeatureGate {
  /** The first minor version that has it on by default. */
  readonly since: number;
  /** What is dropped while it is off, wherever the struct occurs. A kind's strategy drops what is not that simple. */
  readonly fields?: readonly string[];
}

/** The feature gates that change what Drydock plays. */
export const GATES = {
  AtomicWriteVolumeUserFields: {
    since: NEVER,
    fields: [
      ...['core.ConfigMapVolumeSource.defaultUser', 'core.SecretVolumeSource.defaultUser'],
      ...['core.DownwardAPIVolumeSource.defaultUser', 'core.ProjectedVolumeSource.defaultUser'],
      ...['core.KeyToPath.user', 'core.DownwardAPIVolumeFile.user', 'core.ServiceAccountTokenProjection.user'],
      ...['core.ClusterTrustBundleProjection.user', 'core.PodCertificateProjection.user'],
    ],
  },
  ClusterTrustBundleProjection: { since: 37, fields: ['core.VolumeProjection.clusterTrustBundle'] },
  ContainerRestartRules: { since: 35, fields: ['core.Container.restartPolicyRules'] },
  ContainerStopSignals: { since: NEVER },
  CoordinatedLeaderElection: {
    since: NEVER,
    fields: ['coordination.LeaseSpec.strategy', 'coordination.LeaseSpec.preferredHolder'],
  },
  CRDValidationRatcheting: { since: 30 },
  CrossNamespaceVolumeDataSource: { since: NEVER },
  CSIServiceAccountTokenSecrets: { since: 35, fields: ['storage.CSIDriverSpec.serviceAccountTokenInSecrets'] },
  CustomResourceFieldSelectors: {
    since: 31,
    fields: ['apiextensions.CustomResourceDefinitionVersion.selectableFields'],
  },
  DeploymentReplicaSetTerminatingReplicas: { since: 35 },
  DynamicResourceAllocation: { since: 34, fields: ['core.PodSpec.resourceClaims', 'core.ResourceRequirements.claims'] },
  EmptyDirVolumeMode: { since: NEVER, fields: ['core.EmptyDirVolumeSource.mode'] },
  EnvFiles: { since: 35, fields: ['core.EnvVarSource.fileKeyRef'] },
  EvictionRequestAPI: { since: NEVER, fields: ['core.PodSpec.evictionResponders'] },
  GenericWorkload: { since: NEVER, fields: ['core.PodSpec.workloadRef', 'core.PodSpec.schedulingGroup'] },
  GRPCContainerProbeTLS: { since: NEVER, fields: ['core.GRPCAction.mode'] },
  H2CContainerProbe: { since: NEVER, fields: ['core.HTTPGetAction.protocol'] },
  HostnameOverride: { since: 35, fields: ['core.PodSpec.hostnameOverride'] },
  HPAConfigurableTolerance: { since: 35, fields: ['autoscaling/v2.HPAScalingRules.tolerance'] },
  HPAScaleToZero: { since: 37 },
  ImageVolume: { since: 35 },
  InPlacePodVerticalScaling: {
    since: 33,
    fields: ['core.Container.resizePolicy', 'core.EphemeralContainer.resizePolicy'],
  },
  InPlacePodVerticalScalingSchedulerPreemption: { since: NEVER, fields: ['core.NodeSpec.podPreemptionPolicy'] },
  JobManagedBy: { since: 32 },
  JobSuccessPolicy: { since: 31 },
  MatchLabelKeysInPodAffinity: {
    since: 31,
    fields: ['core.PodAffinityTerm.matchLabelKeys', 'core.PodAffinityTerm.mismatchLabelKeys'],
  },
  MatchLabelKeysInPodTopologySpreadSelectorMerge: { since: 34 },
  MaxUnavailableStatefulSet: { since: 37, fields: ['apps.RollingUpdateStatefulSetStrategy.maxUnavailable'] },
  MutableCSINodeAllocatableCount: { since: 35, fields: ['storage.CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds'] },
  MutablePodResourcesForSuspendedJobs: { since: 36 },
  MutableSchedulingDirectivesForSuspendedJobs: { since: 36 },
  MutatingAdmissionPolicy: { since: 36 },
  PodCertificateRequest: { since: 37, fields: ['core.VolumeProjection.podCertificate'] },
  PodLevelResources: { since: 34, fields: ['core.PodSpec.resources'] },
  PodLifecycleSleepActionAllowZero: { since: 33 },
  PodTopologyLabelsAdmission: { since: 35 },
  PreferSameTrafficDistribution: { since: 34, fields: ['discovery.EndpointHints.forNodes'] },
  ProcMountType: { since: 33 },
  RecoverVolumeExpansionFailure: { since: 32 },
  RecursiveReadOnlyMounts: { since: 31, fields: ['core.VolumeMount.recursiveReadOnly'] },
  RelaxedDNSSearchValidation: { since: 33 },
  RelaxedEnvironmentVariableValidation: { since: 32 },
  RelaxedServiceNameValidation: { since: 36 },
  RestartAllContainersOnContainerExits: { since: 36 },
  SELinuxChangePolicy: { since: 33, fields: ['core.PodSecurityContext.seLinuxChangePolicy'] },
  SELinuxMount: { since: 37 },
  ServiceTrafficDistribution: { since: 31, fields: ['core.ServiceSpec.trafficDistribution'] },
  StrictCostEnforcementForVAP: { since: 32 },
  StrictIPCIDRValidation: { since: 36 },
  SupplementalGroupsPolicy: { since: 33, fields: ['core.PodSecurityContext.supplementalGroupsPolicy'] },
  UserNamespacesSupport: { since: 33, fields: ['core.PodSpec.hostUsers'] },
  VolumeAttributesClass: { since: 34 },
  VolumeBindMountOptions: { since: NEVER, fields: ['core.VolumeMount.bindMountOptions'] },
  VolumeLimitScaling: { since: 37, fields: ['storage.CSIDriverSpec.preventPodSchedulingIfMissing'] },
  WorkloadWithJob: { since: NEVER },
} as const satisfies Record<string, FeatureGate>;

export type Gate = keyof typeof GATES;

function isGate(name: string): name is Gate {
  return name in GATES;
}

/** By a struct's name and one of its fields: `core.PodSpec.hostUsers`. */
export const GATE_OF_FIELD: ReadonlyMap<string, Gate> = new Map(
  Object.keys(GATES)
    .filter(isGate)
    .flatMap((name) => {
      const { fields = [] }: FeatureGate = GATES[name];
      return fields.map((field) => [field, name] as const);
    }),
);

/** The first version that has the gate on by default, if any has. */
export function firstVersionWith(gate: Gate): string | undefined {
  const { since } = GATES[gate];
  return since === NEVER ? undefined : `1.${since}`;
}
