import { memoizeRecent } from '../../base';
import {
  controllerOf,
  kindOf,
  type KubeObject,
  NAME_PREFIX_LENGTH_MAX,
  nameSuffix,
  timestamp,
  type Unsaved,
  uuidOf,
} from '../../kube';
import type { State } from '../state';
import { Slot } from '../store/memory';
import { copyOf } from './copy';
import { strategyOf } from './kinds';

/** By kind, namespace and name or prefix: how many objects have had it. */
const counters = new Slot<number>();

export interface Identity {
  /** A copy, with its name, uid and `creationTimestamp`. */
  readonly object: KubeObject;
  /** Uses the name up. A dry run or a refusal leaves the next name as it was. */
  readonly keep: () => void;
}

/** A name and a uid hash only the object's own lineage, so a new file renames nothing else. */
export function identify(state: State, unsaved: Unsaved): Identity {
  const object = copyOf(unsaved);
  const { metadata } = object;
  const { namespace, name: given, generateName } = metadata;
  const kind = kindOf(object);
  const prefix = given ? undefined : generateName?.slice(0, NAME_PREFIX_LENGTH_MAX);
  const lineage = `${kind} ${namespace ?? ''} ${prefix ?? given} ${(prefix && controllerOf(object)?.name) ?? ''}`;
  const counts = counters.in(state.memory);
  let ordinal = counts.get(lineage) ?? 0;
  do {
    const drawn = draw(lineage, ordinal++);
    if (prefix) metadata.name = drawn.name ??= prefix + nameSuffix(drawn.seed);
    metadata.uid = drawn.uid;
  } while (state.store.byUid(metadata.uid) ?? (prefix && state.store.get(kind, namespace, metadata.name)));
  metadata.creationTimestamp = timestamp(state.nowMs);
  if (!strategyOf(object).hasNoGeneration) metadata.generation = 1;
  return { object, keep: () => counts.set(lineage, ordinal) };
}

interface Draw {
  readonly seed: string;
  readonly uid: string;
  name: string | undefined;
}

/** A draw depends only on its lineage and ordinal, so later runs reuse it in place of hashing again. */
const drawsOf = memoizeRecent<string, Draw[]>(() => []);

function draw(lineage: string, ordinal: number): Draw {
  const draws = drawsOf(lineage);
  const known = draws[ordinal];
  if (known) return known;
  const seed = `${lineage} ${ordinal}`;
  return (draws[ordinal] = { seed, uid: uuidOf(seed), name: undefined });
}
