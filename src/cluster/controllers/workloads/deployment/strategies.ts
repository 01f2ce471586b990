import { count, named } from '../../../../base';
import { replicaSetPodsOf } from '../replica-set/pods';
import { availableIn, sizeOf } from '../revisions/owned-sets';
import type { Rollout } from './rollout';

const STRATEGY = ['spec', 'strategy'];
const ROLLING = [...STRATEGY, 'rollingUpdate'];

/** Creates the new ReplicaSet with that many replicas. */
type CreateNewSet = (replicas: number) => void;

/**
 * One move of a rolling update: scales the new ReplicaSet up as far as `maxSurge` allows, or else the old ones down as
 * far as `maxUnavailable` does.
 * Models rolloutRolling() in pkg/controller/deployment/rolling.go.
 */
export function rolloutRolling(rollout: Rollout, create: CreateNewSet): void {
  const { wanted, sizeMax, bounds } = rollout;
  const room = (): number => Math.max(0, sizeMax - rollout.size);
  if (!rollout.newSet) create(Math.min(wanted, room()));
  const { newSet } = rollout;
  if (!newSet) return;
  const size = Math.min(wanted, sizeOf(newSet) + room());
  if (size === sizeOf(newSet)) {
    scaleDownOldSets(rollout, size - availableIn(newSet));
  } else {
    const because = `${count(wanted, 'replica')} and a \`maxSurge\` of ${bounds.surge} allow ${count(sizeMax, 'pod')} in all`;
    rollout.resize(newSet, size, { reason: 'max-surge', because, field: [...ROLLING, 'maxSurge'] });
  }
}

/** Goes by each ReplicaSet's `spec.replicas`, so terminating pods count towards neither bound. */
function scaleDownOldSets(rollout: Rollout, newUnavailable: number): void {
  const cleanupMax = rollout.size - (rollout.wanted - rollout.bounds.unavailable) - newUnavailable;
  if (cleanupMax > 0) rollout.drain(rollout.oldSets, cleanupMax, [...ROLLING, 'maxUnavailable']);
}

/**
 * Stops every old pod, and starts the new ones only when the last has exited.
 * Models rolloutRecreate() in pkg/controller/deployment/recreate.go.
 */
export function rolloutRecreate(rollout: Rollout, create: CreateNewSet): void {
  const { api, deployment, wanted } = rollout;
  const cause = { reason: 'recreate', field: [...STRATEGY, 'type'] };
  const running = rollout.oldSets.filter((set) => sizeOf(set) > 0);
  for (const set of running)
    rollout.resize(set, 0, { ...cause, because: 'with `Recreate`, every old pod stops before a new one starts' });
  if (running.length > 0 || rollout.oldSets.some((set) => replicaSetPodsOf(api.store, set).unfinished > 0)) return;
  if (!rollout.newSet) create(wanted);
  else if (sizeOf(rollout.newSet) !== wanted)
    rollout.resize(rollout.newSet, wanted, { ...cause, because: `no old pod of ${named(deployment)} is left` });
}
