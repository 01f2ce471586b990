import { deepEqual } from '../../base';
import { asJson, type KubeObject } from '../../kube';
import { copyOf } from './copy';
import { strategyOf } from './kinds';

/** A copy that may be stamped, with the next generation if more than metadata and status changed. */
export function nextVersion<T extends KubeObject>(object: T, old: KubeObject): T {
  const next = copyOf<T>(object);
  const { generation } = old.metadata;
  if (generation !== undefined) next.metadata.generation = generation + (changesIntent(object, old) ? 1 : 0);
  return next;
}

function changesIntent(object: KubeObject, old: KubeObject): boolean {
  if (strategyOf(old).annotationsAreIntent && !deepEqual(object.metadata.annotations, old.metadata.annotations))
    return true;
  const next = asJson(object);
  const previous = asJson(old);
  return [...Object.keys(next), ...Object.keys(previous)].some(
    (key) => key !== 'metadata' && key !== 'status' && !deepEqual(next[key], previous[key]),
  );
}
