import { own } from '../../base';
import type { Node, Pod } from '../../kube';
import type { FitFailure } from '../journal/pod-notes';
import type { Objects } from '../store/store';
import type { AffinityTerm } from './affinity-terms';
import { addCount, type CountByNode, type NodeInfo, type SchedulerCache } from './cache';
import type { PodVolumes } from './volumes';

/** What the filters and scorers read during one attempt to schedule a pod. */
export interface SchedulingCycle {
  readonly pod: Pod;
  readonly terms: readonly AffinityTerm[];
  readonly podVolumes: PodVolumes;
  readonly nodeInfos: readonly NodeInfo[];
  readonly cache: SchedulerCache;
  readonly store: Objects;
}

/** Why a filter rejects a node. `text` follows "2 nodes with"; `detail` qualifies the phrase in the pod's condition. */
export type FilterFailure = Omit<FitFailure, 'nodes'> & { readonly detail?: string };

export type Filter = (nodeInfo: NodeInfo) => FilterFailure | undefined;

/** A raw score. Each scorer's results are normalized across the nodes before they are added up. */
export type Scorer = (nodeInfo: NodeInfo) => number;

export function domainOf(node: Node | undefined, topologyKey: string): string | undefined {
  return own(node?.metadata.labels, topologyKey);
}

/** Sums counts by node into counts by the value of a node label. */
export function byDomain(
  store: Objects,
  countsByNode: readonly CountByNode[],
  topologyKey: string,
): Map<string | undefined, number> {
  const counts = new Map<string | undefined, number>();
  for (const countByNode of countsByNode) {
    for (const [nodeName, count] of countByNode) {
      const domain = domainOf(store.get('Node', undefined, nodeName), topologyKey);
      if (domain !== undefined) addCount(counts, domain, count);
    }
  }
  return counts;
}
