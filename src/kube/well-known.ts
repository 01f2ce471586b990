// Names and numbers that Kubernetes fixes, and that more than one folder needs.

/** On a StatefulSet's pods. */
export const POD_NAME_LABEL = 'statefulset.kubernetes.io/pod-name';
export const POD_INDEX_LABEL = 'apps.kubernetes.io/pod-index';
/** On the pods of a StatefulSet or a DaemonSet. */
export const REVISION_HASH_LABEL = 'controller-revision-hash';
/** On a pod template, from `kubectl rollout restart`. */
export const RESTARTED_AT_ANNOTATION = 'kubectl.kubernetes.io/restartedAt';
/** The type of a Secret that the cluster fills. */
export const TOKEN_SECRET_TYPE = 'kubernetes.io/service-account-token';
/** The limit on all of an object's annotations together. */
export const ANNOTATION_BYTES_MAX = 256 * 1024;
/** On a claim: the older spelling of `storageClassName`, which still wins over it. */
export const CLAIM_CLASS_ANNOTATION = 'volume.beta.kubernetes.io/storage-class';
export const DEFAULT_STORAGE_CLASS_ANNOTATION = 'storageclass.kubernetes.io/is-default-class';
/** The provisioner of a class whose volumes are made by hand. */
export const NO_PROVISIONER = 'kubernetes.io/no-provisioner';
/** On an Ingress: the older spelling of `ingressClassName`. */
export const INGRESS_CLASS_ANNOTATION = 'kubernetes.io/ingress.class';
/** On a token Secret. */
export const ACCOUNT_NAME_ANNOTATION = 'kubernetes.io/service-account.name';
export const DELETION_COST_ANNOTATION = 'controller.kubernetes.io/pod-deletion-cost';
/** On a DaemonSet: how many templates it has had. */
export const TEMPLATE_GENERATION_ANNOTATION = 'deprecated.daemonset.template.generation';
/** The limit on a host name, and on a Service's name. */
export const DNS_LABEL_LENGTH_MAX = 63;
/** How much of a `generateName` goes into the name. */
export const NAME_PREFIX_LENGTH_MAX = 58;
/** The API server puts it on every Namespace. */
export const NAMESPACE_NAME_LABEL = 'kubernetes.io/metadata.name';
/** On a Namespace: the level that Pod Security holds its pods to. */
export const POD_SECURITY_LABEL = 'pod-security.kubernetes.io/enforce';
/** On a Node. */
export const HOSTNAME_LABEL = 'kubernetes.io/hostname';
export const ZONE_LABEL = 'topology.kubernetes.io/zone';
