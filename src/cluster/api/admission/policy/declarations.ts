// The variables of an admission expression. Models staging/src/k8s.io/apiserver/pkg/admission/plugin/cel/compile.go.

import {
  AUTHORIZER,
  BOOL,
  type CelType,
  DYN,
  INT,
  listOf,
  mapOf,
  objectOf,
  RESOURCE_CHECK,
  STRING,
  TIMESTAMP,
} from '../../../../cel';

type Declarations = Readonly<Record<string, CelType>>;

const strings = (...names: string[]): Declarations => Object.fromEntries(names.map((name) => [name, STRING]));

/** What a webhook's match conditions and all of a policy's expressions can read. */
export function requestDeclarations(): Declarations {
  return { object: DYN, oldObject: DYN, request: requestType(), namespaceObject: namespaceType() };
}

export function authorizerDeclarations(): Declarations {
  return { authorizer: AUTHORIZER, 'authorizer.requestResource': RESOURCE_CHECK };
}

function requestType(): CelType {
  const kind = objectOf('kubernetes.GroupVersionKind', strings('group', 'version', 'kind'));
  const resource = objectOf('kubernetes.GroupVersionResource', strings('group', 'version', 'resource'));
  const userInfo = objectOf('kubernetes.UserInfo', {
    ...strings('username', 'uid'),
    groups: listOf(STRING),
    extra: mapOf(STRING, listOf(STRING)),
  });
  return objectOf('kubernetes.AdmissionRequest', {
    ...strings('subResource', 'requestSubResource', 'name', 'namespace', 'operation'),
    kind,
    resource,
    requestKind: kind,
    requestResource: resource,
    userInfo,
    dryRun: BOOL,
    options: DYN,
  });
}

function namespaceType(): CelType {
  const metadata = objectOf('kubernetes.NamespaceMetadata', {
    ...strings('name', 'generateName', 'namespace', 'UID', 'resourceVersion'),
    labels: mapOf(STRING, STRING),
    annotations: mapOf(STRING, STRING),
    finalizers: listOf(STRING),
    creationTimestamp: TIMESTAMP,
    deletionTimestamp: TIMESTAMP,
    deletionGracePeriodSeconds: INT,
    generation: INT,
  });
  const condition = objectOf('kubernetes.NamespaceCondition', {
    ...strings('status', 'type', 'message', 'reason'),
    lastTransitionTime: TIMESTAMP,
  });
  return objectOf('kubernetes.Namespace', {
    metadata,
    spec: objectOf('kubernetes.NamespaceSpec', { finalizers: listOf(STRING) }),
    status: objectOf('kubernetes.NamespaceStatus', { conditions: listOf(condition), phase: STRING }),
  });
}
