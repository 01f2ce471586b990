import { memoize, own } from '../../../../base';
import {
  controllerOf,
  type core,
  type DaemonSet,
  type Labels,
  type Node,
  type Pod,
  type PodSpec,
  REQUIRED,
  REVISION_HASH_LABEL,
  selectsNode,
  TEMPLATE_GENERATION_ANNOTATION,
  type Unsaved,
  untoleratedTaint,
} from '../../../../kube';
import { podsByNode } from '../../../store/indexes';
import type { Objects } from '../../../store/store';
import { byCreation, podFrom } from '../pods';

const GENERATION_LABEL = 'pod-template-generation';

/** One node as a DaemonSet sees it. */
export interface DaemonNode {
  readonly node: string;
  /** Whether a pod belongs here. */
  readonly shouldRun: boolean;
  /** Whether one that is here may stay, as it may under a `NoSchedule` taint. */
  readonly shouldContinueRunning: boolean;
  /** Scheduled ones first, then by age. */
  readonly pods: readonly Pod[];
}

/** A node that is gone still counts while a pod waits for it. */
export function daemonNodeNamed(store: Objects, set: DaemonSet, name: string, pods: Pod[]): DaemonNode {
  // Timestamps count whole seconds, and several commands can fall within one. The store knows which pod came first.
  const creationRankOf = (pod: Pod): number => store.rankOf(pod.metadata.uid);
  pods.sort(
    (a, b) =>
      Number(!a.spec.nodeName) - Number(!b.spec.nodeName) || byCreation(a, b) || creationRankOf(a) - creationRankOf(b),
  );
  const node = store.get('Node', undefined, name);
  if (node) return daemonNodeOf(node, set, pods);
  return { node: name, shouldRun: false, shouldContinueRunning: false, pods: pods.filter((pod) => !pod.spec.nodeName) };
}

/** Whether a change of this node wakes the DaemonSet. While it has misscheduled pods, any node with a pod does. */
export function isAffectedByNode(store: Objects, set: DaemonSet, node: Node): boolean {
  const pods = podsByNode.get(store, node.metadata.name).filter((pod) => controllerOf(pod)?.uid === set.metadata.uid);
  const { shouldRun, shouldContinueRunning } = daemonNodeOf(node, set, pods);
  return pods.length > 0 ? !shouldContinueRunning || Boolean(set.status?.numberMisscheduled) : shouldRun;
}

/** Models NodeShouldRunDaemonPod() in pkg/controller/daemon/daemon_controller.go. */
function daemonNodeOf(node: Node, set: DaemonSet, pods: readonly Pod[]): DaemonNode {
  const spec = withDaemonTolerations(set.spec.template.spec ?? { containers: [] });
  const { name } = node.metadata;
  const shouldContinueRunning =
    (spec.nodeName ?? name) === name && selectsNode(spec, node) && !untoleratedTaint(spec, node, ['NoExecute']);
  return { node: name, shouldRun: shouldContinueRunning && !untoleratedTaint(spec, node), shouldContinueRunning, pods };
}

/** The node that a pod is on, or is meant for. */
export function targetNodeOf({ spec }: Pod): string {
  const terms = spec.affinity?.nodeAffinity?.[REQUIRED]?.nodeSelectorTerms;
  return spec.nodeName ?? terms?.[0]?.matchFields?.[0]?.values?.[0] ?? '';
}

/** The labels by which a pod is known to have the set's template. Either is enough. */
export function revisionLabels(set: DaemonSet, hash: string): Labels {
  return {
    [REVISION_HASH_LABEL]: hash,
    [GENERATION_LABEL]: own(set.metadata.annotations, TEMPLATE_GENERATION_ANNOTATION) ?? '1',
  };
}

export function isUpdated({ metadata }: Pod, labels: Labels): boolean {
  return [REVISION_HASH_LABEL, GENERATION_LABEL].some((key) => own(metadata.labels, key) === labels[key]);
}

/**
 * A pod whose required node affinity is replaced by one for `node` alone. The scheduler still binds it.
 * Models ReplaceDaemonSetPodNodeNameNodeAffinity() in pkg/controller/daemon/util/daemonset_util.go.
 */
export function podFor(set: DaemonSet, node: string, labels: Labels): Unsaved<Pod> {
  const pod = podFrom(set, set.spec.template, { labels });
  const { affinity } = pod.spec;
  const matchFields: core.INodeSelectorRequirement[] = [{ key: 'metadata.name', operator: 'In', values: [node] }];

  const nodeAffinity = { ...affinity?.nodeAffinity, [REQUIRED]: { nodeSelectorTerms: [{ matchFields }] } };
  return { ...pod, spec: { ...withDaemonTolerations(pod.spec), affinity: { ...affinity, nodeAffinity } } };
}

/**
 * Adds tolerations for the taints of an unhealthy or cordoned node.
 * Models AddOrUpdateDaemonPodTolerations() in pkg/controller/daemon/util/daemonset_util.go.
 */
const withDaemonTolerations = memoize((spec: PodSpec): PodSpec => {
  const toleration = (condition: string, effect: core.IToleration['effect']): core.IToleration => ({
    key: `node.kubernetes.io/${condition}`,
    operator: 'Exists',
    effect,
  });
  const unfit = ['disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable'];
  const added = [
    ...['not-ready', 'unreachable'].map((condition) => toleration(condition, 'NoExecute')),
    ...[...unfit, ...(spec.hostNetwork ? ['network-unavailable'] : [])].map((condition) =>
      toleration(condition, 'NoSchedule'),
    ),
  ];
  const given = (spec.tolerations ?? []).map(
    (each) =>
      added.find(
        ({ key, operator, effect }) => key === each.key && operator === each.operator && effect === each.effect,
      ) ?? each,
  );
  return { ...spec, tolerations: [...new Set([...given, ...added])] };
});
