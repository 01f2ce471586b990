import { asSet, groupBy, memoize } from '../../base';
import { TOKEN_VOLUME_PREFIX } from '../../cluster';
import { allReferencesOf, type KubeObject, objectKey, type Reference, refOf } from '../../kube';
import type { Trial } from '../trial';
import type { PodSource } from './pod-sources';

/** The fields of an object that name another, but for the token volume that admission adds to a pod. */
export const referencesOf: (object: KubeObject) => readonly Reference[] = memoize((object) =>
  allReferencesOf(object).filter(({ volume }) => !volume?.startsWith(TOKEN_VOLUME_PREFIX)),
);

export interface Mention {
  readonly holder: KubeObject;
  readonly reference: Reference;
}

/** Each field of the set that names another object. */
export const referencesIn: (trial: Trial) => readonly Mention[] = memoize(({ objects, input }) => {
  const mentions: Mention[] = [];
  // Where a deployer's chart is played, its pods tell what the values mean.
  const isPlayed = (holder: KubeObject): boolean =>
    !!input.followed && asSet(input.followed).has(objectKey(refOf(holder)));
  for (const holder of objects)
    for (const reference of referencesOf(holder))
      if (!reference.isGuessed || !isPlayed(holder)) mentions.push({ holder, reference });
  return mentions;
});

export interface Usage {
  readonly source: PodSource;
  readonly reference: Reference;
}

const usagesByTarget = memoize((sources: readonly PodSource[]) => {
  const usages = sources.flatMap((source) => referencesOf(source.object).map((reference) => ({ source, reference })));
  return groupBy(usages, ({ reference }) => objectKey(reference.ref));
});

/** The fields of pods and pod templates that name an object of their namespace. */
export function usagesOf({ sources }: Trial, target: KubeObject): readonly Usage[] {
  return usagesByTarget(sources.in(target.metadata.namespace).all).get(objectKey(refOf(target))) ?? [];
}
