import { code, list, named, own, setOwn, withoutKeys } from '../../base';
import {
  type Amounts,
  amountsOf,
  controllerOf,
  type core,
  formatResource,
  HOSTNAME_LABEL,
  type Labels,
  meets,
  type Node,
  ZONE_LABEL,
} from '../../kube';
import type { Api } from '../api/controller-api';
import { nodeInfoOf, standardNode } from '../seed';
import type { NodeInfo } from './cache';
import { domainOf, type SchedulingCycle } from './cycle';
import type { GroupedFailure } from './diagnosis';
import { fits, requiredNodesOf } from './filters';
import { podResourcesOf } from './pod-resources';

/** Bounds the search for a node that would do. */
const NODE_SHAPES_MAX = 64;

/**
 * For a cluster whose nodes are unknown: assumes one more node that suits the pod or, failing that, that one of its
 * candidates is larger. A node is added only if the pod fits it, so there are never more of them than pods. Kubernetes
 * has no counterpart.
 */
export function assumeRoom(
  cycle: SchedulingCycle,
  candidates: readonly NodeInfo[],
  failures: readonly GroupedFailure[],
  api: Api,
): Node | undefined {
  const isDaemon = controllerOf(cycle.pod)?.kind === 'DaemonSet';
  return (isDaemon ? undefined : addNode(cycle, failures, api)) ?? enlargeNode(cycle, candidates, api);
}

function addNode(cycle: SchedulingCycle, failures: readonly GroupedFailure[], api: Api): Node | undefined {
  const shape = nodeShapesFor(cycle).find((node) => {
    const nodeInfo = cycle.cache.nodeInfoOf(node);
    return fits({ ...cycle, nodeInfos: [...cycle.nodeInfos, nodeInfo] }, nodeInfo);
  });
  if (!shape) return undefined;
  const { name } = shape.metadata;
  const others = list([...new Set(failures.map(({ text }) => text))], 'or', 3);
  const text = `The cluster has one more node, ${code(name)}${others && `: the pod fits none with ${others}`}.`;
  const failedFilters = [...new Set(failures.map(({ reason }) => reason))];
  const path = failures.find((failure) => failure.path)?.path;
  api.assume({ reason: 'node', node: name, failedFilters, text, path });
  return api.create<Node>(
    { ...shape, status: { ...shape.status, nodeInfo: nodeInfoOf(api.release) } },
    { reason: 'assumed-node', text, field: path },
  ).object;
}

function enlargeNode(cycle: SchedulingCycle, candidates: readonly NodeInfo[], api: Api): Node | undefined {
  const { pod, cache } = cycle;
  for (const { node, requested } of candidates) {
    const larger = withRoomFor(node, podResourcesOf(pod.spec).amounts, requested.amounts);
    if (!fits(cycle, cache.nodeInfoOf(larger))) continue;
    api.assume({ reason: 'node-size', text: 'The node on which the pod must run has room for it.' });
    return api.update(larger, { reason: 'assumed-node', text: `It is assumed to have room for ${named(pod)}.` });
  }
  return undefined;
}

const NO_AMOUNTS: Amounts = new Map();

function withRoomFor(node: Node, wanted: Amounts, used = NO_AMOUNTS): Node {
  const allocatable = { ...node.status?.allocatable };
  const room = amountsOf(node.status?.allocatable ?? {});
  for (const [name, amount] of wanted) {
    const needed = amount + (used.get(name) ?? 0);
    if (needed > (room.get(name) ?? 0)) setOwn(allocatable, name, formatResource(name, needed));
  }
  return { ...node, status: { ...node.status, capacity: allocatable, allocatable } };
}

