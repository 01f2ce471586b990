import { refOf } from '../../kube/object';
import type { Refusal } from '../../kube/refusal';
import { named } from '../../kube/wording';
import { crowdedIn } from '../facts/crowding';
import { explanationOf, reportWarnings } from '../facts/refusals';
import type { Trial } from '../facts/trial';
import { nameKeyOf } from '../facts/written';
import { rule, type Report } from './rule';

/** The rule on names that lead nowhere tells these. */
const TOLD_ELSEWHERE: readonly Refusal['reason'][] = ['service-account-missing', 'class-missing'];
const ENFORCE_LABEL = 'pod-security.kubernetes.io/enforce';
const WARN_LABEL = 'pod-security.kubernetes.io/warn';

export const podsRefused = rule('pods-refused', 'both', function* (trial) {
  yield* refusedInRun(trial);
  yield* refusedLater(trial);
});

function* refusedInRun(trial: Trial): Iterable<Report> {
  const blocked = trial.blockedBy('create-refused');
  const withPods = new Set(blocked.length > 0 ? trial.store.list('Pod').map((pod) => trial.rootOf(pod)) : []);
  for (const { subject, root, wait } of blocked) {
    const { refusal, kind, path = [] } = wait;
    if (TOLD_ELSEWHERE.includes(refusal.reason) || crowdedIn(trial).has(root)) continue;
    const field = refusal.errors[0]?.path ?? refusal.path ?? [];
    const isCount = refusal.reason === 'quota' && field[0] === 'metadata' && kind === 'Pod';
    const party = refusal.party && trial.find(refusal.party);
    const parts = kind === 'PersistentVolumeClaim' ? 'claims' : `${kind.toLowerCase()}s`;
    yield {
      at: isCount ? trial.at(root, 'spec', 'replicas') : trial.at(subject, ...path, ...field),
      about: nameKeyOf(refOf(root)),
      impact: 'fails',
      assumes: party?.isElsewhere,
      message: `${named(root)} is accepted, but ${withPods.has(root) ? 'some of ' : ''}its ${parts} are refused: ${explanationOf(refusal)}`,
      related: party && [{ at: party.at, message: named(party.object) }],
      invalidValue: refusal.reason === 'invalid',
    };
  }
}

/** A CronJob or a workload at zero makes no pod in this run, but the API server warns of its template. */
function* refusedLater(trial: Trial): Iterable<Report> {
  for (const outcome of trial.step.outcomes) {
    const [report] = outcome.ref.kind === 'Namespace' ? [] : reportWarnings(outcome, 'pod-security');
    if (!report) continue;
    const labels = trial.find({ kind: 'Namespace', name: outcome.ref.namespace ?? '' })?.object.metadata.labels ?? {};
    const isEnforced = (labels[WARN_LABEL] ?? labels[ENFORCE_LABEL]) === labels[ENFORCE_LABEL];
    yield { ...report, about: nameKeyOf(outcome.ref), impact: isEnforced ? 'fails' : 'surprises' };
  }
}
