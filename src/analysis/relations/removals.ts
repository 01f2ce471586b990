// What a change takes away, and what it puts in its place.
import { groupBy, groupsOf, type JsonObject, memoize, withoutKeys } from '../../base';
import { applierOf, type Delivery } from '../../delivery';
import { asJson, labelsAt, type Manifest, objectKey, type ObjectRef } from '../../kube';
import type { RemovedObject } from '../input';
import { subjectOf } from '../near-miss/likeness';
import type { Trial } from '../trial';
import { listsKeys, makingsOf, mayBeMade } from './made';
import { placeOfName, type Provided, providedBy, providedIn, RefIndex } from './provided';

/** The objects and keys that one version of a set provides, and the next does not. */
export function removalsBetween(
  before: readonly Manifest[],
  now: readonly Manifest[],
  delivery: Delivery,
): RemovedObject[] {
  const applier = applierOf(delivery);
  const provided = (manifests: readonly Manifest[]): Provided[] =>
    manifests.flatMap(({ body, origin }) => providedBy(body, origin, delivery.namespace));
  const isPruned = (body: JsonObject): boolean =>
    delivery.prune && !applier.keeps(body) && !applier.isHook(body) && !applier.pruneObstacle?.(body, now);
  return before.length === 0 ? [] : difference(provided(before), provided(now), isPruned);
}

function difference(before: Provided[], now: Provided[], isPruned: (body: JsonObject) => boolean): RemovedObject[] {
  const [old, current] = [new RefIndex(before), new RefIndex(now)];
  const gone = before.filter(({ ref }) => !current.has(ref));
  const fresh = gone.length > 0 ? now.filter(({ ref }) => !old.has(ref)) : [];
  const successors = pair(gone, fresh);
  const objects = gone.map((each): RemovedObject => {
    const { ref, maker, body } = each;
    const successor = successors.get(each);
    return {
      ...{ ref, maker, isDeleted: !maker && isPruned(body) },
      successor: successor && { ...successor.ref, at: placeOfName(successor) },
    };
  });
  return objects.concat(before.flatMap((each) => (each.keys ? lostKeys(each, current.under(each.ref)) : [])));
}

function lostKeys({ ref, keys: before = [] }: Provided, versions: readonly Provided[]): RemovedObject[] {
  const [version] = versions;
  if (!version || versions.some(({ keys }) => !keys)) return [];
  const [had, has] = [new Set(before), new Set(versions.flatMap(({ keys = [] }) => keys))];
  const [lost, [gained, another]] = [before.filter((key) => !has.has(key)), [...has].filter((key) => !had.has(key))];
  const isRenamed = lost.length === 1 && gained !== undefined && another === undefined;
  const successor = isRenamed ? { ...ref, name: gained, at: placeOfName(version) } : undefined;
  return lost.map((key) => ({ ref, key, isDeleted: true, successor }));
}

/** What stays the same when an object is renamed within its namespace, the surest first. */
const CONSTANTS: readonly ((provided: Provided) => string)[] = [
  ({ maker, body }) => (maker ? objectKey(maker) : JSON.stringify(withoutKeys(body, 'metadata'))),
  ({ ref }) => subjectOf(ref),
  ({ keys, body }) => JSON.stringify([keys?.toSorted(), labelsAt(body, 'metadata', 'labels')]),
  ({ keys }) => String(keys?.toSorted()),
];

/** One that keeps its name has moved to another namespace. */
const LIKENESSES: readonly ((provided: Provided) => string)[] = [
  ({ ref }) => ref.name,
  ...CONSTANTS.map((constantOf) => (each: Provided) => `${each.ref.namespace ?? ''} ${constantOf(each)}`),
];

/** Gives each that is gone the one new object of its kind that takes its place, where no other might. */
function pair(gone: readonly Provided[], fresh: readonly Provided[]): Map<Provided, Provided> {
  const successors = new Map<Provided, Provided>();
  for (const likenessOf of fresh.length > 0 ? LIKENESSES : []) {
    const keyOf = (each: Provided): string => `${each.ref.kind} ${likenessOf(each)}`;
    const taken = new Set(successors.values());
    const free = groupBy(
      fresh.filter((each) => !taken.has(each)),
      keyOf,
    );
    const unpaired = gone.filter((each) => !successors.has(each));
    for (const [old, rival] of groupsOf(unpaired, keyOf)) {
      const [successor, another] = free.get(keyOf(old)) ?? [];
      if (successor && !another && !rival) successors.set(old, successor);
    }
  }
  return successors;
}

/** What the set itself no longer provides. A snapshot shows only what the apply prunes or overwrites. */
export const ownRemovalsIn: (trial: Trial) => RefIndex<RemovedObject> = memoize((trial) => {
  const { baseline, manifests, delivery } = trial.input;
  if (baseline.type !== 'snapshot')
    return new RefIndex(removalsBetween(baseline.type === 'empty' ? [] : baseline.manifests, manifests, delivery));
  const outcomes = trial.run.steps.flatMap((step) => step.outcomes);
  const before = outcomes.flatMap(({ before }) => (before ? providedBy(asJson(before), undefined) : []));
  const now = manifests.flatMap(({ body, origin }) => providedBy(body, origin, delivery.namespace));
  return new RefIndex(difference(before, now, () => true));
});

const toldIn = memoize(({ input }: Trial) => new RefIndex(input.removed ?? []));

/** How this change takes away an object, or one of its keys, that nothing else provides in its place. */
export function removalOf(trial: Trial, ref: ObjectRef, key?: string): RemovedObject | undefined {
  const among = (index: RefIndex<RemovedObject>): RemovedObject | undefined =>
    index.under(ref).find((each) => each.key === key);
  const [own, told] = [among(ownRemovalsIn(trial)), among(toldIn(trial))];
  if (!(own ?? told)) return undefined;
  // A maker whose keys cannot be told may write this one.
  if (key !== undefined) return makingsOf(trial, ref).every(listsKeys) ? (own ?? told) : undefined;
  if (providedIn(trial).has(ref) || trial.wasRefused(ref) || mayBeMade(trial, ref)) return undefined;
  // Unless the workspace says otherwise, any of its files may have taken the object over.
  const hasMoved = !told && (trial.find(ref)?.isElsewhere === true || makingsOf(trial, ref).length > 0);
  return hasMoved ? undefined : (own ?? told);
}
