import { compareText, controllerOf, isKind, isReady, type KubeObject, type Pod } from '../../../kube';
import { type Wake, wakeAt } from '../../clock/wake';
import { byOwner } from '../../store/indexes';
import type { Objects } from '../../store/store';
import { view } from '../../store/view';
import { availableAtMs, readySinceMs } from './pods';
import { SortedList } from './sorted-list';

/** Running totals over one controller's pods, so that a reconcile need not walk them. */
export interface PodTotals {
  /** Adds a pod to the totals, or with `-1` removes it. */
  adjust(pod: Pod, sign: 1 | -1): void;
  /** Whether this change of a pod leaves the totals as they are. */
  ignores?(before: Pod, after: Pod): boolean;
}

/** Keeps a `PodTotals` current for each controller of these kinds, from when it is first asked for. */
export function podTotalsByOwner<R extends PodTotals>(
  kinds: readonly string[],
  create: () => R,
): (store: Objects, owner: KubeObject) => R {
  const totalsOf = (all: Map<string, R>, pod: Pod | undefined): R | undefined => {
    const owner = pod && controllerOf(pod);
    return owner && kinds.includes(owner.kind) ? all.get(owner.uid) : undefined;
  };
  const totalsIn = view(
    'Pod',
    () => new Map<string, R>(),
    (all, before, after) => {
      const left = totalsOf(all, before);
      const joined = before?.metadata.ownerReferences === after?.metadata.ownerReferences ? left : totalsOf(all, after);
      if (before && after && left === joined && left?.ignores?.(before, after)) return;
      if (before) left?.adjust(before, -1);
      if (after) joined?.adjust(after, 1);
    },
    () => new Map(),
  );
  return (store, { metadata: { uid } }) => {
    const all = totalsIn(store);
    const known = all.get(uid);
    if (known) return known;
    const totals = create();
    all.set(uid, totals);
    for (const pod of byOwner.get(store, uid))
      if (isKind(pod, 'Pod') && totalsOf(all, pod) === totals) totals.adjust(pod, 1);
    return totals;
  };
}

/** The ready pods, in the order in which they became ready. */
export class ReadyPods implements PodTotals {
  readonly #pods = new SortedList<Pod>(
    (a, b) => readySinceMs(a) - readySinceMs(b) || compareText(a.metadata.uid, b.metadata.uid),
  );

  adjust(pod: Pod, sign: 1 | -1): void {
    if (isReady(pod)) this.#pods.adjust(pod, sign);
  }

  get ready(): number {
    return this.#pods.items.length;
  }

  available(nowMs: number, minReadySeconds = 0): number {
    if (minReadySeconds === 0) return this.ready;
    return this.#pods.countWhile((pod) => availableAtMs(pod, minReadySeconds) <= nowMs);
  }

  /** Ready, but for less than `minReadySeconds`. */
  notYetAvailable(nowMs: number, minReadySeconds = 0): Pod[] {
    return this.#pods.items.slice(this.available(nowMs, minReadySeconds));
  }

  whenNextAvailable(nowMs: number, minReadySeconds = 0): Wake | undefined {
    const pod = this.#pods.items[this.available(nowMs, minReadySeconds)];
    return pod && wakeAt(availableAtMs(pod, minReadySeconds));
  }
}
