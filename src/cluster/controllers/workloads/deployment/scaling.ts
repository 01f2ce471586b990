import { count, named } from '../../../../base';
import type { ReplicaSet } from '../../../../kube';
import { byCreation } from '../pods';
import { availableIn, type ScaleCause, sizeOf } from '../revisions/owned-sets';
import { annotatedNumber, DESIRED_ANNOTATION, MAX_ANNOTATION, type Rollout } from './rollout';

/**
 * Whether `replicas` changed since the sets were last sized.
 * Models isScalingEvent() in pkg/controller/deployment/sync.go.
 */
export function isScalingEvent({ active, wanted }: Rollout): boolean {
  return active.some((set) => {
    const desired = annotatedNumber(set, DESIRED_ANNOTATION);
    return !Number.isNaN(desired) && desired !== wanted;
  });
}

/**
 * Follows a change of `replicas` without taking the rollout any further.
 * Models scale() in pkg/controller/deployment/sync.go.
 */
export function scale(rollout: Rollout): void {
  const { deployment, active, newSet, wanted } = rollout;
  const because = `${named(deployment)} wants ${count(wanted, 'replica')}`;
  const cause = { reason: 'replica-count', because, field: ['spec', 'replicas'] };
  if (active.length <= 1) {
    const only = active[0] ?? rollout.sets.at(-1);
    if (only && sizeOf(only) !== wanted) rollout.resize(only, wanted, cause);
  } else if (
    newSet &&
    [sizeOf(newSet), availableIn(newSet), annotatedNumber(newSet, DESIRED_ANNOTATION)].every((n) => n === wanted)
  ) {
    for (const set of active)
      if (set !== newSet)
        rollout.resize(set, 0, { ...cause, because: `${because}, and the newest revision has them all` });
  } else if (deployment.spec.strategy?.type !== 'Recreate') {
    scaleInProportion(rollout, {
      ...cause,
      because: `${because}, shared in proportion among its ${active.length} running revisions`,
    });
  }
}

function scaleInProportion(rollout: Rollout, cause: ScaleCause): void {
  const change = (rollout.wanted > 0 ? rollout.sizeMax : 0) - rollout.size;
  // The largest set moves first. Among equals, growth favours the newer and shrinking the older.
  const byAge = rollout.active.sort(byCreation);
  const sets = (change > 0 ? byAge.reverse() : byAge).sort((a, b) => sizeOf(b) - sizeOf(a));
  let left = change;
  const sizes = sets.map((set) => {
    const share = left === 0 || change === 0 ? 0 : (change > 0 ? Math.min : Math.max)(proportionOf(rollout, set), left);
    left -= share;
    return { set, size: sizeOf(set) + share };
  });
  sizes.forEach(({ set, size }, i) => rollout.resize(set, i === 0 ? Math.max(0, size + left) : size, cause));
}

/**
 * How much a set must grow to keep its part of the Deployment's largest allowed size.
 * Models getReplicaSetFraction() in pkg/controller/deployment/util/deployment_util.go.
 */
function proportionOf({ deployment, wanted, sizeMax }: Rollout, set: ReplicaSet): number {
  if (wanted === 0) return -sizeOf(set);
  const formerMax = annotatedNumber(set, MAX_ANNOTATION) || deployment.status?.replicas;
  return formerMax ? Math.round((sizeOf(set) * sizeMax) / formerMax) - sizeOf(set) : 0;
}
