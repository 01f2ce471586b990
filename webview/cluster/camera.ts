import { clamp } from '../../src/timeline';
import type { Box, Point, Size } from './geometry';

/** A point of the picture is drawn at `point * scale + camera`. */
export interface Camera extends Point {
  readonly scale: number;
}

const [SCALE_MIN, SCALE_MAX, FIT_MAX] = [0.15, 2, 1.2];
const MARGIN_PX = 12;
/** Below this a card's details cannot be read, so it shows only its name and state. */
export const DETAILED_FROM = 0.66;

export function fitted(picture: Size, room: Size): Camera {
  const shares = [(room.width - 2 * MARGIN_PX) / picture.width, (room.height - 2 * MARGIN_PX) / picture.height];
  const scale = clamp(Math.min(...shares), SCALE_MIN, FIT_MAX);
  const centred = (side: keyof Size): number => Math.max(MARGIN_PX, (room[side] - picture[side] * scale) / 2);
  return { x: centred('width'), y: centred('height'), scale };
}

/** Leaves `anchor`, a point of the room, where it is. */
export function magnified({ x, y, scale }: Camera, factor: number, anchor: Point): Camera {
  const next = clamp(scale * factor, SCALE_MIN, SCALE_MAX);
  const times = next / scale;
  return { x: anchor.x - (anchor.x - x) * times, y: anchor.y - (anchor.y - y) * times, scale: next };
}

const KEPT_IN_VIEW_PX = 60;

/** The picture cannot be pushed out of sight. */
export function moved({ x, y, scale }: Camera, by: Point, picture: Size, room: Size): Camera {
  const held = (offset: number, side: keyof Size): number =>
    clamp(offset, KEPT_IN_VIEW_PX - picture[side] * scale, room[side] - KEPT_IN_VIEW_PX);
  return { x: held(x + by.x, 'width'), y: held(y + by.y, 'height'), scale };
}

/** Moves as little as it takes to show the box. */
export function showing({ x, y, scale }: Camera, box: Box, room: Size): Camera {
  const held = (offset: number, start: number, side: keyof Size): number =>
    clamp(offset, MARGIN_PX - start * scale, room[side] - MARGIN_PX - (start + box[side]) * scale);
  return { x: held(x, box.x, 'width'), y: held(y, box.y, 'height'), scale };
}
