import { ARGO_ROLLOUTS_CONTROLLERS } from './addons/argo-rollouts';
import type { Controller } from './controller';
import { HOUSEKEEPING_CONTROLLERS } from './controllers/housekeeping';
import { NODE_CONTROLLERS } from './controllers/nodes';
import { SERVICE_CONTROLLERS } from './controllers/services';
import { STORAGE_CONTROLLERS } from './controllers/storage';
import { WORKLOAD_CONTROLLERS } from './controllers/workloads';

/** When one change wakes several, they run in this order. */
export const CONTROLLERS: readonly Controller[] = [
  ...HOUSEKEEPING_CONTROLLERS,
  ...WORKLOAD_CONTROLLERS,
  ...STORAGE_CONTROLLERS,
  ...NODE_CONTROLLERS,
  ...SERVICE_CONTROLLERS,
  ...ARGO_ROLLOUTS_CONTROLLERS,
];
