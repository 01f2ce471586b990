// This very change renames or removes the object.
import { code, groupBy, memoize, named } from '../../../base';
import { isCustom, type ObjectRef, refOf, textsIn } from '../../../kube';
import type { RemovedObject } from '../../input';
import { mayShareNamespace, providedAmong } from '../../relations/provided';
import { ownRemovalsIn, removalOf } from '../../relations/removals';
import type { Trial } from '../../trial';
import { type Affix, affixed, affixesOf, unaffixed, unhashed } from '../likeness';
import { type Evidence, renaming, type Sought } from './evidence';

export function removed(sought: Sought): Evidence | undefined {
  const { trial, references } = sought;
  const [{ ref }] = references;
  const { removal, affix } = underItsGivenName(sought) ?? { removal: removalOf(trial, ref) };
  if (!removal) return undefined;
  const { successor, isDeleted } = removal;
  const told = { cause: causeOfRemoval(ref, removal), isLatent: !isDeleted };
  if (!successor) return told;
  const other = { at: successor.at, message: named(successor) };
  if (!mayShareNamespace(successor, ref))
    return { ...told, other, hint: `It moves to namespace ${code(successor.namespace ?? '')}.` };
  const written = affix ? unaffixed(successor.name, affix) : unhashed(successor.name);
  const isRewritten = !isCustom(sought.holder) && removal.from === undefined;
  return {
    ...{ ...told, other, isSlip: true, hint: `${code(written)} takes its place.` },
    proposals: written === successor.name || isRewritten ? renaming(sought, successor.name, written) : [],
  };
}

/** A clause. */
function causeOfRemoval(ref: ObjectRef, { from, maker, isDeleted }: RemovedObject): string {
  const files = from === undefined ? 'the files' : code(from);
  if (maker) {
    const where = from === undefined ? '' : ` in ${files}`;
    return `after this change, ${named(ref)} is no longer made for ${named(maker)}${where}`;
  }
  return isDeleted
    ? `${named(ref)} is deleted, as this change takes it out of ${files}`
    : `this change takes ${named(ref)} out of ${files}, so it only lingers where it was applied before`;
}

const byGivenName = memoize((trial: Trial) =>
  groupBy(
    ownRemovalsIn(trial).all.filter(({ key }) => key === undefined),
    ({ ref }) => `${ref.kind} ${unhashed(ref.name)}`,
  ),
);

/** Kustomize gave the field a prefix and a hash for as long as it held the object. Now it leaves the field as written. */
function underItsGivenName({
  trial,
  holder,
  references,
}: Sought): { removal: RemovedObject; affix?: Affix } | undefined {
  const [{ ref }] = references;
  if (byGivenName(trial).size === 0) return undefined;
  for (const affix of affixesOf(holder.metadata.name)) {
    const name = affixed(ref.name, affix);
    const old = byGivenName(trial)
      .get(`${ref.kind} ${name}`)
      ?.find((each) => each.ref.name !== ref.name && mayShareNamespace(each.ref, ref));
    const removal = old && removalOf(trial, old.ref);
    // A new hash alone is no removal.
    if (removal && unhashed(removal.successor?.name ?? '') !== name && wasWritten(trial, holder, removal.ref))
      return { removal, affix };
  }
  return undefined;
}

/** Whether the holder named that object at the baseline. */
function wasWritten({ input: { baseline } }: Trial, holder: Sought['holder'], { name }: ObjectRef): boolean {
  const versions = baseline.type === 'manifests' ? providedAmong(baseline.manifests).under(refOf(holder)) : [];
  return versions.some(({ body }) => textsIn(body).includes(name));
}
