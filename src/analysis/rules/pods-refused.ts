import { named } from '../../kube/wording';
import { explanationOf, reportWarnings } from '../facts/refusals';
import { rule } from './rule';

export const podsRefused = rule('pods-refused', 'install', function* (trial) {
  const blocked = trial.blockedBy('create-refused');
  for (const { subject, root, wait } of blocked) {
    const { refusal, path = [] } = wait;
    // The rule on names that lead nowhere tells these.
    if (refusal.reason === 'service-account-missing' || refusal.reason === 'class-missing') continue;
    const field = refusal.errors[0]?.path ?? refusal.path ?? [];
    const isCount = refusal.reason === 'quota' && field[0] === 'metadata';
    const party = refusal.party && trial.find(refusal.party);
    const hasSome = trial.store.list('Pod', root.metadata.namespace).some((pod) => trial.rootOf(pod) === root);
    yield {
      at: isCount && wait.kind === 'Pod' ? trial.at(root, 'spec', 'replicas') : trial.at(subject, ...path, ...field),
      impact: 'fails',
      assumes: party?.isElsewhere,
      message: `${named(root)} is accepted, but ${hasSome ? 'some of ' : ''}its ${wait.kind === 'PersistentVolumeClaim' ? 'claims' : `${wait.kind.toLowerCase()}s`} are refused: ${explanationOf(refusal)}`,
      related: party && [{ at: party.at, message: named(party.object) }],
      invalidValue: refusal.reason === 'invalid',
    };
  }
  // A CronJob or a workload at zero makes no pod in this run, but the API server warns of its template.
  const told = new Set(blocked.map(({ root }) => trial.outcomeOf(root)));
  for (const outcome of trial.step.outcomes) {
    const isEnforced = (): boolean =>
      trial.find({ kind: 'Namespace', name: outcome.ref.namespace ?? '' })?.object.metadata.labels?.[
        'pod-security.kubernetes.io/warn'
      ] === undefined;
    if (outcome.ref.kind === 'Namespace' || told.has(outcome)) continue;
    yield* reportWarnings(outcome, 'pod-security').map((report) =>
      isEnforced() ? report : { ...report, impact: 'surprises' as const },
    );
  }
});
