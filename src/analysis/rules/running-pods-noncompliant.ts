import { reportWarnings } from '../facts/refusals';
import { rule } from './rule';

export const runningPodsNoncompliant = rule('running-pods-noncompliant', 'upgrade', ({ step }) =>
  step.outcomes.flatMap((outcome) => (outcome.ref.kind === 'Namespace' ? reportWarnings(outcome, 'pod-security') : [])),
);
