import type { Controller } from '../../controller';

export const NODE_CONTROLLERS: readonly Controller[] = [];
