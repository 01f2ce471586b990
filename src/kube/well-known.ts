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
/** Of all of an object's annotations together. */
export const ANNOTATION_BYTES_MAX = 256 * 1024;
