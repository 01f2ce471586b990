import { own } from '../../../base';
import { kindOf, type KubeObject } from '../../../kube';
import { pathSegment } from '../validation/names';
import { apiServiceStrategy } from './api-service';
import { clusterRoleStrategy } from './cluster-role';
import { clusterRoleBindingStrategy } from './cluster-role-binding';
import { configMapStrategy } from './config-map';
import { cronJobStrategy } from './cron-job';
import { csiDriverStrategy } from './csi-driver';
import { customResourceDefinitionStrategy } from './custom-resource-definition';
import { daemonSetStrategy } from './daemon-set';
import { deploymentStrategy } from './deployment';
import type { ServedKind } from './drafts';
import { endpointSliceStrategy } from './endpoint-slice';
import { endpointsStrategy } from './endpoints';
import { flowSchemaStrategy } from './flow-schema';
import { horizontalPodAutoscalerStrategy } from './horizontal-pod-autoscaler';
import { ingressStrategy } from './ingress';
import { ingressClassStrategy } from './ingress-class';
import { jobStrategy } from './job';
import { leaseStrategy } from './lease';
import { limitRangeStrategy } from './limit-range';
import { mutatingWebhookConfigurationStrategy } from './mutating-webhook-configuration';
import { namespaceStrategy } from './namespace';
import { networkPolicyStrategy } from './network-policy';
import { nodeStrategy } from './node';
import { persistentVolumeStrategy } from './persistent-volume';
import { persistentVolumeClaimStrategy } from './persistent-volume-claim';
import { podStrategy } from './pod';
import { podDisruptionBudgetStrategy } from './pod-disruption-budget';
import { podTemplateStrategy } from './pod-template';
import { priorityClassStrategy } from './priority-class';
import { priorityLevelConfigurationStrategy } from './priority-level-configuration';
import { replicaSetStrategy } from './replica-set';
import { replicationControllerStrategy } from './replication-controller';
import { resourceQuotaStrategy } from './resource-quota';
import { roleStrategy } from './role';
import { roleBindingStrategy } from './role-binding';
import { runtimeClassStrategy } from './runtime-class';
import { secretStrategy } from './secret';
import { serviceStrategy } from './service';
import { serviceAccountStrategy } from './service-account';
import { statefulSetStrategy } from './stateful-set';
import { storageClassStrategy } from './storage-class';
import type { Strategy, StrategyFor } from './strategy';
import { validatingAdmissionPolicyStrategy } from './validating-admission-policy';
import { validatingAdmissionPolicyBindingStrategy } from './validating-admission-policy-binding';
import { validatingWebhookConfigurationStrategy } from './validating-webhook-configuration';

type AnyStrategy = StrategyFor<object, object>;

/** For a kind of which only the name is checked. */
const pathSegmentName: AnyStrategy = { nameRule: pathSegment };

const STRATEGIES: { readonly [K in ServedKind]?: Strategy<K> } & Readonly<Record<string, AnyStrategy>> = {
  APIService: apiServiceStrategy,
  CertificateSigningRequest: pathSegmentName,
  ClusterRole: clusterRoleStrategy,
  ClusterRoleBinding: clusterRoleBindingStrategy,
  ClusterTrustBundle: pathSegmentName,
  ConfigMap: configMapStrategy,
  ControllerRevision: { hasNoGeneration: true },
  CronJob: cronJobStrategy,
  CSIDriver: csiDriverStrategy,
  CustomResourceDefinition: customResourceDefinitionStrategy,
  DaemonSet: daemonSetStrategy,
  Deployment: deploymentStrategy,
  Endpoints: endpointsStrategy,
  EndpointSlice: endpointSliceStrategy,
  Event: { ...pathSegmentName, hasNoGeneration: true },
  FlowSchema: flowSchemaStrategy,
  HorizontalPodAutoscaler: horizontalPodAutoscalerStrategy,
  Ingress: ingressStrategy,
  IngressClass: ingressClassStrategy,
  IPAddress: pathSegmentName,
  Job: jobStrategy,
  Lease: leaseStrategy,
  LimitRange: limitRangeStrategy,
  MutatingWebhookConfiguration: mutatingWebhookConfigurationStrategy,
  Namespace: namespaceStrategy,
  NetworkPolicy: networkPolicyStrategy,
  Node: nodeStrategy,
  PersistentVolume: persistentVolumeStrategy,
  PersistentVolumeClaim: persistentVolumeClaimStrategy,
  Pod: podStrategy,
  PodDisruptionBudget: podDisruptionBudgetStrategy,
  PodTemplate: podTemplateStrategy,
  PriorityClass: priorityClassStrategy,
  PriorityLevelConfiguration: priorityLevelConfigurationStrategy,
  ReplicaSet: replicaSetStrategy,
  ReplicationController: replicationControllerStrategy,
  ResourceQuota: resourceQuotaStrategy,
  Role: roleStrategy,
  RoleBinding: roleBindingStrategy,
  RuntimeClass: runtimeClassStrategy,
  Secret: secretStrategy,
  Service: serviceStrategy,
  ServiceAccount: serviceAccountStrategy,
  StatefulSet: statefulSetStrategy,
  StorageClass: storageClassStrategy,
  ValidatingAdmissionPolicy: validatingAdmissionPolicyStrategy,
  ValidatingAdmissionPolicyBinding: validatingAdmissionPolicyBindingStrategy,
  ValidatingWebhookConfiguration: validatingWebhookConfigurationStrategy,
};

const otherBuiltIn: AnyStrategy = {};

/** A custom resource's defaults and rules come from its definition's schema: see `api/custom`. */
const customResource: AnyStrategy = { allowsBareFinalizers: true };

export function strategyOf(object: KubeObject): AnyStrategy {
  const kind = kindOf(object);
  return kind === object.kind ? (own(STRATEGIES, kind) ?? otherBuiltIn) : customResource;
}
