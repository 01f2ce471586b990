import type { Controller } from '../../controller';

export const WORKLOAD_CONTROLLERS: readonly Controller[] = [];
