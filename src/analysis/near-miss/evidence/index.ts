// An object that the files lack is assumed to exist. Each file here knows one kind of evidence that it does not.
import type { Evidence, Sought } from './evidence';
import { inLaterSet } from './later';
import { ofOtherKind } from './other-kind';
import { misspeltBeforeRenaming, notRewritten, unusedAndAlike } from './other-name';
import { inOtherNamespace } from './other-namespace';
import { removed } from './removed';

export { didYouMean, type Evidence, renaming, type Sought } from './evidence';
export { providedLater } from './later';

/** The surest first. */
const NEAR_MISSES = [notRewritten, inOtherNamespace, misspeltBeforeRenaming, unusedAndAlike];

/** `misspelling` is the evidence of an object that has nearly that name. */
export function evidenceFor(sought: Sought, misspelling: Evidence | undefined): Evidence | undefined {
  const removal = removed(sought);
  if (removal?.hint) return removal;
  const miss = NEAR_MISSES.reduce(
    (found, seek) => found ?? seek(sought),
    inLaterSet(sought) ?? ofOtherKind(sought) ?? misspelling,
  );
  // What has gone is the cause, and a near miss says what to use instead.
  return removal ? { ...miss, ...removal } : miss;
}
