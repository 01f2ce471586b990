import type { Change } from '../cluster/journal/journal';
import { ensure } from '../kube/collections';
import { controllerOf, isKind } from '../kube/object';
import { isActive, isReady, isTerminating } from '../kube/pod';
import type { KubeObject, OwnerReference, Pod } from '../kube/types';
import { count } from '../kube/wording';

interface Census {
  active: number;
  ready: number;
  terminating: number;
}

interface Extremes extends Census {
  hasCreated: boolean;
}

/** Follows each workload's pods through a run, to say how far a step that replaced some took their numbers. */
export class Peaks {
  readonly #owners = new Map<string, OwnerReference | undefined>();
  readonly #censuses = new Map<string, Census>();

  /** Takes each step's changes in turn. */
  linesOf(changes: readonly Change[]): string[] {
    const extremes = new Map<string, Extremes>();
    for (const { type, object, before } of changes) {
      if (!isKind(object, 'Pod')) {
        this.#owners.set(object.metadata.uid, controllerOf(object));
        continue;
      }
      const name = this.#workloadOf(object);
      const census = this.#censusOf(object);
      const seen = name && ensure(extremes, name, () => ({ ...census, hasCreated: false }));
      if (isKind(before, 'Pod')) add(this.#censusOf(before), before, -1);
      if (type !== 'DELETED') add(census, object, 1);
      if (!seen) continue;
      seen.hasCreated ||= type === 'ADDED';
      seen.active = Math.max(seen.active, census.active);
      seen.ready = Math.min(seen.ready, census.ready);
      seen.terminating = Math.max(seen.terminating, census.terminating);
    }
    return [...extremes]
      .filter(([, { hasCreated, terminating }]) => hasCreated && terminating > 0)
      .map(
        ([name, { active, ready, terminating }]) =>
          `Peaks: ${name} had at most ${count(active, 'active pod')}, at most ${terminating} terminating, and at least ${ready} ready.`,
      );
  }

  #censusOf(pod: Pod): Census {
    return ensure(this.#censuses, this.#workloadOf(pod), () => ({ active: 0, ready: 0, terminating: 0 }));
  }

  #workloadOf(pod: KubeObject): string {
    const parent = controllerOf(pod);
    const root = parent && (this.#owners.get(parent.uid) ?? parent);
    const { namespace = '' } = pod.metadata;
    return root ? `${root.kind.toLowerCase()}/${root.name}${namespace === 'default' ? '' : ` in ${namespace}`}` : '';
  }
}

function add(census: Census, pod: Pod, times: number): void {
  if (isActive(pod)) census.active += times;
  if (isActive(pod) && isReady(pod)) census.ready += times;
  if (isTerminating(pod)) census.terminating += times;
}
