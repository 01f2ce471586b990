import { count, groupBy, groupsOf, list } from '../../base';
import type { FitFailure, PodWait } from '../journal/pod-notes';
import { BY_ANOTHER_POD } from './affinity';
import type { NodeInfo } from './cache';
import type { FilterFailure, SchedulingCycle } from './cycle';
import { filtersOf, firstFailure, insufficientResourcesOf } from './filters';

/** How the PodScheduled condition names each failure. No phrase contains another, so `causesIn` can read them back. */
export const PHRASES: Readonly<Record<FitFailure['reason'], string>> = {
  resource: 'insufficient',
  'node-affinity': 'labels that miss the node affinity or selector',
  'pod-affinity': 'no neighbour for pod affinity',
  'pod-anti-affinity': 'an anti-affinity conflict',
  taint: 'an untolerated taint',
  cordoned: 'a cordon',
  'host-port': 'a host port in use',
  spread: 'a topology spread conflict',
  volume: 'a volume out of reach',
};

/**
 * The failures named in a PodScheduled message. Another pod's anti-affinity is left out, since no event requeues a pod
 * for that.
 */
export function causesIn(message: string): string[] {
  const noticed = message.replace(`${PHRASES['pod-anti-affinity']} ${BY_ANOTHER_POD}`, '');
  return Object.entries(PHRASES).flatMap(([cause, phrase]) => (noticed.includes(phrase) ? cause : []));
}

export type GroupedFailure = FilterFailure & FitFailure;

/** Why each candidate was rejected, with the nodes that failed for the same reason grouped. */
export function diagnose(cycle: SchedulingCycle, candidates: readonly NodeInfo[]): GroupedFailure[] {
  const filters = filtersOf(cycle);
  const found = candidates.flatMap((nodeInfo) => {
    const first = firstFailure(filters, nodeInfo);
    const failures =
      first?.reason === 'resource' ? insufficientResourcesOf(cycle.pod.spec, nodeInfo) : first ? [first] : [];
    return failures.map((failure) => ({ failure, name: nodeInfo.node.metadata.name }));
  });
  return groupsOf(found, ({ failure }) => failure.text).map((group) => ({
    ...group[0].failure,
    nodes: group.map(({ name }) => name),
  }));
}

export function waitFor(failures: readonly GroupedFailure[]): PodWait {
  const parts = failures.map(({ nodes, text }) => `${count(nodes.length, 'node')} with ${text}`);
  // A node that got furthest through the filters shows best what would have to change.
  const order: readonly string[] = ['pod-anti-affinity', 'pod-affinity', 'spread', 'volume', 'resource', 'host-port'];
  const rankOf = ({ reason }: FilterFailure): number => [...order, 'node-affinity', reason].indexOf(reason);
  const [nearest] = failures.filter(({ path }) => path).sort((a, b) => rankOf(a) - rankOf(b));
  return {
    reason: 'unschedulable',
    text: parts.length > 0 ? `No node can take the pod: ${list(parts)}.` : 'There is no node for the pod.',
    path: nearest?.path,
    failures: failures.map(({ reason, text, path, nodes }) => ({ reason, text, path, nodes })),
  };
}

export function conditionMessage(failures: readonly GroupedFailure[], nodeCount: number): string {
  const phrases = groupBy(failures, ({ reason, detail }) => `${PHRASES[reason]}${detail ? ` ${detail}` : ''}`);
  const parts = [...phrases].map(([phrase, group]) => `${group.flatMap(({ nodes }) => nodes).length} with ${phrase}`);
  return `0/${nodeCount} nodes are available${parts.length > 0 ? `: ${parts.join(', ')}` : ''}.`;
}
