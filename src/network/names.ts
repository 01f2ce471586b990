// From a host name to a Service. Models the search path of generateSearchesForDNSClusterFirst() in
// pkg/kubelet/network/dns/dns.go, and the records of docs/specification.md in kubernetes/dns.

import { isKind, type ObjectRef, type Service } from '../kube';
import { findIn, namespaceOf, type Pods, type World } from './world';

const ZONE = 'svc.cluster.local';

/** The Service that a name stands for, whether or not it exists. */
export interface ServiceName extends ObjectRef {
  readonly namespace: string;
  /** One pod of a headless Service, as in `db-0.db`. */
  readonly hostname?: string;
}

/** What each domain of the search path makes of a name, in the order in which they are tried. */
export function serviceNamesOf(host: string, namespace: string, searches: readonly string[] = []): ServiceName[] {
  const name = host.toLowerCase();
  const domains = [`${namespace}.${ZONE}`, ZONE, 'cluster.local', ...searches];
  const tried = name.endsWith('.') ? [name.slice(0, -1)] : [...domains.map((domain) => `${name}.${domain}`), name];
  return tried.flatMap((full) => {
    const [inNamespace, service, hostname, ...rest] = full.endsWith(`.${ZONE}`)
      ? full
          .slice(0, -ZONE.length - 1)
          .split('.')
          .reverse()
      : [];
    return inNamespace && service && rest.length === 0
      ? { kind: 'Service', namespace: inNamespace, name: service, hostname }
      : [];
  });
}

/** A pod on its node's network uses the node's resolver, unless its `dnsPolicy` says otherwise. */
export function usesClusterDns({ spec: { dnsPolicy = 'ClusterFirst', hostNetwork } }: Pods): boolean {
  return dnsPolicy === 'ClusterFirstWithHostNet' || (dnsPolicy === 'ClusterFirst' && !hostNetwork);
}

/** Whether the pod's own `/etc/hosts` has it. */
export function isLocalName({ spec }: Pods, host: string): boolean {
  return (
    host === 'localhost' ||
    host === spec.hostname ||
    !!spec.hostAliases?.some(({ hostnames }) => hostnames?.includes(host))
  );
}

export interface Resolution {
  readonly service: Service;
  readonly hostname?: string;
}

/** Only the pods of a headless Service have names of their own. */
export function resolve(world: World, from: Pods, host: string): Resolution | undefined {
  if (isLocalName(from, host)) return undefined;
  for (const { namespace, name, hostname } of serviceNamesOf(host, namespaceOf(from), from.spec.dnsConfig?.searches)) {
    const service = findIn(world, { kind: 'Service', namespace, name });
    if (isKind(service, 'Service') && (hostname === undefined || service.spec.clusterIP === 'None'))
      return { service, hostname };
  }
  return undefined;
}
