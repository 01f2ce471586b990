// Which keys a ConfigMap or a Secret has, as far as the files tell.
import { isKind, type KubeObject, type ObjectRef, TOKEN_SECRET_TYPE, type Use } from '../../kube';
import type { Trial } from '../trial';
import { listsKeys, type Making, makingsOf, mayBeMade } from './made';

export interface HeldKeys {
  /** With none, the object is likely a placeholder that something else fills. */
  readonly keys: readonly string[];
  /** Another set's version may not be the one that runs, and an operator may add keys. */
  readonly isUnsure: boolean;
  /** A maker may write other keys than those that it lists. */
  readonly isOpen: boolean;
  readonly found: ReturnType<Trial['find']>;
  readonly makings: readonly Making[];
}

/** Undefined if the object is unknown, or the cluster fills it. */
export function keysHeldBy(trial: Trial, ref: ObjectRef, use: Use): HeldKeys | undefined {
  if (trial.wasRefused(ref)) return undefined;
  const [sighted, makings] = [trial.find(ref), makingsOf(trial, ref)];
  // What is made here is not that which another set writes under the same name.
  const found =
    sighted?.isElsewhere && makings.some((each) => !each.isElsewhere && !each.isMerged) ? undefined : sighted;
  const written = found ? keysOf(found.object, use) : [];
  if (!written || (!found && makings.length === 0)) return undefined;
  const keys = [...new Set([...written, ...makings.flatMap((each) => each.keys?.map(({ key }) => key) ?? [])])];
  const isOpen = makings.some(mayWriteMore);
  const isUnsure = (found?.isElsewhere ?? makings.every((each) => each.isMerged)) || isOpen || mayBeMade(trial, ref);
  return { keys, isUnsure, isOpen, found, makings };
}

function mayWriteMore(making: Making): boolean {
  return making.isElsewhere || making.ref.namespace === undefined || !listsKeys(making);
}

/** Those that are written in the object. */
export function keysOf(object: KubeObject | undefined, use: Use): string[] | undefined {
  if (isKind(object, 'ConfigMap')) return Object.keys({ ...object.data, ...(use !== 'env' && object.binaryData) });
  const isFilledByCluster = !isKind(object, 'Secret') || object.type === TOKEN_SECRET_TYPE;
  return isFilledByCluster ? undefined : Object.keys(object.data ?? {});
}
