// What is to be said of the references among Flux's and Argo CD's objects, once the walk has met them all.
import type { FleetChanges } from '../../baseline/fleet-changes';
import type { ApplySet } from '../../discovery/apply-set';
import type { View } from '../../io/view';
import { type SetResult, withNotices } from '../../set-result';
import type { Link } from '../expansion';
import type { AbsenceContext } from './absence';
import type { ReferenceCatalog } from './catalog';
import { cyclesBySet } from './cycles';
import { missingAmong } from './missing';
import { forbiddenIn } from './projects';

export function withReferences(result: SetResult, around: AbsenceContext, view: View): SetResult {
  const { set, links } = result;
  const catalog = set.cluster && !set.removal ? around.fleet.catalogOf(set.cluster.id) : undefined;
  if (!catalog) return result;
  const found = [
    ...missingAmong(catalog.sentBy(set.id), catalog, around, view),
    ...(cyclesBySet(catalog).get(set.id) ?? []),
    ...forbiddenIn(result, catalog, around.fleet),
  ];
  return {
    ...withNotices(result, found, view),
    links: () => [...(links?.() ?? []), ...linksOf(set.id, catalog)],
  };
}

/** The sets in the same cluster that name an object which has left it since the baseline. */
export function setsLeftDangling({ cluster }: ApplySet, changes: FleetChanges | undefined): ApplySet[] {
  if (!cluster || !changes) return [];
  const [now, before] = [changes.now, changes.before].map(({ fleet }) => fleet.catalogOf(cluster.id));
  const dangling = now?.references.filter((each) => !now.resolve(each) && before?.resolve(each)) ?? [];
  return dangling.flatMap(({ holder }) => changes.now.fleet.setOf(holder.set.id) ?? []);
}

/** Those that start or end at an object of the set. */
function linksOf(setId: string, catalog: ReferenceCatalog): Link[] {
  return catalog.references.flatMap((reference) => {
    const { holder, path } = reference;
    const referent = catalog.resolve(reference);
    const isOfSet = holder.set.id === setId || referent?.object.set.id === setId;
    return referent && isOfSet ? { from: holder.locate(path), to: referent.locate() } : [];
  });
}