/** Nodes that might suit the pod, the most ordinary first. */
function nodeShapesFor(cycle: SchedulingCycle): Node[] {
  const { pod, store, podVolumes } = cycle;
  const isFree = (name: string): boolean => !store.get('Node', undefined, name);
  let ordinal = store.count('Node') + 1;
  while (!isFree(`node-${ordinal}`)) ordinal++;
  const standard = standardNode(ordinal);
  const base = withRoomFor(
    { ...standard, metadata: { ...standard.metadata, name: `node-${ordinal}`, uid: '' } },
    podResourcesOf(pod.spec).amounts,
  );
  const selectors = [requiredNodesOf(pod.spec), ...podVolumes.claims.flatMap(({ nodeSelectors }) => nodeSelectors)];
  const choices: ((node: Node) => Node[])[] = [
    ...topologyKeysOf(cycle).map(
      (key) => (node: Node) => domainsOf(cycle, key, node).map((value) => labelled(node, { [key]: value })),
    ),
    ...selectors
      .filter((selector) => selector !== undefined)
      .map((selector) => (node: Node) => selector.nodeSelectorTerms.map((term) => matchingTerm(term, node, isFree))),
  ];
  return choices
    .reduce((shapes, choose) => shapes.flatMap(choose).slice(0, NODE_SHAPES_MAX), [base])
    .map((shape) => labelled(shape, pod.spec.nodeSelector))
    .map((shape) => (shape.metadata.name === base.metadata.name ? namedAfterHost(shape) : shape))
    .filter(({ metadata }) => isFree(metadata.name));
}

function topologyKeysOf({ pod, terms, cache }: SchedulingCycle): string[] {
  const rules = [
    ...[...terms, ...cache.termsMatching(pod).map(({ term }) => term)].filter(({ required }) => required),
    ...(pod.spec.topologySpreadConstraints ?? []).filter((each) => each.whenUnsatisfiable === 'DoNotSchedule'),
  ];
  return [...new Set(rules.map(({ topologyKey }) => topologyKey))].filter((key) => key !== HOSTNAME_LABEL);
}

const KNOWN_DOMAINS_MAX = 8;

/** The domains that exist, and then a new one. */
function domainsOf({ nodeInfos }: SchedulingCycle, key: string, shape: Node): string[] {
  const known = new Set([shape, ...nodeInfos.map(({ node }) => node)].flatMap((node) => domainOf(node, key) ?? []));
  return [...[...known].slice(0, KNOWN_DOMAINS_MAX), `${key === ZONE_LABEL ? 'zone' : 'domain'}-${known.size + 1}`];
}

function labelled(node: Node, labels: Labels | undefined): Node {
  return { ...node, metadata: { ...node.metadata, labels: { ...node.metadata.labels, ...labels } } };
}

function namedAfterHost(node: Node): Node {
  return { ...node, metadata: { ...node.metadata, name: domainOf(node, HOSTNAME_LABEL) ?? node.metadata.name } };
}

/** The node with the fewest changes that make it meet a term. */
function matchingTerm(term: core.INodeSelectorTerm, node: Node, isFree: (name: string) => boolean): Node {
  const name = term.matchFields?.find(({ operator }) => operator === 'In')?.values?.find(isFree);
  let labels: Labels = { ...node.metadata.labels, ...(name && { [HOSTNAME_LABEL]: name }) };
  for (const { key } of term.matchExpressions ?? []) {
    const wanted = term.matchExpressions?.filter((requirement) => requirement.key === key) ?? [];
    const offers = wanted.flatMap(({ operator, values = [] }) =>
      operator === 'Gt' || operator === 'Lt' ? String(Number(values[0]) + (operator === 'Gt' ? 1 : -1)) : values,
    );
    const rest = withoutKeys(labels, key);
    labels =
      [own(labels, key), ...(key === HOSTNAME_LABEL ? offers.filter(isFree) : offers), 'assumed', undefined]
        .map((value) => (value === undefined ? rest : { ...rest, [key]: value }))
        .find((offer) => wanted.every((requirement) => meets(requirement, offer))) ?? labels;
  }
  return { ...node, metadata: { ...node.metadata, name: name ?? node.metadata.name, labels } };
}
