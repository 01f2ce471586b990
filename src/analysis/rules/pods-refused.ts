import { named } from '../../base';
import { objectKey, POD_SECURITY_LABEL, refOf, type Refusal } from '../../kube';
import { withFuturePods } from '../forecast/future-pods';
import { stalledByOldPodsIn } from '../forecast/stalls';
import { explanationOf, reportWarnings } from '../reports/refusals';
import type { Trial } from '../trial';
import { type Report, rule } from './rule';

/** `missing-object` and `admission-denied` report these. */
const REPORTED_BY_OTHER_RULES: readonly Refusal['reason'][] = ['service-account-missing', 'class-missing', 'policy'];
const WARN_LABEL = 'pod-security.kubernetes.io/warn';

export const podsRefused = rule('pods-refused', 'both', function* (trial, { install = trial }) {
  yield* refusedIn(trial, false);
  const future = trial === install ? withFuturePods(trial) : undefined;
  if (future) yield* refusedIn(future, true);
  yield* warnedOf(trial);
});

function* refusedIn(trial: Trial, isFuture: boolean): Iterable<Report> {
  const blocked = trial.blockedBy('create-refused');
  const withPods = new Set(blocked.length > 0 ? trial.store.list('Pod').map((pod) => trial.rootOf(pod)) : []);
  for (const { subject, root, wait } of blocked) {
    const { refusal, kind, path = [] } = wait;
    if (REPORTED_BY_OTHER_RULES.includes(refusal.reason) || (!isFuture && stalledByOldPodsIn(trial).has(root)))
      continue;
    const field = refusal.errors[0]?.path ?? refusal.path ?? [];
    const isCount = refusal.reason === 'quota' && field[0] === 'metadata' && kind === 'Pod';
    const party = refusal.party && trial.find(refusal.party);
    const parts = kind === 'PersistentVolumeClaim' ? 'claims' : `${kind.toLowerCase()}s`;
    const which = `${withPods.has(root) ? 'some of ' : ''}its ${parts}`;
    const startsAtFirst = isFuture && root.kind !== 'CronJob';
    const consequence = startsAtFirst
      ? `${named(root)} starts only because it is sent before its limits, and ${which} cannot be replaced`
      : `${named(root)} is accepted, but ${which} are refused`;
    yield {
      at: isCount ? trial.at(root, 'spec', 'replicas') : trial.at(subject, ...path, ...field),
      about: objectKey(refOf(root)),
      effect: 'fails',
      assumes: startsAtFirst || party?.isElsewhere,
      message: `${consequence}: ${explanationOf(refusal)}`,
      related: party && [{ at: party.at, message: named(party.object) }],
      invalidValue: refusal.reason === 'invalid',
    };
  }
}

/** A CronJob or a workload with no replicas makes no pod in this run, but the API server warns of its template. */
function* warnedOf(trial: Trial): Iterable<Report> {
  for (const outcome of trial.refusedOrWarned) {
    const [report] = outcome.ref.kind === 'Namespace' ? [] : reportWarnings(outcome, 'pod-security');
    if (!report) continue;
    const labels = trial.find({ kind: 'Namespace', name: outcome.ref.namespace ?? '' })?.object.metadata.labels ?? {};
    const isEnforced = (labels[WARN_LABEL] ?? labels[POD_SECURITY_LABEL]) === labels[POD_SECURITY_LABEL];
    const message = isEnforced ? `Its pods will be refused. ${report.message}` : report.message;
    yield { ...report, about: objectKey(outcome.ref), effect: isEnforced ? 'fails' : 'surprises', message };
  }
}
