// What Argo Rollouts does and Drydock does not play. Each is named when a run comes to it.

import { type FieldPath, named } from '../../../base';
import type { KubeObject } from '../../../kube';
import type { Api } from '../../api/controller-api';

const TRY_IT = 'Try the update on a test cluster too.';

/** What is assumed instead, what was left out, and the advice. */
const OMISSIONS = {
  router: ['has a router that follows its weights', "The weights were not written to its router's objects.", TRY_IT],
  experiment: ['has room for the pods of its experiments', 'The pods of its experiment were not created.', TRY_IT],
  plugin: ['has step plugins that succeed at once', 'Its step plugin was not run.', TRY_IT],
  abort: [
    'stays as it is instead of being aborted',
    'Its abort, which brings the stable revision back, was left out.',
    TRY_IT,
  ],
  restart: ['keeps its pods in spite of `restartAt`', 'The restart that `restartAt` asks for was left out.', TRY_IT],
  template: [
    'gets a sound template from its `workloadRef`',
    'The workload that lends it its template is unknown, so it made no pod.',
    'Add that workload to the workspace, or check against a snapshot.',
  ],
} as const;

export function omit(api: Api, rollout: KubeObject, what: keyof typeof OMISSIONS, path: FieldPath): void {
  const [assumed, omitted, advice] = OMISSIONS[what];
  api.assume({ reason: 'not-played', text: `${named(rollout)} ${assumed}.`, omitted, advice, path });
}
