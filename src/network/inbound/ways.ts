import { ensure, memoize } from '../../base';
import {
  allReferencesOf,
  isKind,
  kindOf,
  type KubeObject,
  listAt,
  type Reference,
  refOf,
  textAt,
  textsAt,
} from '../../kube';
import { endingIn } from '../connection';
import { all, type Answer, any, type Pods } from '../world';
import { backendAt, isBackend, legsThrough } from './backends';
import { gatewayAttachmentsOf } from './gateway-api';
import { isDestination, istioAttachmentsOf, proxiesOf } from './istio';
import { WAY_TYPES, type WayType } from './kinds';
import { scraperOf, targetsOf } from './monitors';
import type { Backend, InboundWorld, Way } from './way';

/** Every way in to a cluster's pods, each followed as far as it is known. */
export const waysIn: (world: InboundWorld) => readonly Way[] = memoize((world) =>
  [...WAY_TYPES.keys()].flatMap((kind) => world.list(kind).flatMap((holder) => wayOf(world, holder) ?? [])),
);

const followedIn = memoize<InboundWorld, Map<KubeObject, Way>>(() => new Map());

export function wayOf(world: InboundWorld, holder: KubeObject): Way | undefined {
  const type = WAY_TYPES.get(kindOf(holder));
  if (!type || !isWay(holder, type)) return undefined;
  return ensure(followedIn(world), holder, () => {
    const { hostnames = [], attachments = [], backends = [], caller } = partsOf(world, holder, type);
    // A VirtualService for `mesh` needs no Gateway, and a route that only redirects needs no backend.
    const isInMesh = textsAt(holder, 'spec', 'gateways').includes('mesh');
    const needed = [isInMesh ? [] : attachments, backends].filter((parts) => parts.length > 0);
    const answers = needed.map((parts): Answer => any(parts.map(({ answer }) => answer)));
    const answer = answers.length > 0 ? all(answers) : 'unknown';
    return { type, holder, hostnames, attachments, backends, caller, answer };
  });
}

const isCalledByApi = ({ use }: Reference): boolean => use === 'api';

function isWay(holder: KubeObject, type: WayType): boolean {
  if (isKind(holder, 'Service')) return holder.spec.type === 'LoadBalancer' || holder.spec.type === 'NodePort';
  return type !== 'api' || allReferencesOf(holder).some(isCalledByApi);
}

function partsOf(world: InboundWorld, holder: KubeObject, type: WayType): Partial<Way> {
  const backendsFor = (isWanted: (reference: Reference) => boolean, caller?: Pods): Backend[] =>
    allReferencesOf(holder)
      .filter(isWanted)
      .map((reference) => backendAt(world, holder, reference, caller));
  switch (type) {
    case 'load-balancer':
      return { backends: portsOf(world, holder) };
    case 'ingress': {
      const hosts = listAt(holder, 'spec', 'rules').map((rule) => textAt(rule, 'host'));
      return { hostnames: [...new Set(hosts)].filter((host) => host !== ''), backends: backendsFor(isBackend) };
    }
    case 'route':
      return {
        hostnames: textsAt(holder, 'spec', 'hostnames'),
        attachments: gatewayAttachmentsOf(world, holder),
        backends: backendsFor(isBackend),
      };
    case 'mesh': {
      const attachments = istioAttachmentsOf(world, holder);
      const caller = proxiesOf(world, holder, attachments);
      const hostnames = textsAt(holder, 'spec', 'hosts');
      return { hostnames, attachments, caller, backends: backendsFor(isDestination, caller) };
    }
    case 'api':
      return { backends: backendsFor(isCalledByApi) };
    case 'monitor': {
      const caller = scraperOf(world, holder);
      return { caller, backends: targetsOf(world, holder, caller) };
    }
  }
}

function portsOf(world: InboundWorld, service: KubeObject): Backend[] {
  if (!isKind(service, 'Service')) return [];
  return (service.spec.ports ?? []).map((servicePort, i) => ({
    path: ['spec', 'ports', i, 'port'],
    ref: refOf(service),
    service,
    servicePort,
    ...endingIn(legsThrough(world, undefined, service, servicePort)),
  }));
}
