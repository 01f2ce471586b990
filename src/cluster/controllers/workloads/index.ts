import type { Controller } from '../../controller';
import { deployments } from './deployment';
import { replicaSets, replicationControllers } from './replica-set';

export const WORKLOAD_CONTROLLERS: readonly Controller[] = [replicaSets, replicationControllers, deployments];
