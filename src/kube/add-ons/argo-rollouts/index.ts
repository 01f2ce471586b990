import { REPLICATED } from '../../traits/workloads';
import type { AddOn } from '../add-on';
import { ANALYSIS_TEMPLATE, CLUSTER_ANALYSIS_TEMPLATE, rolloutReferencesOf } from './references';
import { ARGO_ROLLOUT, isArgoRollout, ROLLOUT_API_VERSION } from './types';

/** Its controller is in `src/cluster/addons/argo-rollouts`. */
export const argoRollouts: AddOn = {
  name: 'Argo Rollouts',
  kinds: {
    [ARGO_ROLLOUT]: {
      ...REPLICATED,
      shortNames: ['ro'],
      isWellTyped: isArgoRollout,
      scale: { apiVersion: ROLLOUT_API_VERSION },
      rolloutStrategy: ['spec', 'strategy'],
      references: rolloutReferencesOf,
    },
    [ANALYSIS_TEMPLATE]: { shortNames: ['at'] },
    [CLUSTER_ANALYSIS_TEMPLATE]: { isClusterScoped: true, shortNames: ['cat'] },
  },
};
