// An object that the files lack is assumed to exist. Each file here knows one kind of evidence that it does not.
import type { Evidence, Sought } from './evidence';
import { inLaterSet } from './later';
import { neverWritten, noneOfTheShared } from './never-written';
import { ofOtherKind } from './other-kind';
import { misspeltBeforeRenaming, notRewritten, unusedAndAlike, unusedAndAlone, withTheKeys } from './other-name';
import { inOtherNamespace } from './other-namespace';
import { removed } from './removed';
import { unrouted } from './unrouted';

export { didYouMean, type Evidence, renaming, type Sought } from './evidence';
export { providedLater } from './later';

/** The surest first. */
const NEAR_MISSES = [
  notRewritten,
  inOtherNamespace,
  misspeltBeforeRenaming,
  unusedAndAlike,
  withTheKeys,
  unusedAndAlone,
  unrouted,
  noneOfTheShared,
  neverWritten,
];

/** `misspelling` is the evidence of an object that has nearly that name. */
export function evidenceFor(sought: Sought, misspelling: Evidence | undefined): Evidence | undefined {
  const removal = removed(sought);
  if (removal?.hint) return removal;
  // Until a deployer is followed, it is open where an object goes, and what comes with it.
  if (sought.references[0].isGuessed && !sought.trial.input.delivery.deployer) return removal ?? misspelling;
  const miss = NEAR_MISSES.reduce(
    (found, seek) => found ?? seek(sought),
    inLaterSet(sought) ?? ofOtherKind(sought) ?? misspelling,
  );
  // What has gone is the cause, and a near miss says what to use instead.
  return removal ? { ...miss, ...removal } : miss;
}
