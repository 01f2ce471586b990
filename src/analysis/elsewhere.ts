import type { Elsewhere, Sighting } from '../cluster/knowledge';
import { ensure, memoize } from '../kube/collections';
import type { Manifest } from '../kube/manifest';
import type { ObjectRef } from '../kube/object';
import { kindServedBy, writtenRefOf } from '../kube/written';
import { dryRun } from './dry-run';

/** Most sets lack only a few things, and so are not worth an index of the whole workspace. */
const SCANS_MAX = 20;

/** Seeks objects in manifests that are not applied. They are decoded one by one, as they are found. */
export function elsewhereIn(manifestsOf: () => readonly Manifest[]): Elsewhere {
  let scans = 0;
  const under = (key: string): readonly Manifest[] =>
    ++scans <= SCANS_MAX
      ? manifestsOf().filter((manifest) => keysOf(manifest).includes(key))
      : (indexOf(manifestsOf()).get(key) ?? []);
  return {
    find({ kind, namespace, name }: ObjectRef) {
      // One that names no namespace goes wherever it is applied.
      const isThere = ({ body }: Manifest): boolean =>
        !namespace || writtenRefOf(body, namespace).namespace === namespace;
      return firstValid(under(`${kind} ${name}`).filter(isThere));
    },
    definitionOf: (kind) => firstValid(under(kind)),
  };
}

/** Its kind and name, and for a definition also the kind that it serves. */
const keysOf = memoize(({ body }: Manifest): string[] => {
  const { kind, name } = writtenRefOf(body);
  return kind === 'CustomResourceDefinition' ? [`${kind} ${name}`, kindServedBy(body)] : [`${kind} ${name}`];
});

const indexOf = memoize((manifests: readonly Manifest[]) => {
  const index = new Map<string, Manifest[]>();
  for (const manifest of manifests) for (const key of keysOf(manifest)) ensure(index, key, () => []).push(manifest);
  return index;
});

const decoded = memoize((manifest: Manifest) => ({ object: dryRun(manifest).after }));

function firstValid(manifests: readonly Manifest[]): Sighting | undefined {
  for (const manifest of manifests) {
    const { object } = decoded(manifest);
    if (object) return { object, origin: manifest.origin };
  }
  return undefined;
}
