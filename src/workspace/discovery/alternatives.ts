import { memoize } from '../../base';
import { type Manifest, writtenNameOf } from '../../kube';
import type { Source } from '../../manifest';
import { manifestKey } from '../identity';

export type ManifestFile = readonly [file: string, source: Source];

/** With its `conflictKeysOf`. */
export type KeyedFile = readonly [file: string, keys: readonly string[]];

interface Alternative {
  readonly files: string[];
  /** The first file that no earlier alternative has, which names this one. */
  readonly firstNewFile: string;
}

/** Later alternatives leave out the files that earlier ones have, or the work would be quadratic. */
const FULL_ALTERNATIVES_MAX = 20;

/** Takes the files in order, skipping any that repeats an object of a file already taken. */
export function withoutConflicts(all: readonly ManifestFile[]): Set<string> {
  return firstWithEachKey(all.map(([file, source]) => [file, conflictKeysOf(source)]));
}

function firstWithEachKey(all: readonly KeyedFile[]): Set<string> {
  const taken = new Set<string>();
  const files = new Set<string>();
  for (const [file, keys] of all) {
    if (keys.some((key) => taken.has(key))) continue;
    for (const key of keys) taken.add(key);
    files.add(file);
  }
  return files;
}

/** Files that go to one cluster often each hold the Namespace or the ServiceAccount that they share. */
export function isOftenRepeated({ body }: Manifest): boolean {
  return body.kind === 'Namespace' || body.kind === 'ServiceAccount';
}

/** The keys of those of a file's objects that no other file of its set may hold. */
export const conflictKeysOf = memoize(({ manifests }: Source): string[] => {
  const named = manifests.filter(({ body }) => writtenNameOf(body) !== '');
  const unshared = named.filter((each) => !isOftenRepeated(each));
  return (unshared.length > 0 ? unshared : named).map((each) => manifestKey(each));
});

/** Splits a folder in which several files hold the same object into as few sets as cover every file. */
export function alternativesOf(all: readonly KeyedFile[]): Alternative[] {
  const alternatives: Alternative[] = [];
  let waiting = all;
  while (waiting[0] && alternatives.length < FULL_ALTERNATIVES_MAX) {
    const chosen = firstWithEachKey([...new Set([...waiting, ...all])]);
    const files = all.map(([file]) => file).filter((file) => chosen.has(file));
    alternatives.push({ files, firstNewFile: waiting[0][0] });
    waiting = waiting.filter(([file]) => !chosen.has(file));
  }
  return [...alternatives, ...partition(waiting)];
}

/** Puts each file in the alternative after the last one that holds any of its objects. */
function partition(all: readonly KeyedFile[]): Alternative[] {
  const alternatives: Alternative[] = [];
  const firstFree = new Map<string, number>();
  for (const [file, keys] of all) {
    const index = keys.reduce((first, key) => Math.max(first, firstFree.get(key) ?? 0), 0);
    for (const key of keys) firstFree.set(key, index + 1);
    (alternatives[index] ??= { files: [], firstNewFile: file }).files.push(file);
  }
  return alternatives;
}
