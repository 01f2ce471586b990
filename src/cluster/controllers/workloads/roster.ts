import { ensure } from '../../../kube/collections';
import { controllerOf } from '../../../kube/object';
import type { KubeObject, Pod } from '../../../kube/types';
import { wakeAt, type Wake } from '../../clock/wake';
import type { Objects } from '../../store/store';
import { view } from '../../store/view';
import { readySinceMs } from './pods';
import { ascending, SortedList } from './sorted-list';

/** Running totals over one controller's pods, so that a reconcile need not walk them. */
export interface Roster {
  /** Counts a pod in, or with `-1` out again. */
  tally(pod: Pod, sign: 1 | -1): void;
}

/** Keeps a roster for each controller of these kinds. */
export function rosters<R extends Roster>(
  kinds: readonly string[],
  create: () => R,
): (store: Objects, owner: KubeObject) => R {
  const tally = (all: Map<string, R>, pod: Pod | undefined, sign: 1 | -1): void => {
    const owner = pod && controllerOf(pod);
    if (owner && kinds.includes(owner.kind)) ensure(all, owner.uid, create).tally(pod, sign);
  };
  const byOwner = view(
    'Pod',
    () => new Map<string, R>(),
    (all, before, after) => {
      tally(all, before, -1);
      tally(all, after, 1);
    },
  );
  return (store, owner) => ensure(byOwner(store), owner.metadata.uid, create);
}

/** When each ready pod turned so. */
export class Readiness implements Roster {
  readonly #sinceMs = new SortedList(ascending);

  tally(pod: Pod, sign: 1 | -1): void {
    const sinceMs = readySinceMs(pod);
    if (sinceMs < Infinity) this.#sinceMs.tally(sinceMs, sign);
  }

  get ready(): number {
    return this.#sinceMs.items.length;
  }

  available(nowMs: number, minReadySeconds = 0): number {
    if (minReadySeconds === 0) return this.ready;
    return this.#sinceMs.countWhile((sinceMs) => sinceMs + 1000 * minReadySeconds <= nowMs);
  }

  whenNextAvailable(nowMs: number, minReadySeconds = 0): Wake | undefined {
    const sinceMs = this.#sinceMs.items[this.available(nowMs, minReadySeconds)];
    return sinceMs === undefined ? undefined : wakeAt(sinceMs + 1000 * minReadySeconds);
  }
}
