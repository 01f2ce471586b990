import type { Elsewhere, Sighting } from '../cluster/knowledge';
import { ensure, memoize } from '../kube/collections';
import { deepEqual } from '../kube/json';
import type { Manifest } from '../kube/manifest';
import { kindServedBy, writtenRefOf } from '../kube/written';
import { dryRun } from './dry-run';
import type { Plan } from './plan';

/** Whether one of the workspace's manifests is written outside the plan's set. */
export function isOutside({ files }: Plan, { origin }: Manifest): boolean {
  return !files || !setOf(files).has(origin.source);
}

const setOf = memoize((files: readonly string[]) => new Set(files));

/** What a run sought in the rest of the workspace, and what it found. */
export type Searches = Map<string, Sighting | undefined>;

/** Seeks objects in manifests that are not applied, and notes each search in `searches`. */
export function elsewhereIn(plan: Plan, searches?: Searches): Elsewhere {
  const first = (key: string): Sighting | undefined => {
    const sighting = seek(plan, key);
    searches?.set(key, sighting);
    return sighting;
  };
  return {
    // One that names no namespace goes wherever it is applied.
    find: ({ kind, name, namespace }) =>
      namespace ? (first(`${kind} ${name} ${namespace}`) ?? first(`${kind} ${name} `)) : first(`${kind} ${name}`),
    definitionOf: first,
  };
}

export function findsTheSame(plan: Plan, searches: Searches): boolean {
  return [...searches].every(([key, sighting]) => deepEqual(seek(plan, key), sighting));
}

/** Manifests are decoded one by one, as they are found. */
function seek(plan: Plan, key: string): Sighting | undefined {
  for (const manifest of indexOf(plan.elsewhere()).get(key) ?? []) {
    const object = isOutside(plan, manifest) ? decoded(manifest).object : undefined;
    if (object) return { object, origin: manifest.origin };
  }
  return undefined;
}

/** Its kind and name, with and without its namespace, and for a definition also the kind that it serves. */
const keysOf = memoize(({ body }: Manifest): string[] => {
  const { kind, name, namespace } = writtenRefOf(body);
  const keys = [`${kind} ${name}`, `${kind} ${name} ${namespace}`];
  return kind === 'CustomResourceDefinition' ? [...keys, kindServedBy(body)] : keys;
});

const indexOf = memoize((manifests: readonly Manifest[]) => {
  const index = new Map<string, Manifest[]>();
  for (const manifest of manifests) for (const key of keysOf(manifest)) ensure(index, key, () => []).push(manifest);
  return index;
});

const decoded = memoize((manifest: Manifest) => ({ object: dryRun(manifest).after }));
