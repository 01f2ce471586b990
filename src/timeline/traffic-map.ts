// The picture of a cluster at one moment.
import { groupBy, groupsOf, isJsonObject, memoize, own, valueAt } from '../base';
import { formatSelector, type Labels } from '../kube';
import { type CardNodes, cardsOf, pagesOf } from './cards';
import type { Filter } from './filter';
import { laneOf, objectAt, rootOf, subtreeOf } from './lanes';
import type { Fate, Lane, Moment, OriginId, Route, Span } from './model';
import { type Paged, pageNear } from './pages';
import type { PodCell } from './pod-grid';
import { latest, spanAt } from './search';
import type { Lookups, Timeline } from './timeline';
import { type Connection, type ConnectionStatus, statusesAt, type MapNode, type Traffic } from './traffic';

export interface MapQuery {
  readonly at: Moment;
  readonly filter: Filter;
  readonly lane?: string;
  /** By default, the page that holds the lane. */
  readonly page?: number;
  /** A page of many cards lists its pods only for one who has zoomed in on them. */
  readonly isZoomedIn?: boolean;
}

/** One object on a card. */
export interface CardRow extends MapNode {
  readonly fate?: Fate;
  readonly place?: OriginId;
  /** Missing while it does not exist. */
  readonly span?: Pick<Span, 'state' | 'label'>;
  /** For a Service whose last selector matches no pod at any moment: that selector. */
  readonly strayed?: string;
}

/** A workload's pods: how many are in each state and, while they are few, each one. */
export interface CardPods {
  /** The most that there are at any moment. */
  readonly peak: number;
  readonly cells?: readonly PodCell[];
  readonly tally: readonly (Pick<PodCell, 'state' | 'old'> & { readonly count: number })[];
}

/** Its size is the same at every moment. */
export interface Card extends CardRow {
  readonly services: readonly CardRow[];
  readonly pods?: CardPods;
  /** It fails the filter, but is connected to one that passes. */
  readonly isContext?: boolean;
}

/** Between two nodes. One that `selects` leads from a Service with a card of its own to a workload. */
export interface Wire extends Route, ConnectionStatus {
  readonly type: Connection['type'] | 'selects';
  /** It needs room for a policy's name at some moment. */
  readonly isLabelled?: boolean;
}

export interface TrafficMap extends Paged {
  readonly cards: readonly Card[];
  readonly wires: readonly Wire[];
  /** How many more wires there are than a page holds. */
  readonly omitted: number;
  /** The card that holds the selected lane. */
  readonly selected?: string;
  /** The drawn pods that the selected Service captures. */
  readonly captured: readonly string[];
}

export const CELLS_MAX = 20;
const LISTING_CARDS_MAX = 100;
const WIRES_MAX = 2000;

export function trafficMapOf(timeline: Timeline, lookups: Lookups, query: MapQuery): TrafficMap {
  const { at, filter } = query;
  const traffic = lookups.traffic();
  const pages = pagesOf(timeline)(traffic)(filter);
  const byNode = cardsOf(timeline)(traffic);
  const lane = laneOf(timeline, query.lane);
  const selected = lane && (byNode.get(lane.id) ?? byNode.get(rootOf(timeline, lane).id));
  const holding = pages.findIndex(({ cards }) => !!selected && cards.includes(selected));
  const paged = pageNear(query.page ?? holding, pages.length);
  const { cards: shown = [], context } = pages[paged.page] ?? {};
  const cellsMax = shown.length <= LISTING_CARDS_MAX || query.isZoomedIn ? CELLS_MAX : 0;
  const cards = shown.map((each) => cardOf(timeline, each, at, cellsMax, context?.has(each.node.id)));

  const onPage = new Set<CardNodes | undefined>(shown);
  const isDrawn = ({ from, to }: Route): boolean =>
    byNode.get(from) !== byNode.get(to) && onPage.has(byNode.get(from)) && onPage.has(byNode.get(to));
  const selects = (service: string, pod: Lane | undefined): boolean => {
    const selector = selectorAt(timeline, service, at);
    return !!selector && !!pod && !!spanAt(pod.spans, at) && hasLabels(lookups, pod, selector, at);
  };
  const statusOf = statusesAt(timeline, traffic, at);
  const [meant, selecting] = [byInterest(traffic).filter(isDrawn), timeline.routes.filter(isDrawn)];
  const connections = meant.slice(0, WIRES_MAX);
  const routes = selecting.slice(0, WIRES_MAX - connections.length);
  const wires = [
    ...connections.map((connection): Wire => {
      const { from, to, type, passages } = connection;
      return {
        from,
        to,
        type,
        ...statusOf(connection),
        isLabelled: passages.some(({ policy }) => policy) || undefined,
      };
    }),
    ...routes.map(({ from, to }): Wire => {
      const [service, workload] = [laneOf(timeline, from), laneOf(timeline, to)];
      const isLive =
        !!service &&
        !!spanAt(service.spans, at) &&
        !!workload &&
        podsOf(timeline)(workload).some((pod) => selects(from, pod));
      return { from, to, type: 'selects', answer: isLive ? 'yes' : undefined };
    }),
  ];
  const drawn = lane?.kind === 'Service' ? cards.filter(({ namespace }) => namespace === lane.namespace) : [];
  const captured = drawn
    .flatMap(({ pods }) => pods?.cells ?? [])
    .flatMap(({ id }) => (selects(lane?.id ?? '', laneOf(timeline, id)) ? id : []));
  const omitted = meant.length + selecting.length - wires.length;
  return { ...paged, cards, wires, omitted, selected: selected?.node.id, captured };
}

