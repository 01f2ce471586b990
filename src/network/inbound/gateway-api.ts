// Models ParentReference, Listener and AllowedRoutes in apis/v1 of kubernetes-sigs/gateway-api.

import { type FieldPath, memoize, named, own, valueAt } from '../../base';
import {
  allReferencesOf,
  hasPlaceholder,
  isKind,
  kindOf,
  type KubeObject,
  listAt,
  numberAt,
  type Reference,
  selectorAt,
  type Service,
  textAt,
  textsAt,
} from '../../kube';
import { selectsNamespace } from '../selectors';
import { type Answer, findIn, type World } from '../world';
import { attachmentTo, hostnamesMeet, type ListenerChecks, verdictOf, yesIf } from './attachment';
import { GATEWAY, GATEWAY_GROUP, LISTENER_SET } from './kinds';
import type { Attachment, Listener, ObjectField } from './way';

/** The routes that each protocol carries. Only some implementations let a TCPRoute follow the end of TLS. */
const CARRIED: Record<string, Record<string, Answer>> = {
  HTTP: { HTTPRoute: 'yes', GRPCRoute: 'yes' },
  HTTPS: { HTTPRoute: 'yes', GRPCRoute: 'yes' },
  TLS: { TLSRoute: 'yes', TCPRoute: 'unknown' },
  TCP: { TCPRoute: 'yes' },
  UDP: { UDPRoute: 'yes' },
};

export const gatewayListenersOf: (parent: KubeObject) => readonly Listener[] = memoize((object) =>
  listAt(object, 'spec', 'listeners').map((listener, i) => ({
    object,
    path: ['spec', 'listeners', i],
    name: textAt(listener, 'name'),
    port: numberAt(listener, 'port'),
    protocol: textAt(listener, 'protocol'),
    hostnames: [textAt(listener, 'hostname')].filter((name) => name !== ''),
  })),
);

export function gatewayAttachmentsOf(world: World, route: KubeObject): Attachment[] {
  return allReferencesOf(route)
    .filter(({ use }) => use === 'parent')
    .map((reference) => {
      const { kind } = reference.ref;
      if (kind === GATEWAY && kindOf(route) === LISTENER_SET) return toGateway(world, route, reference);
      if (kind === GATEWAY || kind === LISTENER_SET) return toListeners(world, route, reference);
      const service = findIn(world, reference.ref);
      return isKind(service, 'Service')
        ? toService(route, reference, service)
        : { reference, answer: 'unknown', listeners: [] };
    });
}

/** Whether a listener is one that a parent reference picks out. */
function picks(route: KubeObject, { path }: Reference, { name, port }: Listener): ListenerChecks['checks'] {
  const section = textAt(route, ...path.slice(0, -1), 'sectionName');
  const wanted = numberAt(route, ...path.slice(0, -1), 'port');
  return [
    ['section', section === '' || section === name ? 'yes' : hasPlaceholder(name) ? 'unknown' : 'no'],
    ['port', wanted === undefined || wanted === port ? 'yes' : port === undefined ? 'unknown' : 'no'],
  ];
}

function toListeners(world: World, route: KubeObject, reference: Reference): Attachment {
  const hostnames = textsAt(route, 'spec', 'hostnames');
  const attachment = attachmentTo(world, reference, (parent) =>
    gatewayListenersOf(parent).map((listener) => ({
      listener,
      checks: [
        ...picks(route, reference, listener),
        ['kind', takesKind(listener, route)],
        ['namespace', takesNamespace(world, { ...listener, path: routeNamespacesPathOf(listener) }, route, 'Same')],
        ['hostname', hostnamesMeet(listener.hostnames, hostnames)],
      ],
    })),
  );
  const { parent, answer } = attachment;
  if (!parent || answer !== 'yes' || kindOf(parent) !== LISTENER_SET) return attachment;
  const [above] = allReferencesOf(parent).filter(({ use, ref }) => use === 'parent' && ref.kind === GATEWAY);
  return above && toGateway(world, parent, above).answer === 'yes'
    ? attachment
    : { ...attachment, answer: 'unknown', doubt: `no Gateway is known to take ${named(parent)}` };
}

/** A Gateway takes a ListenerSet as a whole, and by default takes none. */
function toGateway(world: World, set: KubeObject, reference: Reference): Attachment {
  const attachment = attachmentTo(world, reference, (object) => [
    {
      listener: { object, path: ['spec'], name: '', port: undefined, protocol: '', hostnames: [] },
      checks: [['namespace', takesNamespace(world, { object, path: LISTENER_NAMESPACES_PATH }, set, 'None')]],
    },
  ]);
  return { ...attachment, listeners: [] };
}

/** In a mesh, a route attaches to a Service, whose ports stand for listeners. */
function toService(route: KubeObject, reference: Reference, parent: Service): Attachment {
  const listeners = (parent.spec.ports ?? []).map(({ name = '', port, protocol = 'TCP' }, i): Listener => {
    return { object: parent, path: ['spec', 'ports', i], name, port, protocol, hostnames: [] };
  });
  return {
    reference,
    parent,
    ...verdictOf(listeners.map((listener) => ({ listener, checks: picks(route, reference, listener) }))),
  };
}

export const LISTENER_NAMESPACES_PATH: FieldPath = ['spec', 'allowedListeners', 'namespaces'];
export const routeNamespacesPathOf = ({ path }: Listener): FieldPath => [...path, 'allowedRoutes', 'namespaces'];

/** The kind ids that a listener lists in `allowedRoutes`. */
export function kindsListedBy({ object, path }: Listener): string[] {
  return listAt(object, ...path, 'allowedRoutes', 'kinds').map(
    (each) => `${textAt(each, 'kind')}.${textAt(each, 'group') || GATEWAY_GROUP}`,
  );
}

function takesKind(listener: Listener, route: KubeObject): Answer {
  const listed = kindsListedBy(listener);
  if (listed.length > 0 && !listed.includes(kindOf(route))) return 'no';
  const carried = own(CARRIED, listener.protocol);
  return carried ? (own(carried, route.kind) ?? 'no') : 'unknown';
}

function takesNamespace(
  world: World,
  { object, path }: ObjectField,
  { metadata }: KubeObject,
  byDefault: string,
): Answer {
  const from = valueAt(object, [...path, 'from']) ?? byDefault;
  if (from === 'All' || from === 'None') return yesIf(from === 'All');
  if (from === 'Same') return yesIf(object.metadata.namespace === metadata.namespace);
  if (from !== 'Selector') return 'unknown';
  const selector = selectorAt(object, ...path, 'selector');
  return selector ? selectsNamespace(world, selector, metadata.namespace ?? '') : 'no';
}
