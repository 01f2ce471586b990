import { ensure, memoize } from '../../base';
import { type Labels, objectKey, type ObjectRef, podSelectorOf, podShapeOf } from '../../kube';
import type { Run } from '../../kubectl';
import { LabelIndex } from '../relations/label-index';
import { backendsIn } from './backends';
import { inventoryOf } from './inventory';

export interface ServiceImpact {
  readonly ref: ObjectRef;
  /** Whether it has a ready backend at any time. */
  readonly serves: boolean;
  /** Set if it ends with a selector, and never has a ready backend. */
  readonly isStarved?: true;
  /**
   * Set if its last selector matches no pod and no template at any time of the run. That is `certain` only if all
   * of the cluster's pods are known.
   */
  readonly selectsNothing?: 'certain' | 'likely';
}

export function servicesIn(run: Run): ServiceImpact[] {
  const { byKey } = inventoryOf(run);
  const certainty = run.final.knowledge.knowsAll('Pod') ? 'certain' : 'likely';
  const indexes = new Map<string | undefined, LabelIndex<PodLabels>>();
  const indexOf = (namespace: string | undefined): LabelIndex<PodLabels> =>
    ensure(indexes, namespace, () => new LabelIndex(podLabelsIn(run).get(namespace) ?? []));
  return backendsIn(run).services.flatMap(({ service: ref, series }) => {
    const object = byKey.get(objectKey(ref));
    if (!object?.last || object.isPlumbing) return [];
    // A Service that ends with backends needs no search, so most runs build no index.
    const selector = series.at(-1)?.ready ? undefined : podSelectorOf(object.last);
    const selectsNothing = selector && indexOf(ref.namespace).matching(selector, 1).length === 0;
    const serves = series.some(({ ready }) => ready > 0);
    return {
      ref,
      serves,
      isStarved: selector && !serves && !series.at(-1)?.state ? true : undefined,
      selectsNothing: selectsNothing ? certainty : undefined,
    };
  });
}

interface PodLabels {
  readonly labels: Labels;
}

/** By namespace: the labels of every version of every pod and template. Most versions share theirs with another. */
const podLabelsIn = memoize(({ start, steps }: Run) => {
  const seen = new Map<string | undefined, Set<Labels>>();
  for (const objects of [start, ...steps.map(({ changes }) => changes.map(({ object }) => object))]) {
    for (const object of objects) {
      const labels = podShapeOf(object)?.labels;
      if (labels) ensure(seen, object.metadata.namespace, () => new Set()).add(labels);
    }
  }
  return new Map([...seen].map(([namespace, all]) => [namespace, [...all].map((labels) => ({ labels }))]));
});
