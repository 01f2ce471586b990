// What a build had to leave out is unknown: neither absent nor deleted.
import type { Finding } from '../../analysis';
import { deepEqual } from '../../base';
import type { Manifest } from '../../kube';
import type { Content, Unbuilt } from '../content';
import type { Location } from '../findings/diagnostic';
import { manifestKey } from '../identity';
import type { NotSimulated } from '../not-simulated';

/** A remote base often brings the definitions, the Namespace and the `vars` of the local objects. */
const MET_BY_A_BASE = ['unknown-kind', 'namespace-misspelt', 'variable-not-expanded'];

/** `isAbsence` tells that the finding says that something is not there. */
export function restsOnUnbuilt(
  { rule, at, isUnmistakable, remedy }: Finding,
  content: Content,
  isAbsence: boolean,
): boolean {
  const isMisspelt = isUnmistakable === true || (rule === 'unknown-kind' && remedy !== undefined);
  if ((isAbsence || MET_BY_A_BASE.includes(rule)) && !isMisspelt) return true;
  const holder = content.manifests?.find(
    ({ origin }) => origin.source === at.source && origin.document === at.document,
  );
  return !!holder && !!content.unbuilt?.wouldReplace(holder.body, at.path);
}

/** The baseline's manifests. A part that it had at hand, or did not have, may now send any of those that have left. */
export function withoutUnbuilt(before: Content, now: Content): readonly Manifest[] | undefined {
  const names = new Set(partsOf(before).map(({ omission }) => omission.name));
  if (partsOf(now).every(({ omission }) => names.has(omission.name))) return before.manifests;
  const sent = new Set(now.manifests?.map((each) => manifestKey(each)));
  return before.manifests?.filter((each) => sent.has(manifestKey(each)));
}

/** `omissions` with those marked that differ from the baseline. What only the baseline lacks is added, at `anchor`. */
export function withChangedParts(
  omissions: readonly NotSimulated[],
  before: Content | undefined,
  now: Content,
  anchor: Location,
): NotSimulated[] {
  const lackedBy = (others: Unbuilt['parts'], parts: Unbuilt['parts']): NotSimulated[] =>
    parts
      .filter(({ settings }) => !others.some((each) => deepEqual(each.settings, settings)))
      .map((each) => each.omission);
  const changed = lackedBy(partsOf(before), partsOf(now));
  const gone = changed.length > 0 ? [] : lackedBy(partsOf(now), partsOf(before));
  return [
    ...omissions.map((each) => (changed.includes(each) ? { ...each, isChange: true } : each)),
    ...gone.map((each) => ({
      ...each,
      ...anchor,
      reason: `The baseline has it, so what the change does to its objects is unknown. ${each.reason}`,
      isChange: true,
    })),
  ];
}

function partsOf(content: Content | undefined): Unbuilt['parts'] {
  return content?.unbuilt?.parts ?? [];
}
