import { ensure } from '../../../base';
import { hash32 } from '../../../kube';
import { wakeAt } from '../../clock/wake';
import { controller } from '../../controller';
import { Slot } from '../../store/memory';

const PROVISIONING_MS = 200;
const readyTimes = new Slot<number>();

/**
 * Stands in for a cloud provider's service controller. The address comes shortly after the Service is created, from the
 * range that is reserved for documentation.
 */
export const loadBalancers = controller(
  'service-controller',
  { kind: 'Service', cares: ({ spec }) => spec.type === 'LoadBalancer' },
  (service, api) => {
    const { uid } = service.metadata;
    if (service.spec.type !== 'LoadBalancer' || service.status?.loadBalancer?.ingress?.length) return undefined;
    const readyMs = ensure(api.memory(readyTimes), uid, () => api.nowMs + PROVISIONING_MS);
    if (api.nowMs < readyMs) return wakeAt(readyMs);
    api.memory(readyTimes).delete(uid);
    const ip = service.spec.loadBalancerIP ?? `192.0.2.${1 + (hash32(uid) % 254)}`;
    const why = { reason: 'load-balancer', text: `Its load balancer is ready, at ${ip}.`, field: ['spec', 'type'] };
    api.writeStatus(service, { loadBalancer: { ingress: [{ ip, ipMode: 'VIP' }] } }, why);
    api.event('Normal', 'EnsuredLoadBalancer', `The load balancer has the address ${ip}.`);
    return undefined;
  },
);
