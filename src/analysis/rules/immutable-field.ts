import { count, named } from '../../base';
import { within } from '../../kube';
import type { Fate } from '../../timeline';
import { type Impact, impactOf } from '../impact/impact';
import { lowerFirst, names } from '../reports/phrases';
import { placeIn, ruleBehind } from '../reports/refusals';
import { RELATED_MAX, rule } from './rule';

/** kubectl's word for each fate that leaves a new or a different object. */
const RESULTS: Partial<Record<Fate, string>> = { created: 'created', changed: 'configured', replaced: 'replaced' };

export const immutableField = rule('immutable-field', 'upgrade', function* (trial, { shown }) {
  if (trial.refused.length === 0) return;
  const impact = impactOf(trial.neverApplied.size > 0 ? shown : trial.run);
  const applied = Object.values(impact.objects).flatMap(({ ref, origin, fates }) => {
    const result = fates.map((fate) => RESULTS[fate]).find(Boolean);
    return result ? { ref, origin, result } : [];
  });
  const aftermath = aftermathOf(impact, applied.length);
  const bystanders = applied.slice(0, RELATED_MAX).map(({ ref, origin, result }) => ({
    at: origin && within(origin, 'metadata', 'name'),
    message: `${named(ref)} is ${result} all the same`,
  }));
  for (const outcome of trial.refused) {
    const [error, ...others] = outcome.refusal?.errors.filter(({ immutable }) => immutable) ?? [];
    if (!error) continue;
    yield {
      at: placeIn(outcome, error.path),
      effect: 'fails',
      message: `The upgrade of ${named(outcome.ref)} is refused: ${lowerFirst(error.explanation)}${aftermath}`,
      related: [
        ...(ruleBehind(outcome, error).related ?? []),
        ...others.map(({ path, explanation }) => ({ at: placeIn(outcome, path), message: explanation })),
        ...bystanders,
      ],
      invalidValue: true,
    };
  }
});

function aftermathOf(impact: Impact, applied: number): string {
  if (applied === 0) return '';
  const down = impact.outages.flatMap(({ service, durationMs }) => (durationMs === undefined ? [service] : []));
  const harm = down.length > 0 ? `, which leaves ${names(down)} with no backend` : '';
  return ` The apply still changes ${count(applied, 'other object')}${harm}.`;
}
