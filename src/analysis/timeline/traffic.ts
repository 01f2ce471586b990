// What the picture of a cluster holds: the objects that traffic passes, and the connections among them.
import { firstOfEach, own } from '../../base';
import {
  isKind,
  type KubeObject,
  listAt,
  type ObjectRef,
  POD_TEMPLATE_KINDS,
  podShapeOf,
  refOf,
  textAt,
  textsAt,
} from '../../kube';
import { PARENT_KINDS, WAY_TYPES } from '../../network';
import type { Connection, MapNode, Passage, Traffic } from '../../timeline';
import type { Hop } from '../connections/hops';
import type { HopHistory } from './connections';
import { identityOf, laneIdOf } from './history';
import type { OriginTable } from './origin-table';
import type { OwnerTree, TreeNode } from './owner-trees';
import type { Disclosure } from './snapshot/export';

const OPEN: Disclosure = { names: () => true, reads: () => true };

const APPLICATION_LABELS = ['app.kubernetes.io/part-of', 'app.kubernetes.io/instance', 'release'];
const CAPTIONED_MAX = 2;

export function trafficOf(
  trees: readonly OwnerTree[],
  hops: readonly HopHistory[],
  originTable: OriginTable,
  disclosure?: Disclosure,
): Traffic {
  const { names, reads } = disclosure ?? OPEN;
  const inRun = trees.flatMap((tree) => tree.nodes.flatMap((node) => nodeOf(node, tree, reads) ?? []));
  const byId = new Map(inRun.map((node) => [node.id, node]));
  const outside: MapNode[] = [];
  const connections = hops.flatMap((history): Connection | [] => {
    const hop = history.findLast((each) => each.hop)?.hop;
    if (!hop || !reads(hop.type === 'attachment' ? hop.to : hop.from)) return [];
    if (!names(hop.from) || !names(hop.to)) return [];
    const from = hop.type === 'entrance' ? entranceOf(hop, byId.get(laneIdOf(hop.to))) : endOf(hop.from, byId);
    const to = endOf(hop.to, byId);
    outside.push(...[from, to].filter(({ id }) => !byId.has(id)));
    const passages = history.map(({ at, hop: each }): Passage => ({
      at,
      ...(each && told(each, originTable, disclosure)),
    }));
    return { from: from.id, to: to.id, type: hop.type, passages };
  });
  return { nodes: [...inRun, ...firstOfEach(outside, ({ id }) => id)], connections };
}

/** Whether the picture would show anything. */
export function hasPicture(trees: readonly OwnerTree[]): boolean {
  return trees.some((tree) => tree.nodes.some((node) => roleOf(node, tree)));
}

function roleOfKind(kind: string): MapNode['role'] | undefined {
  if (kind === 'Service') return 'service';
  if (PARENT_KINDS.includes(kind)) return 'gateway';
  return /^(?:ingress|route|mesh)$/.test(WAY_TYPES.get(kind) ?? '') ? 'route' : undefined;
}

function roleOf({ history, depth }: TreeNode, { nodes }: OwnerTree): MapNode['role'] | undefined {
  const { about, object } = history;
  const runsPods = (): boolean =>
    nodes.some((node) => node.history.about.kind === 'Pod') || !!(object.last && podShapeOf(object.last));
  const isRefusedWorkload = (): boolean => !object.last && POD_TEMPLATE_KINDS.includes(about.kind);
  return roleOfKind(about.kind) ?? (depth === 0 && (runsPods() || isRefusedWorkload()) ? 'workload' : undefined);
}

function nodeOf(node: TreeNode, tree: OwnerTree, reads: Disclosure['reads']): MapNode | undefined {
  const role = roleOf(node, tree);
  if (!role) return undefined;
  const { about, object } = node.history;
  const { last } = object;
  const labels = last && { ...podShapeOf(last)?.labels, ...last.metadata.labels };
  return {
    ...identityOf(about),
    role,
    lane: about.id,
    application: APPLICATION_LABELS.map((key) => own(labels, key)).find(Boolean),
    caption: last && reads(about) ? captionOf(last) : undefined,
  };
}

/** A Service's ports, or the host names of a route. */
function captionOf(object: KubeObject): string | undefined {
  const parts = isKind(object, 'Service')
    ? (object.spec.ports ?? []).map(({ port }) => `:${port}`)
    : [
        ...['hostnames', 'hosts'].flatMap((field) => textsAt(object, 'spec', field)),
        ...listAt(object, 'spec', 'rules').map((rule) => textAt(rule, 'host')),
      ];
  const distinct = [...new Set(parts)].filter(Boolean);
  const rest = distinct.length > CAPTIONED_MAX ? ` +${distinct.length - CAPTIONED_MAX}` : '';
  return distinct.slice(0, CAPTIONED_MAX).join(' ') + rest || undefined;
}

function endOf(ref: ObjectRef, byId: ReadonlyMap<string, MapNode>): MapNode {
  return byId.get(laneIdOf(ref)) ?? { ...identityOf(ref), role: roleOfKind(ref.kind) ?? 'workload' };
}

function entranceOf({ to, isNodePort }: Hop, service: MapNode | undefined): MapNode {
  const kind = isNodePort ? 'Node port' : 'Load balancer';
  const { application, lane } = service ?? {};
  return {
    id: `Outside/${laneIdOf(to)}`,
    kind,
    name: 'Outside',
    namespace: to.namespace,
    role: 'entrance',
    application,
    lane,
  };
}

function told(hop: Hop, originTable: OriginTable, disclosure: Disclosure | undefined): Omit<Passage, 'at'> {
  const { answer, open, reason, policy, field } = hop;
  // The reason may name a policy of the snapshot, which an export withholds.
  if (disclosure && answer === 'unknown')
    return { answer, open, reason: reason && 'It is unknown whether this gets through.' };
  if (disclosure && !disclosure.reads(refOf(field.object)))
    return { answer, open, reason: policy && 'A policy of the snapshot blocks it.' };
  const place = originTable.of(field.object.metadata.uid, field.path);
  return { answer, open, reason, policy: policy && identityOf(refOf(policy)), place };
}
