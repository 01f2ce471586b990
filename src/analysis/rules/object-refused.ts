import { named } from '../../base';
import { type Refusal, type RefusalReason, textAt } from '../../kube';
import { unsentDefinitionsIn } from '../reports/definitions';
import { explanationOf, placeIn } from '../reports/refusals';
import { awaitedBy } from '../simulate';
import { rule } from './rule';

const REPORTED_BY_OTHER_RULES: readonly RefusalReason[] = ['unknown-kind', 'removed-api', 'not-owned', 'policy'];

export const objectRefused = rule('object-refused', 'both', function* (trial) {
  for (const outcome of trial.refused) {
    const { refusal } = outcome;
    if (!refusal || (refusal.schemaErrors ?? refusal.errors).length > 0 || awaitedBy(outcome, trial.step)) continue;
    if (REPORTED_BY_OTHER_RULES.includes(refusal.reason) || unsentDefinitionsIn(trial).has(outcome)) continue;
    const { party } = refusal;
    const found = party && trial.find(party);
    // Such a file is usually meant for `kubectl create`, and `apply` is only our default.
    const isForCreate =
      !outcome.ref.name && !trial.input.declared?.delivery && !!textAt(outcome.written, 'metadata', 'generateName');
    yield {
      at: placeIn(outcome, refusal.path),
      about: sharedCauseOf(refusal),
      effect: 'fails',
      assumes: isForCreate || found?.isElsewhere,
      message: `Refused: ${explanationOf(refusal)}`,
      related: found && [{ at: found.at, message: named(found.object) }],
      remedy: refusal.remedy,
      invalidValue: refusal.reason === 'malformed',
    };
  }
});

/** One change mends all the objects that are refused for it. */
function sharedCauseOf({ reason, party }: Refusal): string | undefined {
  if (reason === 'no-namespace' || reason === 'encrypted') return reason;
  return reason === 'namespace-missing' ? party?.name : undefined;
}
