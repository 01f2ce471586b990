import { count, duration, named } from '../../base';
import { isDeleting, isKind, isReady, type KubeObject } from '../../kube';
import { setting } from '../fixes/proposals';
import { stalledByOldPodsIn, stallOf, type Stall } from '../forecast/stalls';
import type { Trial } from '../trial';
import { boundsPathOf, strategyIn } from '../workloads/rollouts';
import { rule, type Report } from './rule';

/** A new pod that is broken in itself, or that would not fit anyway, is reported by another rule. */
export const rolloutStalls = rule('rollout-stalls', 'upgrade', function* (trial) {
  for (const [workload, stall] of stalledByOldPodsIn(trial)) yield reportStall(trial, workload, stall);
  yield* overlooked(trial);
  yield* heldByOldPod(trial);
});

/** Reads the StatefulSet's wait, since a pod that was already failing in a snapshot has no wait of its own. */
function* heldByOldPod(trial: Trial): Iterable<Report> {
  for (const { subject: set, wait } of trial.blockedBy('pod')) {
    const pod = trial.store.find(wait.ref);
    if (!isKind(pod, 'Pod') || isReady(pod) || isDeleting(pod) || !trial.isOutdated(pod)) continue;
    const stall = stallOf(trial.blockedIn(set).filter(({ subject }) => subject === pod));
    yield {
      at: trial.at(pod, ...(stall?.path ?? [])),
      effect: 'fails',
      // It may have been about to come up.
      assumes: !stall,
      message: `The rollout never starts: the StatefulSet waits for ${named(pod)} to be ready before it replaces any pod, that one included. Delete the pod after the apply.`,
    };
  }
}

function* overlooked(trial: Trial): Iterable<Report> {
  for (const { subject, wait } of trial.blockedBy('overlooked')) {
    if (!isKind(subject, 'Deployment')) continue;
    const { replicas = 1, progressDeadlineSeconds = 0 } = subject.spec;
    const left = subject.status?.updatedReplicas ?? 0;
    yield {
      at: trial.at(subject, ...(wait.path ?? [])),
      effect: 'harms',
      message: `The rollout stops at ${left} of ${count(replicas, 'pod')} for up to ${duration(1000 * progressDeadlineSeconds)}: \`Recreate\` takes over a rollout that has new pods already, and then does not notice that the old ones are gone. Run \`kubectl rollout restart\` after the apply.`,
    };
  }
}

function reportStall(trial: Trial, workload: KubeObject, { subject, path, text, lacks }: Stall): Report {
  const bounds = boundsPathOf(workload);
  const maxUnavailable = bounds && trial.at(workload, ...bounds, 'maxUnavailable');
  const obstacle = trial.at(subject, ...path);
  return {
    at: strategyIn(trial, workload),
    effect: 'fails',
    // Whether a pod lands on the node that holds its disk is the scheduler's choice.
    assumes: lacks === 'disk' || (lacks === 'node' && !trial.knowsAll('Node')),
    message: `The rollout stalls: ${text} The old pods are in the way, and the strategy stops none until ${bounds ? 'a new one is' : 'all the new ones are'} ready.`,
    related: [{ at: obstacle, message: 'What holds the new pod up' }],
    proposals: setting('Let one old pod stop first', maxUnavailable, 1),
  };
}
