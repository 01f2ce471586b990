import { isKind } from '../../kube/object';
import type { KubeObject } from '../../kube/types';
import { named } from '../../kube/wording';
import { crowdedIn } from '../facts/crowding';
import { setting } from '../facts/proposals';
import { isOutdated, rolledIn, strategyIn, strategyPathOf } from '../facts/rollouts';
import { stallOf, type Stall } from '../facts/stalls';
import type { Trial } from '../facts/trial';
import { rule, type Report } from './rule';

/** A new pod that is broken in itself, or that would not fit anyway, has a rule of its own. */
export const rolloutStalls = rule('rollout-stalls', 'upgrade', function* (trial) {
  for (const [workload, stall] of crowdedIn(trial)) yield crowdedOut(trial, workload, stall);
  for (const set of rolledIn(trial).filter((workload) => isKind(workload, 'StatefulSet'))) {
    const stall = stallOf(trial.blockedIn(set));
    if (!stall || !isOutdated(trial, stall.subject)) continue;
    yield {
      at: trial.at(stall.subject, ...stall.path),
      impact: 'fails',
      message: `The rollout never starts: the StatefulSet waits for ${named(stall.subject)} to be ready before it replaces any pod, that one included. Delete the pod after the apply.`,
    };
  }
});

function crowdedOut(trial: Trial, workload: KubeObject, { subject, path, text, lacks }: Stall): Report {
  const strategy = strategyPathOf(workload);
  const maxUnavailable = trial.at(workload, ...strategy, 'rollingUpdate', 'maxUnavailable');
  const obstacle = trial.at(subject, ...path);
  return {
    at: strategyIn(trial, workload),
    impact: 'fails',
    // Whether a pod lands on the node that holds its disk is the scheduler's choice.
    assumes: lacks === 'disk' || (lacks === 'node' && !trial.knowsAll('Node')),
    message: `The rollout stalls: ${text} The old pods are in the way, and the strategy stops none until a new one is ready.`,
    related: [{ at: obstacle, message: 'What holds the new pod up' }],
    proposals: setting('Let one old pod stop first', maxUnavailable, 1),
  };
}
