import { selected, selecting } from '../../cluster/store/indexes';
import { controllerOf } from '../../kube/object';
import { isActive } from '../../kube/pod';
import { count, named } from '../../kube/wording';
import { podSelectorOf } from '../../kube/workload';
import { rule } from './rule';

const REASONS = [
  ['Deployment', 'its ReplicaSet also selects `pod-template-hash`, which this pod lacks'],
  ['StatefulSet', 'it takes only pods that are named as its members'],
] as const;

export const podNotAdopted = rule('pod-not-adopted', 'install', function* (trial) {
  for (const pod of trial.all('Pod').filter((each) => !controllerOf(each) && isActive(each))) {
    for (const [kind, reason] of REASONS) {
      const [workload] = selecting(trial.store, kind, pod.metadata);
      if (!workload) continue;
      const pods = selected(trial.store, 'Pod', pod.metadata.namespace, podSelectorOf(workload)).filter(isActive);
      yield {
        at: trial.at(pod, 'metadata', 'labels'),
        impact: 'surprises',
        message: `${named(workload)} does not take this pod over, though its selector matches: ${reason}. That makes ${count(pods.length, 'pod')} with these labels, and a Service would capture them all.`,
        related: [{ at: trial.at(workload, 'spec', 'selector'), message: `The selector of ${named(workload)}` }],
      };
    }
  }
});