/** Those that change come first, and then those that are blocked, so that a full page drops neither. */
const byInterest = memoize(({ connections }: Traffic) => {
  const rankOf = ({ passages }: Connection): number =>
    passages.length > 1 ? 0 : passages[0]?.answer === 'no' ? 1 : passages[0]?.at === 0 ? 3 : 2;
  return connections.length > WIRES_MAX ? connections.toSorted((a, b) => rankOf(a) - rankOf(b)) : connections;
});

function cardOf(
  timeline: Timeline,
  { node, services }: CardNodes,
  at: Moment,
  cellsMax: number,
  isContext?: boolean,
): Card {
  const lane = node.role === 'workload' ? laneOf(timeline, node.id) : undefined;
  return {
    ...rowOf(timeline, node, at),
    services: services.map((service) => rowOf(timeline, service, at)),
    pods: lane && lane.kind !== 'Pod' ? podsAt(podsOf(timeline)(lane), at, cellsMax) : undefined,
    isContext: isContext === true || undefined,
  };
}

function rowOf(timeline: Timeline, node: MapNode, at: Moment): CardRow {
  const lane = laneOf(timeline, node.lane);
  const span = lane && spanAt(lane.spans, at);
  if (node.role === 'entrance') return { ...node, span: span && { state: 'present', label: '' } };
  const selector = timeline.dangling.includes(node.id) ? selectorAt(timeline, node.id, 1) : undefined;
  return {
    ...node,
    fate: lane?.fate,
    place: lane?.place,
    span: span && { state: span.state, label: span.label },
    strayed: selector && formatSelector({ matchLabels: selector }),
  };
}

function podsAt(pods: readonly Lane[], at: Moment, cellsMax: number): CardPods {
  const cells = pods.flatMap(({ id, name, spans }): PodCell | [] => {
    const span = spanAt(spans, at);
    return span ? { id, name, state: span.state, label: span.label, old: span.old } : [];
  });
  const peak = peakOf(pods);
  const tally = groupsOf(cells, ({ state, old }) => `${state} ${state === 'ready' && !!old}`).map((group) => {
    const [{ state, old }] = group;
    return { state, old: state === 'ready' ? old : undefined, count: group.length };
  });
  return { peak, cells: peak <= cellsMax ? cells : undefined, tally };
}

const peakOf = memoize((pods: readonly Lane[]): number => {
  const edges = pods.flatMap(({ spans }) => spans.flatMap(({ from, to }) => [[from, 1] as const, [to, -1] as const]));
  let [present, peak] = [0, 0];
  for (const [, step] of edges.sort((a, b) => a[0] - b[0] || a[1] - b[1])) peak = Math.max(peak, (present += step));
  return peak;
});

const podsOf = memoize((timeline: Timeline) =>
  memoize((root: Lane): readonly Lane[] => subtreeOf(timeline, root).filter(({ kind }) => kind === 'Pod')),
);

const selectorsOf = memoize(({ selectors }: Timeline) => groupBy(selectors, ({ lane }) => lane));

function selectorAt(timeline: Timeline, service: string, at: Moment): Labels | undefined {
  return latest(selectorsOf(timeline).get(service) ?? [], at)?.labels;
}

function hasLabels(lookups: Lookups, pod: Lane, wanted: Labels, at: Moment): boolean {
  const labels = valueAt(objectAt(lookups, pod, at), ['metadata', 'labels']);
  return isJsonObject(labels) && Object.entries(wanted).every(([key, value]) => own(labels, key) === value);
}
