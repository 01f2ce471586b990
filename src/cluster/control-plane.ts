import type { Controller } from './controller';
import { NODE_CONTROLLERS } from './controllers/nodes';
import { WORKLOAD_CONTROLLERS } from './controllers/workloads';

/** When one change wakes several, they run in this order. */
export const CONTROLLERS: readonly Controller[] = [...WORKLOAD_CONTROLLERS, ...NODE_CONTROLLERS];
