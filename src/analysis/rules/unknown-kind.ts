import type { Outcome } from '../../kubectl';
import { unsentDefinitionsIn } from '../reports/definitions';
import { explanationOf, placeIn } from '../reports/refusals';
import { unservedVersionsIn } from '../reports/versions';
import { awaitedBy } from '../simulate';
import type { Report, Rule } from './rule';

function* checkAlone(outcome: Outcome): Iterable<Report> {
  const { refusal } = outcome;
  if (refusal?.reason !== 'unknown-kind') return;
  const at = placeIn(outcome, refusal.path ?? ['kind']);
  yield {
    at,
    effect: 'fails',
    message: `Refused: ${explanationOf(refusal)}`,
    remedy: refusal.remedy,
    invalidValue: true,
  };
}

export const unknownKind: Rule = {
  name: 'unknown-kind',
  on: 'install',
  checkAlone,
  *check(trial) {
    // If its definition was refused or never sent, that is the one root cause.
    for (const outcome of trial.refused)
      if (!awaitedBy(outcome, trial.step)?.refusal && !unsentDefinitionsIn(trial).has(outcome))
        yield* checkAlone(outcome);
    yield* unservedVersionsIn(trial);
  },
};
