import { ensure } from '../../base';
import {
  addTo,
  type Amounts,
  amountsOf,
  controllerOf,
  formatSelector,
  isDeleting,
  isFinished,
  type LabelSelector,
  matches,
  type Node,
  type Pod,
} from '../../kube';
import { claimKey, claimsOf } from '../store/claims';
import { Overlay } from '../store/overlay';
import { selected } from '../store/selection';
import { SelectorMap } from '../store/selector-map';
import type { Objects } from '../store/store';
import { view } from '../store/view';
import { type AffinityTerm, affinityTermsOf } from './affinity-terms';
import { type HostPort, podResourcesOf } from './pod-resources';

/** A number of pods for each node name. A node with none is missing. */
export type CountByNode = ReadonlyMap<string, number>;

/** The sum of the `PodResources` on one node. */
class Requested {
  readonly amounts: Map<string, number>;
  readonly ports: HostPort[];
  nonZeroCpu: number;
  nonZeroMemory: number;

  constructor(from?: Requested) {
    this.amounts = new Map(from?.amounts);
    this.ports = [...(from?.ports ?? [])];
    this.nonZeroCpu = from?.nonZeroCpu ?? 0;
    this.nonZeroMemory = from?.nonZeroMemory ?? 0;
  }
}

export interface NodeInfo {
  readonly node: Node;
  readonly allocatable: Amounts;
  readonly requested: Requested;
}

/** A pod that is added to a node (1) or removed from it (-1). */
export interface PodDelta {
  readonly pod: Pod;
  readonly nodeName: string;
  readonly sign: 1 | -1;
}

interface SelectorCount {
  /** Topology spread leaves out terminating pods; affinity does not. */
  readonly withTerminating: boolean;
  readonly byNode: Map<string, number>;
}

const NO_COUNTS: CountByNode = new Map();
const newCountByNode = (from?: CountByNode): Map<string, number> => new Map(from);

/**
 * Running totals over the pods that are assigned to nodes, so that scheduling one more scans no pods. Plays the part of
 * pkg/scheduler/backend/cache/cache.go.
 */
export class SchedulerCache {
  readonly #requested: Overlay<string, Requested>;
  readonly #byOwner: Overlay<string, Map<string, number>>;
  readonly #byClaim: Overlay<string, Map<string, number>>;
  readonly #byPriority: Map<number, number>;
  /** By namespace, for the selectors that were asked about. */
  readonly #counts = new Map<string, SelectorMap<SelectorCount>>();
  readonly #existingTerms: SelectorMap<{ readonly term: AffinityTerm; readonly byNode: Map<string, number> }>;
  readonly #nodeInfos = new WeakMap<readonly Node[], readonly NodeInfo[]>();
  #temporaryDeltas: readonly PodDelta[] = [];

  /** `shared` must not change any more. */
  constructor(shared?: SchedulerCache) {
    this.#requested = new Overlay((from) => new Requested(from), shared && shared.#requested);
    this.#byOwner = new Overlay(newCountByNode, shared && shared.#byOwner);
    this.#byClaim = new Overlay(newCountByNode, shared && shared.#byClaim);
    this.#byPriority = new Map(shared && shared.#byPriority);
    this.#existingTerms = shared
      ? shared.#existingTerms.copy(({ term, byNode }) => ({ term, byNode: newCountByNode(byNode) }))
      : new SelectorMap();
  }

