import { memoize } from '../../kube/collections';
import { writtenNameOf } from '../../kube/written';
import type { Source } from '../../manifest';
import { identityOf } from '../identity';

export type Candidate = readonly [file: string, source: Source];

/** Each further way leaves out the files that have had their turn, or the work would grow with the square. */
const FULL_WAYS_MAX = 20;

/** Each file in turn, unless one that was taken holds one of its objects. */
export function compatible(candidates: readonly Candidate[]): Set<string> {
  const taken = new Set<string>();
  const files = new Set<string>();
  for (const [file, source] of candidates) {
    const identities = rivalries(source);
    if (identities.some((identity) => taken.has(identity))) continue;
    for (const identity of identities) taken.add(identity);
    files.add(file);
  }
  return files;
}

/** Files often repeat the Namespace or ServiceAccount that they share, which makes them no alternatives. */
const rivalries = memoize(({ manifests }: Source): string[] => {
  const named = manifests.filter(({ body }) => writtenNameOf(body) !== '');
  const telling = named.filter(({ body }) => body.kind !== 'Namespace' && body.kind !== 'ServiceAccount');
  return (telling.length > 0 ? telling : named).map((each) => identityOf(each));
});

/**
 * The ways to apply a folder in which several files hold the same object: as few as give each file a turn.
 * `distinctive` is the first file that no earlier way has.
 */
export function alternativesOf(candidates: readonly Candidate[]): { files: string[]; distinctive: string }[] {
  const ways: { files: string[]; distinctive: string }[] = [];
  for (let waiting = candidates; waiting[0];) {
    const isFull = ways.length < FULL_WAYS_MAX;
    const chosen = compatible(isFull ? [...new Set([...waiting, ...candidates])] : waiting);
    ways.push({
      files: isFull ? candidates.map(([file]) => file).filter((file) => chosen.has(file)) : [...chosen],
      distinctive: waiting[0][0],
    });
    waiting = waiting.filter(([file]) => !chosen.has(file));
  }
  return ways;
}
