import { mapDefined } from '../../../base';
import {
  type discovery,
  hasLabels,
  isDeleting,
  isFinished,
  isReady,
  type Pod,
  type Service,
  targetPortIn,
  ZONE_LABEL,
} from '../../../kube';
import type { Objects } from '../../store/store';

/** A pod as a Service lists it. Pods share a slice only if their ports resolve alike. */
export interface Backend {
  readonly ports: discovery.IEndpointPort[];
  readonly endpoint: discovery.IEndpoint;
}

/** Models ShouldPodBeInEndpoints() in staging/src/k8s.io/endpointslice/util/controller_utils.go. */
export function shouldBeInEndpoints(pod: Pod | undefined): pod is Pod {
  return pod?.status?.podIP !== undefined && !isFinished(pod);
}

/** Models podToEndpoint() in staging/src/k8s.io/endpointslice/utils.go. */
export function backendOf(
  pod: Pod | undefined,
  { metadata: service, spec }: Service,
  store: Objects,
): Backend | undefined {
  if (!shouldBeInEndpoints(pod) || !hasLabels(spec.selector, pod.metadata.labels)) return undefined;
  const { name, namespace, uid } = pod.metadata;
  const { nodeName = '', hostname, subdomain } = pod.spec;
  const serving = isReady(pod);
  const terminating = isDeleting(pod);
  const ports = mapDefined(spec.ports ?? [], (servicePort) => {
    const port = targetPortIn(pod.spec, servicePort);
    return port === undefined
      ? undefined
      : { name: servicePort.name ?? '', port, protocol: servicePort.protocol, appProtocol: servicePort.appProtocol };
  });
  const endpoint: discovery.IEndpoint = {
    addresses: [pod.status?.podIP ?? ''],
    conditions: { ready: spec.publishNotReadyAddresses === true || (serving && !terminating), serving, terminating },
    hostname: subdomain === service.name ? hostname : undefined,
    nodeName,
    targetRef: { kind: 'Pod', name, namespace, uid },
    zone: store.get('Node', undefined, nodeName)?.metadata.labels?.[ZONE_LABEL],
  };
  return { ports, endpoint };
}