  nodeInfosOf(nodes: readonly Node[]): readonly NodeInfo[] {
    return ensure(this.#nodeInfos, nodes, () => nodes.map((node) => this.nodeInfoOf(node)));
  }

  nodeInfoOf(node: Node): NodeInfo {
    const allocatable = amountsOf(node.status?.allocatable ?? node.status?.capacity ?? {});
    return { node, allocatable, requested: this.#requested.edit(node.metadata.name) };
  }

  siblingsOf(ownerUid: string): CountByNode {
    return this.#byOwner.read(ownerUid) ?? NO_COUNTS;
  }

  usersOf(namespace: string | undefined, claimName: string): CountByNode {
    return this.#byClaim.read(claimKey(namespace, claimName)) ?? NO_COUNTS;
  }

  hasPriorityBelow(priority: number): boolean {
    return [...this.#byPriority.keys()].some((other) => other < priority);
  }

  /** The affinity terms of assigned pods whose selectors match this pod, with the nodes that those pods are on. */
  termsMatching(pod: Pod): { readonly term: AffinityTerm; readonly byNode: CountByNode }[] {
    return this.#existingTerms.matching(pod.metadata.labels).filter(({ byNode }) => byNode.size > 0);
  }

  /** Counted once when first asked for, and kept current from then on. */
  podsMatching(store: Objects, namespace: string, selector: LabelSelector, withTerminating: boolean): CountByNode {
    const counts = ensure(this.#counts, namespace, () => new SelectorMap());
    return counts.ensure(`${withTerminating} ${formatSelector(selector)}`, selector, () => {
      const count = { withTerminating, byNode: newCountByNode() };
      const stored = selected(store, 'Pod', namespace, selector).flatMap((pod) => deltaOf(pod, 1) ?? []);
      const temporary = this.#temporaryDeltas.filter(
        ({ pod }) => pod.metadata.namespace === namespace && matches(selector, pod.metadata.labels),
      );
      for (const delta of [...stored, ...temporary]) addToCount(count, delta);
      return count;
    }).byNode;
  }

  /** Calls `ask` with these pods added or removed, and then undoes that. */
  withDeltas<T>(deltas: readonly PodDelta[], ask: () => T): T {
    if (deltas.length === 0) return ask();
    const outer = this.#temporaryDeltas;
    this.#temporaryDeltas = [...outer, ...deltas];
    for (const delta of deltas) this.apply(delta);
    const answer = ask();
    for (const delta of deltas) this.apply({ ...delta, sign: delta.sign > 0 ? -1 : 1 });
    this.#temporaryDeltas = outer;
    return answer;
  }

  apply(delta: PodDelta): void {
    const { pod, nodeName, sign } = delta;
    const { namespace = '', labels } = pod.metadata;
    addToRequested(this.#requested.edit(nodeName), delta);
    addCount(this.#byPriority, pod.spec.priority ?? 0, sign);
    const owner = controllerOf(pod);
    if (owner && !isDeleting(pod)) addCount(this.#byOwner.edit(owner.uid), nodeName, sign);
    for (const { name } of claimsOf(pod)) addCount(this.#byClaim.edit(claimKey(namespace, name)), nodeName, sign);
    for (const count of this.#counts.get(namespace)?.matching(labels) ?? []) addToCount(count, delta);
    for (const term of affinityTermsOf(pod)) {
      const existing = this.#existingTerms.ensure(JSON.stringify(term), term.selector, () => ({
        term,
        byNode: newCountByNode(),
      }));
      addCount(existing.byNode, nodeName, sign);
    }
  }
}

export const schedulerCacheOf = view(
  'Pod',
  () => new SchedulerCache(),
  (cache, before, after) => {
    if (before && after && countsAlike(before, after)) return;
    const gone = before && deltaOf(before, -1);
    const come = after && deltaOf(after, 1);
    if (gone) cache.apply(gone);
    if (come) cache.apply(come);
  },
  (shared) => new SchedulerCache(shared),
);

/** The node whose resources a pod takes up: none before it is bound, or once it has finished. */
export function assignedNodeOf(pod: Pod | undefined): string | undefined {
  return pod?.spec.nodeName && !isFinished(pod) ? pod.spec.nodeName : undefined;
}

function deltaOf(pod: Pod, sign: PodDelta['sign']): PodDelta | undefined {
  const nodeName = assignedNodeOf(pod);
  return nodeName === undefined ? undefined : { pod, nodeName, sign };
}

function countsAlike(a: Pod, b: Pod): boolean {
  return (
    a.spec === b.spec &&
    a.metadata.labels === b.metadata.labels &&
    a.metadata.ownerReferences === b.metadata.ownerReferences &&
    isDeleting(a) === isDeleting(b) &&
    isFinished(a) === isFinished(b)
  );
}

function addToRequested(requested: Requested, { pod, sign }: PodDelta): void {
  const { amounts, nonZeroCpu, nonZeroMemory, ports } = podResourcesOf(pod.spec);
  addTo(requested.amounts, amounts, sign);
  requested.nonZeroCpu += sign * nonZeroCpu;
  requested.nonZeroMemory += sign * nonZeroMemory;
  for (const taken of ports) {
    const isSame = ({ port, address }: HostPort): boolean => port === taken.port && address === taken.address;
    if (sign > 0) requested.ports.push(taken);
    else requested.ports.splice(requested.ports.findIndex(isSame), 1);
  }
}

function addToCount({ withTerminating, byNode }: SelectorCount, { pod, nodeName, sign }: PodDelta): void {
  if (withTerminating || !isDeleting(pod)) addCount(byNode, nodeName, sign);
}

export function addCount<K>(countByNode: Map<K, number>, key: K, by: number): void {
  const total = (countByNode.get(key) ?? 0) + by;
  if (total === 0) countByNode.delete(key);
  else countByNode.set(key, total);
}
