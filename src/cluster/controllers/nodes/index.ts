import type { Controller } from '../../controller';
import { kubelet } from '../../kubelet/kubelet';
import { scheduler } from '../../scheduler/scheduler';
import { claimBinder } from './claim-binder';
import { claimProtection } from './claim-protection';
import { disruptionBudgets } from './disruption-budgets';
import { ephemeralClaims } from './ephemeral-claims';
import { nodeTaints } from './node-taints';
import { podCollector } from './pod-collector';
import { taintEviction } from './taint-eviction';
import { volumeLifecycle } from './volume-lifecycle';

export const NODE_CONTROLLERS: readonly Controller[] = [
  nodeTaints,
  ephemeralClaims,
  volumeLifecycle,
  claimBinder,
  claimProtection,
  scheduler,
  kubelet,
  taintEviction,
  podCollector,
  disruptionBudgets,
];
