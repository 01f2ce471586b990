import type { Elsewhere, Sighting } from '../cluster/knowledge';
import { groupBy, memoize } from '../kube/collections';
import type { Manifest } from '../kube/manifest';
import type { ObjectRef } from '../kube/object';
import { dryRun } from './dry-run';
import { textAt, writtenRefOf } from './facts/written';

/** Seeks objects in manifests that are not applied. They are indexed on the first look-up, and decoded one by one. */
export function elsewhereIn(manifestsOf: () => readonly Manifest[]): Elsewhere {
  return {
    find(ref: ObjectRef) {
      const candidates = indexOf(manifestsOf()).get(`${ref.kind} ${ref.name}`) ?? [];
      // One that names no namespace goes wherever it is applied.
      return firstValid(
        candidates.filter(
          ({ body }) => !ref.namespace || writtenRefOf(body, ref.namespace).namespace === ref.namespace,
        ),
      );
    },
    definitionOf: (kind) => firstValid(indexOf(manifestsOf()).get(kind) ?? []),
  };
}

const indexOf = memoize((manifests: readonly Manifest[]) => {
  const entries = manifests.flatMap((manifest) => {
    const { kind, name } = writtenRefOf(manifest.body, '');
    const served = `${textAt(manifest.body, 'spec', 'names', 'kind') ?? ''}.${textAt(manifest.body, 'spec', 'group') ?? ''}`;
    return [`${kind} ${name}`, ...(kind === 'CustomResourceDefinition' ? [served] : [])].map((key) => ({
      key,
      manifest,
    }));
  });
  return new Map(
    [...groupBy(entries, ({ key }) => key)].map(([key, group]) => [key, group.map(({ manifest }) => manifest)]),
  );
});

const decoded = memoize((manifest: Manifest) => ({ object: dryRun(manifest).after }));

function firstValid(manifests: readonly Manifest[]): Sighting | undefined {
  for (const manifest of manifests) {
    const { object } = decoded(manifest);
    if (object) return { object, origin: manifest.origin };
  }
  return undefined;
}
