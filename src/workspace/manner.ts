import type { Delivery } from '../kubectl/delivery';
import type { ApplySet } from './discovery/apply-set';

export function deliveryOf({ type, declared, config }: ApplySet): Delivery {
  const method = declared?.method ?? (type === 'helm' ? 'helm' : (config.method ?? 'client-side'));
  return {
    method,
    prune: declared?.prune ?? (method === 'helm' || (config.prune ?? false)),
    namespace: declared?.namespace ?? config.namespace ?? 'default',
  };
}

export function isDeliveryDeclared({ type, declared, config }: ApplySet): boolean {
  return type === 'helm' || (declared?.method ?? config.method) !== undefined;
}
