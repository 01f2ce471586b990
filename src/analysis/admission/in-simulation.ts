import { memoize } from '../../base';
import { BINDING, POLICY } from '../../cluster';
import { isSameObject, type Violation } from '../../kube';
import { futureOf } from '../forecast/future-pods';
import type { Report } from '../rules/rule';
import type { Simulation } from '../simulate';
import type { Trial } from '../trial';
import { reportOffences } from './reports';
import { offencesOfUnchanged } from './unchanged';
import { offencesOfUpgradeHooks } from './upgrade-hooks';
import { type Offence, offencesIn } from './violations';

/** With those of the pods that come only later, such as a CronJob's. */
const offencesInTrial: (trial: Trial) => readonly Offence[] = memoize((trial) => {
  if (!trial.cluster.hasPolicies) return [];
  const future = futureOf(trial);
  const offences = offencesIn(trial.run.steps.concat(future?.step ?? []), (future?.trial ?? trial).cluster);
  const isOnSnapshot = trial.input.baseline.type === 'snapshot';
  return [
    ...offences.map((each) => withCause(each, offences, trial)),
    ...offencesOfUpgradeHooks(trial),
    ...(isOnSnapshot ? offencesOfUnchanged(trial) : []),
  ];
});

/** If the same change relaxes or removes the policy, says that its old version is the one that refuses. */
function withCause(offence: Offence, all: readonly Offence[], { step }: Trial): Offence {
  const { violation, root } = offence;
  const { policy, binding, text, doubt } = violation;
  const isChanged = step.outcomes.some(
    ({ ref: { kind, name }, result, before, after }) =>
      name === (kind === POLICY ? policy : kind === BINDING && binding) &&
      (result === 'pruned' || before?.metadata.generation !== after?.metadata.generation),
  );
  const isNewDeniedToo = (): boolean =>
    all.some((other) => other.violation.doubt && other.violation.policy === policy && isSameObject(other.root, root));
  if (doubt || !isChanged || isNewDeniedToo()) return offence;
  const cause = 'The old version of the policy is still in force when this is sent: apply the policy first.';
  return { ...offence, violation: { ...violation, text: `${text} ${cause}` } };
}

export function offencesOf({ install, upgrade }: Simulation): Offence[] {
  return [install, upgrade].flatMap((trial) => (trial ? offencesInTrial(trial) : []));
}

/** A violation that is doubtful on a first install gives way to the upgrade's sure one. */
export function reportsOf(action: Violation['action'], trial: Trial, { upgrade }: Simulation): Report[] {
  const reports = reportOffences(offencesInTrial(trial), action);
  if (!upgrade || trial === upgrade) return reports;
  const refused = reportOffences(offencesInTrial(upgrade), action).filter(({ assumes }) => !assumes);
  return reports.filter(({ assumes, about }) => !assumes || !refused.some((other) => other.about === about));
}
