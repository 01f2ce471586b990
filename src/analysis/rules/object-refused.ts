import { named, own } from '../../base';
import { isKind, type Refusal, type RefusalReason, ROLLOUT_HASH_LABEL, textAt } from '../../kube';
import type { Outcome } from '../../kubectl';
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
    // `kubectl apply` is only our default. A file with `generateName` is usually meant for `kubectl create`.
    const isForCreate = !outcome.ref.name && !!textAt(outcome.written, 'metadata', 'generateName');
    const isByDefault = !trial.input.declared?.delivery && (isForCreate || refusal.reason === 'faulty-list');
    yield {
      at: placeIn(outcome, refusal.path),
      about: sharedCauseOf(refusal),
      effect: 'fails',
      assumes: isByDefault || found?.isElsewhere,
      message: `Refused: ${isOverRevision(outcome) ? TIED_SELECTOR : explanationOf(refusal)}`,
      related: found && [{ at: found.at, message: named(found.object) }],
      remedy: refusal.remedy,
      invalidValue: refusal.reason === 'malformed',
    };
  }
});

const TIED_SELECTOR =
  'Argo Rollouts adds a hash to this selector, and a server-side apply takes a selector as one value, so the two conflict. Use `--force-conflicts`, or `--server-side=false`.';

function isOverRevision({ refusal, before }: Outcome): boolean {
  const isOverSelector = refusal?.reason === 'conflict' && refusal.path?.[1] === 'selector';
  return isOverSelector && isKind(before, 'Service') && own(before.spec.selector, ROLLOUT_HASH_LABEL) !== undefined;
}

/** One change mends all the objects that are refused for it. */
function sharedCauseOf({ reason, party }: Refusal): string | undefined {
  if (reason === 'no-namespace' || reason === 'encrypted') return reason;
  return reason === 'namespace-missing' ? party?.name : undefined;
}
