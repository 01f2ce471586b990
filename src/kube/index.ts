export { ADD_ON_KINDS, addOnOf } from './add-ons';
export { APP_PROJECT, APPLICATION, APPLICATION_SET } from './add-ons/argo-cd';
export { ARTIFACT_GENERATOR, HELM_RELEASE, KUSTOMIZATION, sourceKind } from './add-ons/flux';
export type { AddOnKind } from './add-ons/add-on';
export { selectorAt } from './add-ons/fields';
export { VIRTUAL_SERVICE } from './add-ons/istio';
export { type AddOnShape, addOnShapeAt, addOnShapeOf, addOnVersionsOf } from './add-ons/shapes';
export {
  ANALYSIS_TEMPLATE,
  BLUE_GREEN_PATH,
  CANARY_PATH,
  CLUSTER_ANALYSIS_TEMPLATE,
  managedServicesOf,
  rolloutReferencesOf,
  ROUTING_PATH,
  trialServicesOf,
  WORKLOAD_REF_PATH,
  workloadRefOf,
} from './add-ons/argo-rollouts/references';
export {
  ARGO_ROLLOUT,
  type ArgoRollout,
  type BlueGreen,
  type Canary,
  type CanaryStep,
  isArgoRollout,
  type PodMetadata,
  ROLLOUT_SPEC,
  type RolloutSpec,
  type RolloutStatus,
  rolloutStatusOf,
} from './add-ons/argo-rollouts/types';
export {
  describeStep,
  ephemeralMetadataOf,
  isRejectedRollout,
  isUpdating,
  ofAnyRevision,
  pauseMsOf,
  ROLLOUT_HASH_LABEL,
} from './add-ons/argo-rollouts/update';
export { isTimeZone, nextFiringMs, parseSchedule, type Schedule } from './cron';
export { envLinesOf } from './env-file';
export { EMBEDS_RESOURCE, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVES_UNKNOWN, RULES } from './extensions';
export { extended, withEntry } from './extended';
export { toGoJson, unicodeEscape } from './go-json';
export { hash32, nameSuffix, uuidOf } from './hash';
export { hasHostBits, type IpAddress, type IpRange, parseIp, parseIpRange, rangeHolds } from './ip';
export type { Manifest, ManifestEdit } from './manifest';
export { NAME_PATTERNS, SUBDOMAIN } from './names';
export {
  asJson,
  byName,
  compareText,
  controllerOf,
  controllerReferenceTo,
  groupOf,
  isBuiltInGroup,
  isCustom,
  isDeleting,
  isKind,
  isSameObject,
  kindOf,
  objectKey,
  type ObjectRef,
  parseRef,
  refOf,
  versionIn,
} from './object';
export { holds, type Origin, WHOLE_SET, within } from './origin';
export { compilePattern, type Pattern } from './pattern';
export { hasPlaceholder, PLACEHOLDER } from './placeholder';
export {
  formatTaint,
  meetsNodeSelector,
  meetsNodeTerm,
  PREFERRED,
  REQUIRED,
  selectsNode,
  tolerationOf,
  untoleratedTaint,
} from './placement';
export {
  containersOf,
  isActive,
  isFinished,
  isImageName,
  isReady,
  isSidecar,
  isTerminating,
  type PlacedContainer,
  podCondition,
} from './pod';
export { availabilityOf, Gauge, type PodAvailability, PodCounts, type Sample } from './pod-counts';
export { podSummaryOf } from './pod-status';
export { type Amount, canonicalQuantity, formatAmount, millisOf, parseQuantity, type Quantity } from './quantity';
export {
  accountNamedBy,
  accountRef,
  type AccountRef,
  ACCOUNTS_GROUP,
  type Action,
  actionsOf,
  type AnyRole,
  type AnyRoleBinding,
  AUTHENTICATED,
  bindingReferencesOf,
  impersonated,
  isRole,
  isRoleBinding,
  type Permission,
  type PolicyRule,
  qualifiedResource,
  RBAC_GROUP,
  RBAC_KINDS,
  type RbacSubject,
  ROLE_BINDING_KINDS,
  ROLE_KINDS,
  roleRefOf,
  ruleAllows,
  type UserInfo,
  userOfAccount,
} from './rbac';
export type { ApiWarning, FieldError, FieldErrorType, Refusal, RefusalReason, Remedy } from './refusal';
export { addTo, type Amounts, amountsOf, formatResource, limitsOf, qosClassOf, requestsOf } from './resources';
export {
  resolveIntOrPercent,
  ARGO_REVISION_ANNOTATION,
  REVISION_ANNOTATION,
  revisionOf,
  type RolloutBounds,
  rolloutBoundsOf,
} from './rollout';
export { builtInKind, type BuiltInKind, versionsOfKind } from './schema/kinds';
export { firstVersionWith, type Gate } from './schema/gates';
export type { Lifespan } from './schema/lifespans';
export {
  DEFAULT_RELEASE,
  lifespanOf,
  nearestRelease,
  PLAYED_VERSIONS,
  type Release,
  type ReleaseData,
  releaseFrom,
  releaseNamed,
  RELEASES,
} from './schema/release';
export { ANY, childOf, type ScalarType, type Shape, structNamed } from './schema/shape';
export {
  DEPLOYED_VALUES,
  holdsSecrets,
  handsOnValues,
  isStrayKey,
  LAST_APPLIED,
  REDACTED,
  RELEASE_SECRET_TYPE,
  secretValuesIn,
  strayKeyShown,
  textsIn,
  withoutSecretValues,
  withoutStrayValues,
} from './secret';
export { isWord, mayHoldSecrets, randomTokensIn, SecretValues, soundsSecret } from './secret-text';
export { formatSelector, hasLabels, isEmptySelector, matches, matchesKnown, termsOf, meets } from './selector';
export { declaredPortsOf, NODE_PORTS, readyIn, servedBy, SERVICE_NAME_LABEL, targetPortIn } from './service';
export { msOf, parseDuration, timestamp } from './time';
export {
  isRolling,
  isWorkload,
  POD_TEMPLATE_KINDS,
  type PodShape,
  podShapeOf,
  replicasOf,
  traitsOf,
  writtenPodLabelsOf,
} from './traits/lookup';
export { isNamedClusterWide } from './traits/reference-fields';
export {
  allReferencesOf,
  type ConfigReference,
  configVolumesIn,
  envFromReferencesIn,
  envReferencesIn,
  isMounted,
} from './traits/references';
export { missedApiVersionOf, SCALE_TARGET_PATH, scaleTargetOf } from './traits/scale-target';
export { type PodSelector, podSelectorOf, podSelectorsOf } from './traits/selectors';
export type { Made, MadeService, Reference, ReplicaRange, SelectorField, SelectorRole, Use } from './traits/traits';
export {
  CRON_TEMPLATE_PATH,
  JOB_TEMPLATE_PATH,
  type Rolling,
  SCALABLE_KINDS,
  TEMPLATE_PATH,
  type Workload,
} from './traits/workloads';
export { fits, misfitsIn, structOf } from './typed-shape';
export type {
  apiextensions,
  apps,
  autoscaling,
  batch,
  ClusterRole,
  ClusterRoleBinding,
  ConfigMap,
  Container,
  ControllerRevision,
  core,
  CronJob,
  CustomResourceDefinition,
  DaemonSet,
  Deployment,
  discovery,
  Draft,
  Endpoints,
  EndpointSlice,
  HorizontalPodAutoscaler,
  Ingress,
  Job,
  Kinds,
  KubeObject,
  Labels,
  LabelSelector,
  LimitRange,
  Namespace,
  networking,
  NetworkPolicy,
  Node,
  ObjectMeta,
  ObjectOf,
  OwnerReference,
  PersistentVolume,
  PersistentVolumeClaim,
  Pod,
  PodDisruptionBudget,
  PodSpec,
  PodTemplateSpec,
  PriorityClass,
  rbac,
  registration,
  ReplicaSet,
  ReplicationController,
  ResourceQuota,
  Role,
  RoleBinding,
  Secret,
  Service,
  ServiceAccount,
  StatefulSet,
  storage,
  StorageClass,
  Unsaved,
  ValidatingAdmissionPolicy,
  ValidatingAdmissionPolicyBinding,
} from './types';
export type { Doubt, Violation } from './violation';
export {
  ACCOUNT_NAME_ANNOTATION,
  ANNOTATION_BYTES_MAX,
  CLAIM_CLASS_ANNOTATION,
  DEFAULT_STORAGE_CLASS_ANNOTATION,
  DELETION_COST_ANNOTATION,
  DNS_LABEL_LENGTH_MAX,
  HOSTNAME_LABEL,
  INGRESS_CLASS_ANNOTATION,
  NAMESPACE_NAME_LABEL,
  NAME_PREFIX_LENGTH_MAX,
  NO_PROVISIONER,
  POD_INDEX_LABEL,
  POD_NAME_LABEL,
  POD_SECURITY_LABEL,
  RESTARTED_AT_ANNOTATION,
  REVISION_HASH_LABEL,
  TEMPLATE_GENERATION_ANNOTATION,
  TOKEN_SECRET_TYPE,
  ZONE_LABEL,
} from './well-known';
export {
  asNamed,
  EACH,
  kindServedBy,
  labelsAt,
  listAt,
  numberAt,
  objectAt,
  objectsAt,
  pathsLike,
  possibleKeysOf,
  textAt,
  textsAt,
  writtenNameOf,
  writtenRefOf,
} from './written';
