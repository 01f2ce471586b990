import type * as registration from 'kubernetes-models/admissionregistration.k8s.io/v1';
import type * as apiextensions from 'kubernetes-models/apiextensions.k8s.io/v1';
import type * as apps from 'kubernetes-models/apps/v1';
import type * as autoscaling from 'kubernetes-models/autoscaling/v2';
import type * as batch from 'kubernetes-models/batch/v1';
import type * as discovery from 'kubernetes-models/discovery.k8s.io/v1';
import type * as networking from 'kubernetes-models/networking.k8s.io/v1';
import type * as node from 'kubernetes-models/node.k8s.io/v1';
import type * as policy from 'kubernetes-models/policy/v1';
import type * as rbac from 'kubernetes-models/rbac.authorization.k8s.io/v1';
import type * as scheduling from 'kubernetes-models/scheduling.k8s.io/v1';
import type * as storage from 'kubernetes-models/storage.k8s.io/v1';
import type * as core from 'kubernetes-models/v1';

/** Kubernetes' own field names and types. The store holds each kind in the version named here. */
export type {
  apiextensions,
  apps,
  autoscaling,
  batch,
  core,
  discovery,
  networking,
  node,
  policy,
  rbac,
  registration,
  scheduling,
  storage,
};

export type Labels = Record<string, string>;
export type LabelSelector = apps.IDeploymentSpec['selector'];
type Metadata = NonNullable<core.IPod['metadata']>;
export type OwnerReference = NonNullable<Metadata['ownerReferences']>[number];

export interface ObjectMeta extends Metadata {
  name: string;
  uid: string;
}

/** Anything the store holds: defaulted, validated, and never mutated. */
export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: ObjectMeta;
}

/** An object on its way into the store, which gives it a uid and, from `generateName`, a name. */
export type Unsaved<T extends KubeObject = KubeObject> = Omit<T, 'metadata'> &
  Omit<KubeObject, 'metadata'> & { metadata: Metadata };

/** A value whose types were checked but nothing else: any field may be missing, and an enum may hold any string. */
export type Draft<T> = T extends string
  ? string
  : T extends readonly (infer Item)[]
    ? Draft<Item>[]
    : T extends object
      ? string extends keyof T
        ? T
        : { -readonly [Key in keyof T]?: Draft<T[Key]> }
      : T;

type Stored<T> = Omit<T, 'metadata'> & { metadata: ObjectMeta };
type WithSpec<T extends { spec?: object }> = Stored<T> & { spec: NonNullable<T['spec']> };

export type ConfigMap = Stored<core.IConfigMap>;
export type Endpoints = Stored<core.IEndpoints>;
export type LimitRange = WithSpec<core.ILimitRange>;
export type Namespace = WithSpec<core.INamespace>;
export type Node = WithSpec<core.INode>;
export type PersistentVolume = WithSpec<core.IPersistentVolume>;
export type PersistentVolumeClaim = WithSpec<core.IPersistentVolumeClaim>;
export type Pod = WithSpec<core.IPod>;
export type PodTemplate = Stored<core.IPodTemplate>;
export type ReplicationController = WithSpec<core.IReplicationController>;
export type ResourceQuota = WithSpec<core.IResourceQuota>;
export type Secret = Stored<core.ISecret>;
export type Service = WithSpec<core.IService>;
export type ServiceAccount = Stored<core.IServiceAccount>;
export type ControllerRevision = Stored<apps.IControllerRevision>;
export type DaemonSet = WithSpec<apps.IDaemonSet>;
export type Deployment = WithSpec<apps.IDeployment>;
export type ReplicaSet = WithSpec<apps.IReplicaSet>;
export type StatefulSet = WithSpec<apps.IStatefulSet>;
export type CronJob = WithSpec<batch.ICronJob>;
export type Job = WithSpec<batch.IJob>;
export type HorizontalPodAutoscaler = WithSpec<autoscaling.IHorizontalPodAutoscaler>;
export type PodDisruptionBudget = WithSpec<policy.IPodDisruptionBudget>;
export type EndpointSlice = Stored<discovery.IEndpointSlice>;
export type Ingress = WithSpec<networking.IIngress>;
export type IngressClass = Stored<networking.IIngressClass>;
export type NetworkPolicy = WithSpec<networking.INetworkPolicy>;
export type StorageClass = Stored<storage.IStorageClass>;
export type PriorityClass = Stored<scheduling.IPriorityClass>;
export type RuntimeClass = Stored<node.IRuntimeClass>;
export type ClusterRole = Stored<rbac.IClusterRole>;
export type ClusterRoleBinding = Stored<rbac.IClusterRoleBinding>;
export type Role = Stored<rbac.IRole>;
export type RoleBinding = Stored<rbac.IRoleBinding>;
export type CustomResourceDefinition = WithSpec<apiextensions.ICustomResourceDefinition>;
export type ValidatingAdmissionPolicy = WithSpec<registration.IValidatingAdmissionPolicy>;
export type ValidatingAdmissionPolicyBinding = WithSpec<registration.IValidatingAdmissionPolicyBinding>;

export interface Kinds {
  ClusterRole: ClusterRole;
  ClusterRoleBinding: ClusterRoleBinding;
  ConfigMap: ConfigMap;
  ControllerRevision: ControllerRevision;
  CronJob: CronJob;
  CustomResourceDefinition: CustomResourceDefinition;
  DaemonSet: DaemonSet;
  Deployment: Deployment;
  EndpointSlice: EndpointSlice;
  Endpoints: Endpoints;
  HorizontalPodAutoscaler: HorizontalPodAutoscaler;
  Ingress: Ingress;
  IngressClass: IngressClass;
  Job: Job;
  LimitRange: LimitRange;
  Namespace: Namespace;
  NetworkPolicy: NetworkPolicy;
  Node: Node;
  PersistentVolume: PersistentVolume;
  PersistentVolumeClaim: PersistentVolumeClaim;
  Pod: Pod;
  PodDisruptionBudget: PodDisruptionBudget;
  PodTemplate: PodTemplate;
  PriorityClass: PriorityClass;
  ReplicaSet: ReplicaSet;
  ReplicationController: ReplicationController;
  ResourceQuota: ResourceQuota;
  Role: Role;
  RoleBinding: RoleBinding;
  RuntimeClass: RuntimeClass;
  Secret: Secret;
  Service: Service;
  ServiceAccount: ServiceAccount;
  StatefulSet: StatefulSet;
  StorageClass: StorageClass;
  ValidatingAdmissionPolicy: ValidatingAdmissionPolicy;
  ValidatingAdmissionPolicyBinding: ValidatingAdmissionPolicyBinding;
}

export type Kind = keyof Kinds;

/** The type of the objects that a kind id (see `kindOf`) stands for. */
export type ObjectOf<K extends string> = K extends Kind ? Kinds[K] : KubeObject;

export type PodSpec = core.IPodSpec;
export type PodTemplateSpec = core.IPodTemplateSpec;
export type Container = core.IContainer;
