// The object comes with a set that is applied after this one. Within one set, `stage-never-healthy` tells of that.
import { named } from '../../../base';
import type { ObjectRef } from '../../../kube';
import { type Provided, providedAmong } from '../../relations/provided';
import type { Trial } from '../../trial';
import { type Evidence, partyOf, type Sought } from './evidence';

export function providedLater({ input }: Trial, ref: ObjectRef): Provided | undefined {
  return input.later && ref.kind !== 'Service' ? providedAmong(input.later).under(ref)[0] : undefined;
}

export function inLaterSet({ trial, references: [{ ref }] }: Sought): Evidence | undefined {
  const late = providedLater(trial, ref);
  const cause = `${named(ref)} comes only with a set that is applied after this one`;
  return late && { cause, isLatent: true, other: partyOf(late) };
}
