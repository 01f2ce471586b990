import { sum } from './collections';
import type { EndpointSlice } from './types';

/** How many of a slice's endpoints take traffic. One that does not say counts as ready, as it does for kube-proxy. */
export function readyIn({ endpoints = [] }: Partial<EndpointSlice>): number {
  return sum(endpoints, ({ conditions }) => (conditions?.ready === false ? 0 : 1));
}
