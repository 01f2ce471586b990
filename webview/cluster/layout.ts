// Cards go into applications, and those into namespaces. At each level, what is connected runs from left to right.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from '@dagrejs/dagre';
import { connectedGroupsOf, ensure, groupsOf, sum } from '../../src/base';
import type { Card, TrafficMap, Wire } from '../../src/timeline';
import { detoursBetween } from './detours';
import { type Box, CARD_PX, type Point, rowsOf, type Size, sizeOf } from './geometry';

export interface Frame extends Box {
  readonly type: 'namespace' | 'application';
  readonly title: string;
  readonly namespace: string | undefined;
}

/** The way of a wire around the cards between its ends. */
export interface Course {
  readonly via: readonly Point[];
  /** The middle of the room that is kept for its label. */
  readonly label?: Point;
}

export interface Layout extends Size {
  readonly cards: ReadonlyMap<string, Box>;
  /** By the id of each node: where its wires start and end. */
  readonly rows: ReadonlyMap<string, Box>;
  readonly frames: readonly Frame[];
  readonly courses: ReadonlyMap<Wire['from'], ReadonlyMap<Wire['to'], Course>>;
}

interface Drawing {
  readonly cards: Map<string, Box>;
  readonly frames: Frame[];
  readonly courses: Map<string, Map<string, Course>>;
}

/** Cards that are laid out among themselves, and move as one. */
interface Block extends Size {
  readonly cards: readonly Card[];
  readonly draw: (at: Point, drawing: Drawing) => void;
}

export const LABEL = { width: 128, height: 20 };
const [GAP_PX, WIRE_PX, PADDING_PX, TITLE_PX] = [14, 52, 12, 32];
/** Ranks are slow to work out for more blocks, and no longer help the eye. */
const RANKED_MAX = 40;
/** A picture of more cards is packed tightly, so that their names can be read when it is fitted. */
const SPACIOUS_MAX = 100;
/** Ranks that need more room than this give way to a grid, if that is much tighter. */
const ROOMY = { width: 1700, height: 1100, times: 1.8 };

/** A key of all that a layout depends on. None of it changes with the moment. */
export function shapeOf({ cards, wires }: TrafficMap): string {
  return JSON.stringify([
    cards.map((card) => [card.id, card.application, sizeOf(card), card.services.map(({ id }) => id)]),
    wires.map(({ from, to, isLabelled }) => [from, to, isLabelled]),
  ]);
}

/** `aspect` is the width of the room over its height. */
export function layOut({ cards, wires }: TrafficMap, aspect: number): Layout {
  const isTight = cards.length > SPACIOUS_MAX;
  const arranged = (blocks: readonly Block[]): Block => {
    if (isTight) return packed(blocks, aspect);
    return packed(
      componentsOf(blocks, wires).map((component) => tidiest(component, aspect)),
      aspect,
    );
  };
  const namespaces = groupsOf(cards, ({ namespace }) => namespace).map((local) => {
    // A tight picture has room for one level of frames.
    const hasFrames = !isTight || local.length === cards.length;
    const blocks = groupsOf(local, ({ application }) => application).flatMap((members) => {
      const [{ application }] = members;
      const isApart = members.length < local.length && members.filter(({ role }) => role !== 'entrance').length > 1;
      const own = members.map(blockOf);
      return hasFrames && application !== undefined && isApart
        ? framed(arranged(own), 'application', application)
        : own;
    });
    return framed(arranged(blocks), 'namespace', local[0].namespace ?? '');
  });
  const whole = arranged(namespaces);
  const drawing: Drawing = { cards: new Map(), frames: [], courses: new Map() };
  whole.draw({ x: 0, y: 0 }, drawing);
  const rows = new Map(
    cards.flatMap((card) => {
      const box = drawing.cards.get(card.id);
      return box ? rowsOf(card, box) : [];
    }),
  );
  if (!isTight) for (const wire of wires) addDetours(wire, rows, drawing);
  return { width: whole.width, height: whole.height, ...drawing, rows };
}

function addDetours(wire: Wire, rows: Layout['rows'], { frames, cards, courses }: Drawing): void {
  const [from, to] = [rows.get(wire.from), rows.get(wire.to)];
  if (!from || !to) return;
  const [leaving, arriving] = detoursBetween(from, to, frames, [...cards.values()]);
  const outward = ensure(courses, wire.from, () => new Map());
  const { via = [], label } = outward.get(wire.to) ?? {};
  outward.set(wire.to, { via: [...leaving, ...via, ...arriving], label });
}

function blockOf(card: Card): Block {
  const size = sizeOf(card);
  return { ...size, cards: [card], draw: (at, { cards }) => cards.set(card.id, { ...at, ...size }) };
}

function framed(inner: Block, type: Frame['type'], title: string): Block {
  const size = { width: inner.width + 2 * PADDING_PX, height: inner.height + TITLE_PX + PADDING_PX };
  return {
    ...size,
    cards: inner.cards,
    draw(at, drawing) {
      drawing.frames.push({ ...at, ...size, type, title, namespace: inner.cards[0]?.namespace });
      inner.draw({ x: at.x + PADDING_PX, y: at.y + TITLE_PX }, drawing);
    },
  };
}

interface BlockWire {
  readonly wire: Wire;
  readonly from: Block;
  readonly to: Block;
}

