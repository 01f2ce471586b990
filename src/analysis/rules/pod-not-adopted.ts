import { code, count, memoize, named } from '../../base';
import { selected, selecting } from '../../cluster';
import { hookEventsOf } from '../../delivery';
import { asJson, controllerOf, isActive, type KubeObject, podSelectorOf } from '../../kube';
import { HASH_LABELS } from '../workloads/rollouts';
import { rule } from './rule';

const REASONS = [
  ...Object.entries(HASH_LABELS).map(
    ([kind, label]) => [kind, `its ReplicaSet also selects ${code(label)}, which this pod lacks`] as const,
  ),
  ['StatefulSet', 'it takes only pods that are named as its members'],
] as const;

/** A chart gives its hooks the labels of all its objects. They run to their end, and nobody expects them to be adopted. */
const isHook = (pod: KubeObject): boolean => hookEventsOf(asJson(pod)).length > 0;

export const podNotAdopted = rule('pod-not-adopted', 'install', function* (trial) {
  const podsMatching = memoize(
    (workload: KubeObject) =>
      selected(trial.store, 'Pod', workload.metadata.namespace, podSelectorOf(workload)).filter(isActive).length,
  );
  for (const pod of trial.all('Pod').filter((each) => !controllerOf(each) && isActive(each) && !isHook(each))) {
    for (const [kind, reason] of REASONS) {
      const [workload] = selecting(trial.store, kind, pod.metadata);
      if (!workload) continue;
      yield {
        at: trial.at(pod, 'metadata', 'labels'),
        effect: 'surprises',
        message: `${named(workload)} does not take this pod over, though its selector matches: ${reason}. That makes ${count(podsMatching(workload), 'pod')} with these labels, and a Service that selects them captures them all.`,
        related: [{ at: trial.at(workload, 'spec', 'selector'), message: `The selector of ${named(workload)}` }],
      };
    }
  }
});
