import type { RefusalReason } from '../../kube/refusal';
import { named } from '../../kube/wording';
import { explanationOf, placeIn } from '../facts/refusals';
import { awaitedBy } from '../simulate';
import { rule } from './rule';

/** These have rules of their own. */
const TOLD_ELSEWHERE: readonly RefusalReason[] = ['unknown-kind', 'removed-api'];

export const objectRefused = rule('object-refused', 'both', function* (trial) {
  const parties = new Set<string>();
  for (const outcome of trial.refused) {
    const { refusal } = outcome;
    if (!refusal || refusal.errors.length > 0 || awaitedBy(outcome, trial.step)) continue;
    if (TOLD_ELSEWHERE.includes(refusal.reason)) continue;
    const { party } = refusal;
    if (party && refusal.reason === 'namespace-missing' && parties.size === parties.add(party.name).size) continue;
    const found = party && trial.find(party);
    yield {
      at: placeIn(outcome, refusal.path),
      impact: 'fails',
      assumes: found?.isElsewhere,
      message: `Refused: ${explanationOf(refusal)}`,
      related: found && [{ at: found.at, message: named(found.object) }],
      remedy: refusal.remedy,
      invalidValue: refusal.reason === 'malformed',
    };
  }
});
