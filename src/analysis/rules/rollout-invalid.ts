import { deepEqual, named } from '../../base';
import { type SpecFault, specFaultsOf } from '../../cluster';
import { ARGO_ROLLOUT, isKind, type KubeObject, within } from '../../kube';
import type { Outcome } from '../../kubectl';
import { changeTo } from '../fixes/proposals';
import { shapeErrorsOf } from '../near-miss/fields';
import { lowerFirst } from '../reports/phrases';
import { placeIn, withoutRepeats } from '../reports/refusals';
import type { Trial } from '../trial';
import type { Report, Rule } from './rule';

const REJECTED = 'Argo Rollouts rejects it as `InvalidSpec`, and rolls nothing out';
const UNREADABLE = 'Argo Rollouts cannot read it, and rolls nothing out';

/** What the API server accepts and the controller does not. `missing-object` reports what a Rollout names in vain. */
export const rolloutInvalid: Rule = {
  name: 'rollout-invalid',
  on: 'both',
  checkAlone,
  *check(trial) {
    for (const rollout of trial.all(ARGO_ROLLOUT)) {
      const outcome = trial.outcomeOf(rollout);
      if (outcome) yield* checkAlone(outcome);
    }
    for (const { subject, wait } of trial.blockedBy('invalid-spec'))
      if (specFaultsOf(subject).length === 0) yield* wait.faults.map((fault) => reportMismatch(trial, subject, fault));
  },
};

function checkAlone(outcome: Outcome): Report[] {
  if (!isKind(outcome.after, ARGO_ROLLOUT)) return [];
  // A field that is misspelt is the root cause of what its map then lacks, and `unknown-field` reports it.
  const misspelt = shapeErrorsOf(outcome.written ?? {}).filter(({ type }) => type === 'unknown field');
  const faults = specFaultsOf(outcome.after).filter(
    ({ type, path }) =>
      type !== 'Required value' ||
      !misspelt.some((each) => [path, path.slice(0, -1)].some((map) => deepEqual(each.path.slice(0, -1), map))),
  );
  return withoutRepeats(outcome, faults).map(({ type, path, inKey, explanation, remedy }) => ({
    at: placeIn(outcome, path, inKey),
    effect: 'fails',
    message: `${type === 'wrong type' ? UNREADABLE : REJECTED}: ${lowerFirst(explanation)}`,
    remedy,
    invalidValue: true,
  }));
}

/** The other object's field is marked where the same set writes it, since that is the one that is usually wrong. */
function reportMismatch(trial: Trial, rollout: KubeObject, { text, path, party }: SpecFault): Report {
  const found = party && trial.find(party.ref);
  const theirs = party?.path && found?.at && within(found.at, ...party.path);
  const ours = trial.at(rollout, ...path);
  const isTheirs = !!theirs && !!trial.outcomeOf(found.object);
  return {
    at: isTheirs ? theirs : ours,
    effect: 'fails',
    assumes: found?.isElsewhere,
    message: `Argo Rollouts rejects ${named(rollout)} as \`InvalidSpec\`, and rolls nothing out: ${lowerFirst(text)}`,
    related: isTheirs
      ? [{ at: ours, message: named(rollout) }]
      : found && [{ at: theirs ?? found.at, message: named(found.object) }],
    proposals: isTheirs ? changeTo(party.meant, theirs) : undefined,
    invalidValue: true,
  };
}
