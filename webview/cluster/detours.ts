// A wire that passed under a card would seem to start there. So one that leaves its frame goes along the frame's foot.
import { type Box, middleOf, type Point } from './geometry';

const [TURN_PX, FOOT_PX] = [40, 6];

const holds = (frame: Box, box: Box): boolean =>
  box.x >= frame.x && box.x < frame.x + frame.width && box.y >= frame.y && box.y < frame.y + frame.height;

/** The points to pass on the way from one row to another, before and after the room between their frames. */
export function detoursBetween(
  from: Box,
  to: Box,
  frames: readonly Box[],
  cards: readonly Box[],
): [leaving: Point[], arriving: Point[]] {
  const direction = to.x >= from.x + from.width ? 1 : to.x + to.width <= from.x ? -1 : 0;
  if (direction === 0) return [[], []];
  const wayOut = (row: Box, other: Box, side: number): Point[] => {
    const edgeOf = ({ x, width }: Box): number => (side > 0 ? x + width : x);
    const points: Point[] = [];
    let at = { x: edgeOf(row), y: middleOf(row).y };
    for (const frame of frames.filter((each) => holds(each, row) && !holds(each, other)).toReversed()) {
      const { x, y } = at;
      const isInTheWay = (card: Box): boolean =>
        holds(frame, card) &&
        (middleOf(card).x - x) * side > 0 &&
        y >= card.y - FOOT_PX &&
        y <= card.y + card.height + FOOT_PX;
      const isPassed = (edgeOf(frame) - middleOf(other).x) * side > 0;
      if (isPassed) break;
      at = { x: edgeOf(frame), y };
      if (cards.some(isInTheWay)) {
        at = { ...at, y: frame.y + frame.height - FOOT_PX };
        points.push({ x: x + side * TURN_PX, y: at.y });
      }
      points.push(at);
    }
    return points;
  };
  return [wayOut(from, to, direction), wayOut(to, from, -direction).toReversed()];
}
