// The sizes of a card's parts, which the style sheet repeats, and the curves between cards.
import { type Card, CELLS_MAX } from '../../src/timeline';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Box extends Point, Size {}

export const CARD_PX = 196;
const ENTRANCE_PX = 124;
const [HEAD_PX, ROW_PX, FOOT_PX] = [26, 20, 4];
const CHIPS_PER_ROW = 10;
/** Up to so many pods share a row with their workload's status. */
const CHIPS_BESIDE_STATUS = 4;

export function chipRowsOf({ pods }: Card): number {
  const peak = pods?.peak ?? 0;
  return peak <= CHIPS_BESIDE_STATUS ? 0 : peak <= CELLS_MAX ? Math.ceil(peak / CHIPS_PER_ROW) : 1;
}

export function sizeOf(card: Card): Size {
  const warnings = [card, ...card.services].filter(({ strayed }) => strayed !== undefined).length;
  const rows = card.services.length + warnings + 1 + chipRowsOf(card);
  return { width: card.role === 'entrance' ? ENTRANCE_PX : CARD_PX, height: HEAD_PX + rows * ROW_PX + FOOT_PX };
}

/** By id: the card's head, and the row of each of its Services. */
export function rowsOf({ id, services }: Card, { x, y, width }: Box): [string, Box][] {
  const rowOf = (i: number): Box => ({ x, y: y + HEAD_PX + i * ROW_PX, width, height: ROW_PX });
  return [[id, { x, y, width, height: HEAD_PX }], ...services.map(({ id }, i): [string, Box] => [id, rowOf(i)])];
}

export const middleOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

export interface Curve {
  readonly line: string;
  readonly arrow: string;
  readonly middle: Point;
}

const [ARROW_PX, BULGE_PX] = [7, 36];

/** It leaves and arrives level, on the sides that face each other, and passes the points between. */
export function curveBetween(from: Box, to: Box, via: readonly Point[] = []): Curve {
  const [isForward, isBack] = [to.x >= from.x + from.width, to.x + to.width <= from.x];
  const start = { x: isBack ? from.x : from.x + from.width, y: middleOf(from).y };
  const tip = { x: isForward ? to.x : to.x + to.width, y: middleOf(to).y };
  const end = { x: tip.x + (isForward ? -ARROW_PX : ARROW_PX), y: tip.y };
  const arrow = `M${tip.x} ${tip.y}L${end.x} ${end.y - 3.5}v7z`;
  if (!isForward && !isBack) {
    const x = Math.max(start.x, end.x) + BULGE_PX;
    const line = `M${start.x} ${start.y}C${x} ${start.y} ${x} ${end.y} ${end.x} ${end.y}`;
    return { line, arrow, middle: { x: x - BULGE_PX / 4, y: (start.y + end.y) / 2 } };
  }
  const points = [start, ...via, end];
  const parts = points.slice(1).map(({ x, y }, i) => {
    const last = points[i] ?? start;
    return `C${(last.x + x) / 2} ${last.y} ${(last.x + x) / 2} ${y} ${x} ${y}`;
  });
  const last = points.at(-2) ?? start;
  const middle = { x: (last.x + end.x) / 2, y: (last.y + end.y) / 2 };
  return { line: `M${start.x} ${start.y}${parts.join('')}`, arrow, middle };
}

export function styleOf({ x, y, width, height }: Box): Record<string, string> {
  return { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
}

/** The id of the box that lies next in a direction, given as a unit vector. */
export function nextAmong(boxes: Iterable<readonly [string, Box]>, from: Box, direction: Point): string | undefined {
  const origin = middleOf(from);
  let [best, least]: [string | undefined, number] = [undefined, Infinity];
  for (const [id, box] of boxes) {
    const [dx, dy] = [middleOf(box).x - origin.x, middleOf(box).y - origin.y];
    const [ahead, aside] = [dx * direction.x + dy * direction.y, Math.abs(dx * direction.y + dy * direction.x)];
    const cost = ahead + 2 * aside;
    if (ahead > 1 && cost < least) [best, least] = [id, cost];
  }
  return best;
}
