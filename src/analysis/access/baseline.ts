import { memoize } from '../../base';
import { objectKey, type ObjectRef, possibleKeysOf } from '../../kube';
import type { Trial } from '../trial';

const keysBefore = memoize(({ input: { baseline, delivery } }: Trial) =>
  possibleKeysOf(baseline.type === 'manifests' ? baseline.manifests : [], delivery.namespace),
);

const keysNow = memoize(({ input: { manifests, earlier, delivery } }: Trial) =>
  possibleKeysOf([...manifests, ...earlier], delivery.namespace),
);

export function isInBaseline(trial: Trial, ref: ObjectRef): boolean {
  return keysBefore(trial).has(objectKey(ref));
}

/** Whether the baseline has the object and the files no longer do, be it pruned or left behind. */
export function hasLeftFiles(trial: Trial, ref: ObjectRef): boolean {
  return isInBaseline(trial, ref) && !keysNow(trial).has(objectKey(ref));
}

/** What is known of an object that was not found. */
export type Lack = 'left-files' | 'absent' | 'unknown';

export function lackOf(trial: Trial, ref: ObjectRef): Lack {
  if (hasLeftFiles(trial, ref)) return 'left-files';
  return trial.cluster.knowledge.knows(ref) ? 'absent' : 'unknown';
}
