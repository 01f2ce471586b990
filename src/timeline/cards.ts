// Which cards the picture of a cluster has, and on which page. None of it changes with the moment.
import { connectedGroupsOf, ensure, groupBy, groupsOf, memoize } from '../base';
import { compareText } from '../kube';
import { type Filter, isInScope, isNarrowed, keptBy, matchesText } from './filter';
import { memoizeLast } from './memoize-last';
import { paginate } from './pages';
import type { Timeline } from './timeline';
import { type MapNode, nodesById, type Traffic } from './traffic';

/** A node, with the Services that lead to it alone. */
export interface CardNodes {
  readonly node: MapNode;
  readonly services: readonly MapNode[];
}

export interface Page {
  readonly cards: readonly CardNodes[];
  /** The ids of those that fail the filter, and are shown as a neighbour of one that passes. */
  readonly context: ReadonlySet<string>;
}

const SERVICES_MAX = 6;
const PAGE_CARDS_MAX = 240;

/** By the id of each node on a card. They are in order of name, so that a new run moves as few as may be. */
export const cardsOf = memoize((timeline: Timeline) =>
  memoize((traffic: Traffic): ReadonlyMap<string, CardNodes> => {
    const byId = nodesById(traffic);
    const sole = groupsOf(timeline.routes, ({ from }) => from).flatMap(([route, other]) => (other ? [] : route));
    const byWorkload = groupBy(sole, ({ to }) => to);
    const cards = new Map<string, CardNodes>();
    const sorted = traffic.nodes.toSorted(
      (a, b) =>
        compareText(a.namespace ?? '', b.namespace ?? '') || compareText(a.name, b.name) || compareText(a.id, b.id),
    );
    const servicesOf = memoize((node: MapNode) =>
      (node.role === 'workload' ? (byWorkload.get(node.id) ?? []) : [])
        .flatMap(({ from }) => byId.get(from) ?? [])
        .sort((a, b) => compareText(a.name, b.name))
        .slice(0, SERVICES_MAX),
    );
    const merged = new Set(sorted.flatMap(servicesOf));
    for (const node of sorted.filter((each) => !merged.has(each))) {
      const card = { node, services: servicesOf(node) };
      for (const { id } of [node, ...card.services]) cards.set(id, card);
    }
    return cards;
  }),
);

export const pagesOf = memoize((timeline: Timeline) =>
  memoize((traffic: Traffic) => memoizeLast((filter: Filter) => pagesUnder(filter, timeline, traffic))),
);

function pagesUnder(filter: Filter, timeline: Timeline, traffic: Traffic): readonly Page[] {
  const byNode = cardsOf(timeline)(traffic);
  const neighbours = new Map<CardNodes, CardNodes[]>();
  for (const link of [...timeline.routes, ...traffic.connections]) {
    const [from, to] = [byNode.get(link.from), byNode.get(link.to)];
    if (!from || !to) continue;
    ensure(neighbours, from, () => []).push(to);
    ensure(neighbours, to, () => []).push(from);
  }
  const all = [...new Set(byNode.values())];
  const passing = new Set(isNarrowed(filter) ? all.filter(passesOf(timeline, traffic, filter)) : all);
  const shown = all.filter((card) => passing.has(card) || neighbours.get(card)?.some((each) => passing.has(each)));
  const context = new Set(shown.flatMap((card) => (passing.has(card) ? [] : card.node.id)));
  return inPages(shown, neighbours).map((cards) => ({ cards, context }));
}

function passesOf({ lanes }: Timeline, { connections }: Traffic, filter: Filter): (card: CardNodes) => boolean {
  const kept = keptBy(filter, lanes);
  const changing = connections.filter(({ passages }) => passages.some(({ at }) => at > 0));
  const ends = new Set(changing.flatMap(({ from, to }) => [from, to]));
  const passesAlone = (node: MapNode): boolean =>
    isInScope(filter, node) &&
    matchesText(filter, [node.id, node.application, node.caption].join(' ')) &&
    (!filter.onlyChanged || ends.has(node.id));
  return ({ node, services }) => [node, ...services].some((each) => kept.has(each.id) || passesAlone(each));
}

/** A namespace stays on one page if it fits. If it does not, what is connected does. */
function inPages(cards: readonly CardNodes[], neighbours: ReadonlyMap<CardNodes, readonly CardNodes[]>): CardNodes[][] {
  const parts = groupsOf(cards, ({ node }) => node.namespace).flatMap((local): CardNodes[][] => {
    if (local.length <= PAGE_CARDS_MAX) return [local];
    const groups = connectedGroupsOf(local, (card) => neighbours.get(card) ?? []);
    return groups.flatMap((group) => paginate(group, () => 1, PAGE_CARDS_MAX));
  });
  return paginate(parts, ({ length }) => length, PAGE_CARDS_MAX).map((page) => page.flat());
}
