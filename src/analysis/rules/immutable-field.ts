import { count, list, named } from '../../kube/wording';
import { outagesOf } from '../facts/outages';
import { explanationOf, placeIn } from '../facts/refusals';
import type { Trial } from '../facts/trial';
import { rule } from './rule';

export const immutableField = rule('immutable-field', 'upgrade', function* (trial) {
  const applied = trial.step.outcomes.filter(({ result }) => result === 'created' || result === 'configured');
  for (const outcome of trial.refused) {
    const [error, ...others] = outcome.refusal?.errors.filter(({ immutable }) => immutable) ?? [];
    if (!error) continue;
    const reason = explanationOf({ message: '', errors: [error] });
    const rest =
      applied.length > 0
        ? ` The rest goes through (${count(applied.length, 'object')} changed)${lostTraffic(trial)}.`
        : '';
    yield {
      at: placeIn(outcome, error.path),
      impact: 'fails',
      message: `The upgrade of ${named(outcome.ref)} is refused: ${reason}${rest}`,
      related: [
        ...others.map(({ path, explanation }) => ({ at: placeIn(outcome, path), message: explanation })),
        ...applied.map((other) => ({
          at: placeIn(other),
          message: `${named(other.ref)} is ${other.result} all the same`,
        })),
      ],
      invalidValue: true,
    };
  }
});

function lostTraffic(trial: Trial): string {
  const services = outagesOf(trial)
    .filter(({ endMs }) => endMs === undefined)
    .map(({ service }) => named(service));
  return services.length > 0 ? `, which leaves ${list(services, 'and', 3)} with no backend` : '';
}
