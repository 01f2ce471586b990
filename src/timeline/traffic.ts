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

export interface Fare extends Omit<Passage, 'at'> {
  /** Since before the last command that changed any connection. One that is `cut` is still meant. */
  readonly change?: 'added' | 'cut' | 'removed';
}

export interface ConnectionState extends Fare {
  readonly from: MapNode;
  readonly to: MapNode;
}

export const nodesById = memoize(({ nodes }: Traffic) => new Map(nodes.map((node) => [node.id, node])));

/** The moments at which any connection changes, in order. */
const turningPointsOf = memoize(({ connections }: Traffic) =>
  [...new Set(connections.flatMap(({ passages }) => passages.map(({ at }) => at)))].sort((a, b) => a - b),
);

/** Gives how any connection fares at a moment. */
export function faresAt(timeline: Timeline, traffic: Traffic, at: Moment): (connection: Connection) => Fare {
  const before = referenceFor(timeline, traffic, at);
  return ({ passages }) => {
    const { answer, reason, policy, place } = latest(passages, at) ?? {};
    const was = before === undefined ? answer : latest(passages, before)?.answer;
    const [isOpen, wasOpen] = [answer, was].map((each) => each !== undefined && each !== 'no');
    const change = isOpen === wasOpen ? undefined : isOpen ? 'added' : answer ? 'cut' : 'removed';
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
  const fareOf = faresAt(timeline, traffic, at);
  const rankOf = ({ answer, change }: Fare): number => (answer === 'no' ? 0 : change ? 1 : 2);
  return traffic.connections
    .flatMap((connection) => {
      const fare = fareOf(connection);
      const [from, to] = [connection.from, connection.to].map((id) => nodesById(traffic).get(id));
      const isParty = ends.has(connection.from) || ends.has(connection.to) || fare.policy?.id === lane.id;
      return from && to && isParty && (fare.answer ?? fare.change) ? { ...fare, from, to } : [];
    })
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, LISTED_MAX);
}