interface Component {
  readonly blocks: readonly Block[];
  readonly links: readonly BlockWire[];
}

function componentsOf(blocks: readonly Block[], wires: readonly Wire[]): Component[] {
  const holders = new Map<string, Block>();
  for (const block of blocks)
    for (const card of block.cards) for (const { id } of [card, ...card.services]) holders.set(id, block);
  const linksOf = new Map<Block, BlockWire[]>();
  for (const wire of wires) {
    const [from, to] = [holders.get(wire.from), holders.get(wire.to)];
    if (!from || !to || from === to) continue;
    for (const end of [from, to]) ensure(linksOf, end, () => []).push({ wire, from, to });
  }
  const neighboursOf = (block: Block): Block[] => linksOf.get(block)?.flatMap(({ from, to }) => [from, to]) ?? [];
  return connectedGroupsOf(blocks, neighboursOf).map((group) => {
    const members = group.sort((a, b) => blocks.indexOf(a) - blocks.indexOf(b));
    const links = members.flatMap((block) => linksOf.get(block)?.filter(({ from }) => from === block) ?? []);
    return { blocks: members, links };
  });
}

const extentOf = ({ width, height }: Size, aspect: number): number => Math.max(width / aspect, height);

function tidiest(component: Component, aspect: number): Block {
  const grid = packed(component.blocks, aspect, WIRE_PX / 2);
  if (component.links.length === 0 || component.blocks.length > RANKED_MAX) return grid;
  const ranks = ranked(component);
  const isSmall = ranks.width <= ROOMY.width && ranks.height <= ROOMY.height;
  return isSmall || extentOf(ranks, aspect) <= ROOMY.times * extentOf(grid, aspect) ? ranks : grid;
}

function ranked({ blocks, links }: Component): Block {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'LR', ranksep: WIRE_PX, nodesep: GAP_PX, edgesep: 8 });
  const idOf = (block: Block): string => String(blocks.indexOf(block));
  for (const block of blocks) graph.setNode(idOf(block), { width: block.width, height: block.height });
  const pairs = groupsOf(links, ({ from, to }) => `${idOf(from)} ${idOf(to)}`);
  const isLabelled = (pair: readonly BlockWire[]): boolean => pair.some(({ wire }) => wire.isLabelled);
  for (const pair of pairs)
    graph.setEdge(idOf(pair[0].from), idOf(pair[0].to), isLabelled(pair) ? { ...LABEL, labelpos: 'c' } : {});
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    ...{ width, height, cards: blocks.flatMap(({ cards }) => cards) },
    draw(at, drawing) {
      const moved = ({ x = 0, y = 0 }: Partial<Point>): Point => ({ x: at.x + x, y: Math.round(at.y + y) });
      for (const block of blocks) {
        const { x = 0, y = 0 } = graph.node(idOf(block));
        block.draw(moved({ x: x - block.width / 2, y: y - block.height / 2 }), drawing);
      }
      for (const pair of pairs) {
        const edge = graph.edge(idOf(pair[0].from), idOf(pair[0].to));
        const label = isLabelled(pair) ? moved(edge) : undefined;
        const course = { via: passagesOf((edge.points ?? []).map(moved), label), label };
        for (const { wire } of pair) ensure(drawing.courses, wire.from, () => new Map()).set(wire.to, course);
      }
    },
  };
}

/** dagre gives a point in each gap and in each rank that an edge passes. A wire runs level through a rank or a label. */
function passagesOf(points: readonly Point[], label: Point | undefined): Point[] {
  const direction = Math.sign((points.at(-1)?.x ?? 0) - (points[0]?.x ?? 0));
  return points.slice(1, -1).flatMap(({ x, y }, i) => {
    const width = x === label?.x ? LABEL.width : i % 2 === 1 ? CARD_PX : 0;
    return width === 0 ? [] : [-1, 1].map((side) => ({ x: x + (side * direction * width) / 2, y }));
  });
}

/** Fills rows with the blocks, at the width that suits the room best. */
function packed(blocks: readonly Block[], aspect: number, gapPx = GAP_PX): Block {
  const sorted = blocks.toSorted((a, b) => b.cards.length - a.cards.length);
  const even = Math.sqrt(aspect * sum(blocks, ({ width, height }) => (width + gapPx) * (height + gapPx)));
  const widest = Math.max(0, ...blocks.map(({ width }) => width));
  const { places, ...size } = [0.7, 0.85, 1, 1.15, 1.35, 1.7]
    .map((times) => inRows(sorted, Math.max(widest, even * times), gapPx))
    .reduce((best, each) => (extentOf(each, aspect) < extentOf(best, aspect) ? each : best));
  return {
    ...size,
    cards: sorted.flatMap(({ cards }) => cards),
    draw: (at, drawing) => places.forEach(({ x, y }, i) => sorted[i]?.draw({ x: at.x + x, y: at.y + y }, drawing)),
  };
}

function inRows(blocks: readonly Size[], widthMax: number, gapPx: number): Size & { places: Point[] } {
  let [x, y, width, height] = [0, 0, 0, 0];
  const places = blocks.map((block) => {
    if (x > 0 && x + block.width > widthMax) [x, y] = [0, height + gapPx];
    const place = { x, y };
    [width, height] = [Math.max(width, x + block.width), Math.max(height, y + block.height)];
    x += block.width + gapPx;
    return place;
  });
  return { width, height, places };
}
