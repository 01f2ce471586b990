import type { Controller } from '../../controller';
import { endpointMirror } from './endpoint-mirror';
import { endpointSlices } from './endpoint-slices';
import { loadBalancers } from './load-balancer';

export const SERVICE_CONTROLLERS: readonly Controller[] = [endpointSlices, endpointMirror, loadBalancers];
