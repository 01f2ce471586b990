import { isKind } from '../../kube/object';
import { named } from '../../kube/wording';
import { isRolledBy, isRolling } from '../facts/rollouts';
import { stallOf } from '../facts/stalls';
import { rule } from './rule';

export const rolloutStalls = rule('rollout-stalls', 'upgrade', function* (trial) {
  const existed = new Set(trial.run.start.map(({ metadata }) => metadata.uid));
  for (const workload of trial.objects.filter(isRolling).filter((each) => isRolledBy(trial, each))) {
    const stall = stallOf(trial.blocked.filter(({ root }) => root === workload));
    if (!stall) continue;
    const isOldPod = isKind(stall.subject, 'Pod') && existed.has(stall.subject.metadata.uid);
    const isStuckOnOld = isOldPod && isKind(workload, 'StatefulSet');
    // A new pod that is broken in itself is a finding of the first install too.
    if (!isStuckOnOld && (isOldPod || !stall.isCrowding)) continue;
    const strategy = isKind(workload, 'Deployment') ? 'strategy' : 'updateStrategy';
    yield {
      at: trial.at(workload, 'spec', isStuckOnOld ? 'template' : strategy),
      impact: 'fails',
      assumes: !trial.cluster.knowledge.knowsAll('Node'),
      message: isStuckOnOld
        ? `The rollout never starts: the StatefulSet waits for ${named(stall.subject)} to be ready before it replaces any pod, that one included. Delete the pod.`
        : `The rollout stalls: ${stall.text}${isKind(workload, 'Deployment') ? ' An old pod makes room only once a new one is ready, unless `maxUnavailable` allows it.' : ''}`,
      related: [{ at: trial.at(stall.subject, ...stall.path), message: 'What holds the pod up' }],
    };
  }
});
