// Models networking/v1alpha3 of istio/api, and ResolveShortnameToFQDN() in pilot/pkg/model/config.go of istio/istio.

import { groupBy, memoize } from '../../base';
import {
  allReferencesOf,
  hasPlaceholder,
  type KubeObject,
  labelsAt,
  listAt,
  numberAt,
  type ObjectRef,
  type Reference,
  textAt,
  textsAt,
} from '../../kube';
import { allIn, type Answer, type Pods, type World } from '../world';
import { attachmentTo, hostnamesMeet, yesIf } from './attachment';
import { DESTINATION_RULE, SERVICE_ENTRY } from './kinds';
import type { Attachment, Listener, ObjectField } from './way';

export const fullNameOf = ({ name, namespace = '' }: Omit<ObjectRef, 'kind'>): string =>
  `${name}.${namespace}.svc.cluster.local`;

/** Only a name without a dot is completed. */
function completed(host: string, { metadata: { namespace } }: KubeObject): string {
  return host === '*' || host.includes('.') || hasPlaceholder(host) ? host : fullNameOf({ name: host, namespace });
}

/** Each of its `hostnames` may start with the namespace whose VirtualServices it takes. */
export const serversOf: (gateway: KubeObject) => readonly Listener[] = memoize((object) =>
  listAt(object, 'spec', 'servers').map((server, i) => ({
    object,
    path: ['spec', 'servers', i],
    name: textAt(server, 'port', 'name'),
    port: numberAt(server, 'port', 'number'),
    protocol: textAt(server, 'port', 'protocol'),
    hostnames: textsAt(server, 'hosts'),
  })),
);

export function istioAttachmentsOf(world: World, service: KubeObject): Attachment[] {
  const hosts = textsAt(service, 'spec', 'hosts').flatMap((host) => [host, completed(host, service)]);
  const checksOf = ({ object, hostnames }: Listener): ['namespace' | 'hostname', Answer][] => {
    const open = hostnames.flatMap((written) => {
      const [host = '', scope = '*'] = written.split('/').reverse();
      const namespace = scope === '.' ? object.metadata.namespace : scope;
      return scope === '*' || namespace === service.metadata.namespace || hasPlaceholder(scope) ? host : [];
    });
    return [
      ['namespace', yesIf(open.length > 0 || hostnames.length === 0)],
      ['hostname', hostnamesMeet(open, hosts)],
    ];
  };
  return allReferencesOf(service)
    .filter(({ use }) => use === 'parent')
    .map((reference) =>
      attachmentTo(world, reference, (gateway) =>
        serversOf(gateway).map((listener) => ({ listener, checks: checksOf(listener) })),
      ),
    );
}

/** The proxies of a VirtualService that is for one Gateway alone, if they run beside it. */
export function proxiesOf(world: World, service: KubeObject, attachments: readonly Attachment[]): Pods | undefined {
  const gateway = textsAt(service, 'spec', 'gateways').length === 1 ? attachments[0]?.parent : undefined;
  const matchLabels = labelsAt(gateway, 'spec', 'selector');
  if (!gateway || Object.keys(matchLabels).length === 0) return undefined;
  const [pods, others] = world.podsMatching(gateway.metadata.namespace ?? '', { matchLabels });
  return others ? undefined : pods;
}

/** A mirror is not a destination: requests are answered without it. */
export const isDestination = ({ use, path }: Reference): boolean => use === 'host' && path.includes('route');

const byHost = memoize((rules: readonly KubeObject[]) =>
  groupBy(rules, (rule) => {
    const host = completed(textAt(rule, 'spec', 'host'), rule);
    return host.startsWith('*') || hasPlaceholder(host) ? '*' : host;
  }),
);

/** A proxy takes DestinationRules from its own namespace too, so those of any namespace count. */
export function destinationRulesFor(world: World, service: ObjectRef, from: KubeObject): KubeObject[] {
  const host = fullNameOf(service);
  const presumed = [...new Set([service.namespace, from.metadata.namespace])].map((namespace) =>
    world.presumed(DESTINATION_RULE, namespace),
  );
  return [world.list(DESTINATION_RULE), ...presumed]
    .flatMap((rules) => [host, '*'].flatMap((key) => byHost(rules).get(key) ?? []))
    .filter((rule) => hostnamesMeet([completed(textAt(rule, 'spec', 'host'), rule)], [host]) !== 'no');
}

export interface Subset extends ObjectField {
  readonly name: string;
}

export function subsetsOf(object: KubeObject): Subset[] {
  return listAt(object, 'spec', 'subsets').map((subset, i) => ({
    object,
    path: ['spec', 'subsets', i],
    name: textAt(subset, 'name'),
  }));
}

/** Whether a ServiceEntry puts the host into the mesh, so that it need not be a Service's. */
export function isRegistered(world: World, host: string, from: KubeObject): boolean {
  return [...world.list(SERVICE_ENTRY), ...allIn(world, SERVICE_ENTRY, from.metadata.namespace)].some((entry) => {
    const hosts = textsAt(entry, 'spec', 'hosts');
    return hosts.length > 0 && hostnamesMeet(hosts, [host, completed(host, from)]) !== 'no';
  });
}
