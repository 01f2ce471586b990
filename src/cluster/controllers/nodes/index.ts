import type { Controller } from '../../controller';
import { kubelet } from '../../kubelet/kubelet';
import { scheduler } from '../../scheduler/scheduler';

export const NODE_CONTROLLERS: readonly Controller[] = [scheduler, kubelet];
