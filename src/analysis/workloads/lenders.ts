// An Argo Rollout with a `workloadRef` runs the template that another object lends it.

import { memoize } from '../../base';
import type { Objects } from '../../cluster';
import { ARGO_ROLLOUT, isArgoRollout, type KubeObject, objectKey, refOf, workloadRefOf } from '../../kube';

/** The object that holds a workload's template: its lender, or else itself. */
export function templateHolderOf(store: Objects, workload: KubeObject): KubeObject {
  const ref = isArgoRollout(workload) ? workloadRefOf(workload) : undefined;
  return (ref && store.find(ref)) ?? workload;
}

/** The workload that runs an object's template: a Rollout that borrows it, or else itself. */
export function runnerOf(store: Objects, holder: KubeObject): KubeObject {
  const rollouts = store.list(ARGO_ROLLOUT, holder.metadata.namespace);
  return (rollouts.length > 0 ? byLender(rollouts).get(objectKey(refOf(holder))) : undefined) ?? holder;
}

const byLender = memoize((rollouts: readonly KubeObject[]) => {
  const entries = rollouts.flatMap((rollout) => {
    const ref = workloadRefOf(rollout);
    return ref ? [[objectKey(ref), rollout] as const] : [];
  });
  return new Map(entries);
});
