import { lowerFirst } from '../facts/refusals';
import { rule } from './rule';

export const podNeverReady = rule('pod-never-ready', 'install', function* (trial) {
  const killed = new Set(trial.incidents('killed-by-probe').map(({ subject }) => trial.rootOf(subject)));
  for (const { subject, root, wait } of trial.blockedBy('image', 'runs-as-root', 'crash-loop', 'unready')) {
    // Probes have rules of their own.
    if (killed.has(root) || wait.path?.at(-1) === 'port') continue;
    yield {
      at: trial.at(subject, ...(wait.path ?? [])),
      impact: 'fails',
      message: `Never becomes ready: ${lowerFirst(wait.text)}`,
      invalidValue: true,
    };
  }
});
