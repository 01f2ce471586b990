import type { ObjectRef } from '../../kube';
import type { RemovedObject } from '../input';
import { providedIn } from '../relations/provided';
import { ownRemovalsIn } from '../relations/removals';
import type { Trial } from '../trial';

function departureOf(trial: Trial, ref: ObjectRef): RemovedObject | undefined {
  const removal = ownRemovalsIn(trial)
    .under(ref)
    .find(({ maker }) => !maker);
  return removal && !providedIn(trial).has(ref) ? removal : undefined;
}

/** Whether the baseline has the object and the files no longer do, be it pruned or left behind. */
export function hasLeftFiles(trial: Trial, ref: ObjectRef): boolean {
  return departureOf(trial, ref) !== undefined;
}

/** The object that this change brings in its place, if there is one. */
export function successorsOf(trial: Trial, ref: ObjectRef): ObjectRef[] {
  const successor = departureOf(trial, ref)?.successor;
  return successor ? [{ kind: successor.kind, namespace: successor.namespace, name: successor.name }] : [];
}

/** What is known of an object that was not found. */
export type Lack = 'left-files' | 'absent' | 'unknown';

export function lackOf(trial: Trial, ref: ObjectRef): Lack {
  if (hasLeftFiles(trial, ref)) return 'left-files';
  return trial.cluster.knowledge.knows(ref) ? 'absent' : 'unknown';
}
