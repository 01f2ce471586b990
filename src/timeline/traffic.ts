// Who sends traffic to whom in a run, and how that fares at a moment.
import { countWhile, memoize } from '../base';
import { laneOf, rootOf } from './lanes';
import type { Identity, Lane, Moment, OriginId } from './model';
import { latest } from './search';
import type { Lookups, Timeline } from './timeline';

/** Something that traffic passes. An `entrance` is a load balancer or a node port, and no object. */
export interface MapNode extends Identity {
  readonly role: 'entrance' | 'gateway' | 'route' | 'service' | 'workload';
  /** What a click selects. Missing for an object that is named, but is not in the run. */
  readonly lane?: string;
  readonly application?: string;
  /** Its ports or host names. */
  readonly caption?: string;
}

/** How a connection fares from one moment on. There is no answer while it is not meant. */
export interface Passage {
  readonly at: Moment;
  readonly answer?: 'yes' | 'no' | 'unknown';
  /** The ports on which it gets through, or may. */
  readonly open?: readonly string[];
  /** A sentence on what blocks it, or on why that is unknown. */
  readonly reason?: string;
  readonly policy?: Identity;
  /** The field that blocks it, or else the one that asks for it. */
  readonly place?: OriginId;
}

export interface Connection {
  readonly from: string;
  readonly to: string;
  readonly type: 'entrance' | 'attachment' | 'route' | 'call';
  readonly passages: readonly Passage[];
}

export interface Traffic {
  readonly nodes: readonly MapNode[];
  readonly connections: readonly Connection[];
}

export interface ConnectionStatus extends Omit<Passage, 'at' | 'open'> {
  /** Since before the last command that changed any connection. One that is `cut` is still meant. */
  readonly change?: 'added' | 'cut' | 'removed';
}

export interface ConnectionState extends ConnectionStatus {
  readonly from: MapNode;
  readonly to: MapNode;
}

export const nodesById = memoize(({ nodes }: Traffic) => new Map(nodes.map((node) => [node.id, node])));

/** The moments at which any connection changes, in order. */
const turningPointsOf = memoize(({ connections }: Traffic) =>
  [...new Set(connections.flatMap(({ passages }) => passages.map(({ at }) => at)))].sort((a, b) => a - b),
);

type Ports = Pick<Passage, 'answer' | 'open'>;

/** A connection on several ports is cut if one that was open is lost while it is blocked, whatever the others do. */
export function changeBetween(before: Ports | undefined, after: Ports | undefined): ConnectionStatus['change'] {
  const [was, is] = [before?.open ?? [], after?.open ?? []];
  if (!after?.answer) return was.length > 0 ? 'removed' : undefined;
  if (after.answer === 'no' && was.some((port) => !is.includes(port))) return 'cut';
  const wasClosed = was.length === 0 || before?.answer === 'no';
  return wasClosed && is.some((port) => !was.includes(port)) ? 'added' : undefined;
}

/** Gives how any connection fares at a moment. */
export function statusesAt(
  timeline: Timeline,
  traffic: Traffic,
  at: Moment,
): (connection: Connection) => ConnectionStatus {
  const before = referenceFor(timeline, traffic, at);
  return ({ passages }) => {
    const now = latest(passages, at);
    const { answer, reason, policy, place } = now ?? {};
    const change = before === undefined ? undefined : changeBetween(latest(passages, before), now);
    return { answer, reason, policy, place, change };
  };
}

/** The moment to compare with. A first install has none: all of it is new. */
function referenceFor(timeline: Timeline, traffic: Traffic, at: Moment): Moment | undefined {
  const points = turningPointsOf(traffic);
  const last = points[countWhile(points, (point) => point <= at) - 1] ?? 0;
  const step = timeline.summary.steps.findLast(({ from }) => from <= last);
  if (!step) return undefined;
  const before = step.from - Number.EPSILON;
  const existed = ({ lane }: MapNode): boolean => (laneOf(timeline, lane)?.spans[0]?.from ?? 1) <= before;
  return traffic.nodes.some(existed) ? before : undefined;
}

const LISTED_MAX = 50;

/** For a workload or its pods, those through its Services too. What goes wrong or changes comes first. */
export function connectionsOf(timeline: Timeline, lookups: Lookups, lane: Lane, at: Moment): ConnectionState[] {
  const traffic = lookups.traffic();
  const { id: root } = rootOf(timeline, lane);
  const ends = new Set([lane.id, root, ...timeline.routes.flatMap(({ from, to }) => (to === root ? from : []))]);
  const statusOf = statusesAt(timeline, traffic, at);
  const rankOf = ({ answer, change }: ConnectionStatus): number => (answer === 'no' ? 0 : change ? 1 : 2);
  return traffic.connections
    .flatMap((connection) => {
      const status = statusOf(connection);
      const [from, to] = [connection.from, connection.to].map((id) => nodesById(traffic).get(id));
      const isParty = ends.has(connection.from) || ends.has(connection.to) || status.policy?.id === lane.id;
      return from && to && isParty && (status.answer ?? status.change) ? { ...status, from, to } : [];
    })
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, LISTED_MAX);
}
