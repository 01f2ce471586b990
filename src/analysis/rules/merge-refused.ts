import { named } from '../../kube/wording';
import { dryRun } from '../dry-run';
import { explanationOf, placeIn } from '../facts/refusals';
import { rule } from './rule';

export const mergeRefused = rule('merge-refused', 'upgrade', function* (trial) {
  for (const outcome of trial.refused) {
    const { refusal, written, origin, before, ref } = outcome;
    const [error] = refusal?.errors ?? [];
    if (!refusal || !error || !written || !origin || !before || refusal.errors.some(({ immutable }) => immutable))
      continue;
    if (dryRun({ body: written, origin }).refusal) continue;
    yield {
      at: placeIn(outcome, error.path),
      impact: 'fails',
      message: `The upgrade of ${named(ref)} is refused, although the file is valid by itself. Merged with what runs, ${explanationOf(refusal)}`,
    };
  }
});
