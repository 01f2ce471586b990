import { count, named } from '../../kube/wording';
import { lowerFirst } from '../facts/refusals';
import { rule } from './rule';

export const podUnschedulable = rule('pod-unschedulable', 'install', function* (trial) {
  for (const { subject, root, wait, count: pods } of trial.blockedBy('unschedulable')) {
    const [widest] = wait.lacks.toSorted((a, b) => b.nodes.length - a.nodes.length);
    const who =
      root === subject ? 'The pod stays' : `${count(pods, 'pod')} of ${named(root)} ${pods === 1 ? 'stays' : 'stay'}`;
    const knowsNodes = trial.cluster.knowledge.knowsAll('Node');
    // Unknown nodes are never a warning, but a pod that no node could take is one.
    if (!knowsNodes && root.kind === 'DaemonSet') continue;
    yield {
      at: trial.at(subject, ...(wait.path ?? widest?.path ?? ['spec'])),
      impact: knowsNodes ? 'fails' : 'surprises',
      message: `${who} Pending. ${wait.text}`,
    };
  }
  const rejected = new Map(trial.incidents('rejected-by-node').map((entry) => [trial.rootOf(entry.subject), entry]));
  for (const { subject, incident } of rejected.values()) {
    const at = trial.at(subject, ...(incident.path ?? ['spec', 'nodeName']));
    yield {
      at,
      impact: 'fails',
      assumes: !trial.cluster.knowledge.knowsAll('Node'),
      message: `The pod fails at once: ${lowerFirst(incident.text)}`,
    };
  }
});
