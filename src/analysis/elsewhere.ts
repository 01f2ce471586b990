import { asSet, deepEqual, ensure, memoize } from '../base';
import type { Elsewhere, Sighting } from '../cluster';
import {
  kindServedBy,
  type KubeObject,
  type Manifest,
  objectKey,
  POD_SECURITY_LABEL,
  type Release,
  textAt,
  writtenRefOf,
} from '../kube';
import { dryRun } from './dry-run';
import type { SimulationInput } from './input';

/** Whether one of the workspace's manifests is written outside the input's set. */
export function isOutside({ files }: SimulationInput, { origin }: Manifest): boolean {
  return !files || !asSet(files).has(origin.source);
}

/** What a run sought in the rest of the workspace, and what it found. */
export type Searches = Map<string, Sighting | undefined>;

const ANY_NAMESPACE = '*';

/** Seeks objects in manifests that are not applied, and notes each search in `searches`. */
export function elsewhereIn(input: SimulationInput, searches?: Searches): Elsewhere {
  const first = (key: string): Sighting | undefined => {
    const sighting = seek(input, key);
    searches?.set(key, sighting);
    return sighting;
  };
  return {
    // A manifest that names no namespace may be applied to any.
    find: (ref) =>
      ref.namespace
        ? (first(objectKey(ref)) ?? first(objectKey({ ...ref, namespace: '' })))
        : first(objectKey({ ...ref, namespace: ANY_NAMESPACE })),
    definitionOf: first,
  };
}

export function findsTheSame(input: SimulationInput, searches: Searches): boolean {
  return [...searches].every(([key, sighting]) => deepEqual(seek(input, key), sighting));
}

/** Manifests are decoded one by one, as they are found. */
function seek(input: SimulationInput, key: string): Sighting | undefined {
  const versions = indexOf(input.elsewhere()).get(key) ?? [];
  for (const manifest of key.startsWith('Namespace ') ? laxestFirst(versions) : versions) {
    const object = isOutside(input, manifest) ? decoderFor(input.release)(manifest).object : undefined;
    if (object) return { object, origin: manifest.origin };
  }
  return undefined;
}

const POD_SECURITY_LEVELS = ['baseline', 'restricted'];

/** Of several versions of a Namespace, nothing says which one runs. */
const laxestFirst = memoize((namespaces: readonly Manifest[]) => {
  const strictnessOf = ({ body }: Manifest): number =>
    POD_SECURITY_LEVELS.indexOf(textAt(body, 'metadata', 'labels', POD_SECURITY_LABEL));
  return [...namespaces].sort((a, b) => strictnessOf(a) - strictnessOf(b));
});

/** The keys under which a manifest is found. A CustomResourceDefinition is also found by the kind that it serves. */
const keysOf = memoize(({ body }: Manifest): string[] => {
  const ref = writtenRefOf(body);
  const keys = [objectKey(ref), objectKey({ ...ref, namespace: ANY_NAMESPACE })];
  return ref.kind === 'CustomResourceDefinition' ? [...keys, kindServedBy(body)] : keys;
});

const indexOf = memoize((manifests: readonly Manifest[]) => {
  const index = new Map<string, Manifest[]>();
  for (const manifest of manifests) for (const key of keysOf(manifest)) ensure(index, key, () => []).push(manifest);
  return index;
});

export const decoderFor: (release: Release) => (manifest: Manifest) => { object?: KubeObject } = memoize((release) =>
  memoize((manifest: Manifest) => ({ object: dryRun(manifest, release).after })),
);
