import { describe, expect, test } from 'vitest';
import { fitted, magnified, moved, showing } from '../../webview/cluster/camera';
import { type Box, nextAmong } from '../../webview/cluster/geometry';
import { layOut, shapeOf } from '../../webview/cluster/layout';
import { apply } from '../support/play';
import { caller, chart, INGRESS, OPEN, policy, service, together } from './support';

const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Chains of four workloads, each an application, whose first also calls the first of all. */
function cluster(size: number, then = '') {
  const apps = Array.from({ length: size }, (_, i) => {
    const labelled = `{ name: app-${i}, labels: { app.kubernetes.io/part-of: part-${Math.floor(i / 4)} } }`;
    const workload = caller(`app-${i}`, `app-${i % 4 === 3 ? 0 : i + 1}`).replace(`{ name: app-${i} }`, labelled);
    return together(workload, service(`app-${i}`));
  });
  const { ask, summary } = chart(apply(together(INGRESS, ...apps)) + then);
  return { summary, at: (at: number) => ask('picture', { at, filter: OPEN.filter }) };
}

test('no card moves as the moment does', () => {
  const { at, summary } = cluster(
    4,
    `kubectl rollout restart deployment/app-0\n${apply(policy('guard', 'app-1', 81))}`,
  );
  expect(new Set(summary.moments.map((moment) => shapeOf(at(moment)))).size).toBe(1);
});

test.each([
  [8, 0.6],
  [8, 2],
  [200, 1.6],
])('%i workloads at an aspect of %d: no cards overlap, and each is in its frames', (size, aspect) => {
  const picture = cluster(size).at(1);
  const { cards, frames, width, height } = layOut(picture, aspect);
  const boxes = [...cards.values()];
  expect(boxes.filter((a, i) => boxes.slice(i + 1).some((b) => overlap(a, b)))).toEqual([]);
  for (const { id, application } of picture.cards)
    expect(frames.filter((frame) => overlap(frame, cards.get(id)!)).map(({ title }) => title)).toEqual(
      ['default', application].filter(Boolean),
    );
  expect(fitted({ width, height }, { width: 1400, height: 700 }).scale).toBeGreaterThan(0.25);
});

test('a caller stands left of what it calls', () => {
  const { cards } = layOut(cluster(3).at(1), 1);
  const lefts = [0, 1, 2].map((i) => cards.get(`Deployment/default/app-${i}`)!.x);
  expect(lefts[0] < lefts[1] && lefts[1] < lefts[2]).toBe(true);
});

describe('the camera', () => {
  const [picture, room] = [
    { width: 2000, height: 1000 },
    { width: 524, height: 600 },
  ];

  test('fits the picture in the middle', () => expect(fitted(picture, room)).toEqual({ x: 12, y: 175, scale: 0.25 }));

  test('zooms about a point', () =>
    expect(magnified({ x: 0, y: 0, scale: 0.5 }, 2, { x: 100, y: 50 })).toEqual({ x: -100, y: -50, scale: 1 }));

  test('never loses the picture', () =>
    expect(moved({ x: 0, y: 0, scale: 1 }, { x: -9000, y: 9000 }, picture, room)).toEqual({
      x: -1940,
      y: 540,
      scale: 1,
    }));

  test('moves only along the side on which a box is out of view', () =>
    expect(showing({ x: 0, y: 0, scale: 1 }, { x: 900, y: 100, width: 100, height: 20 }, room)).toEqual({
      x: -488,
      y: 0,
      scale: 1,
    }));
});

test('an arrow key leads to the nearest box in its direction', () => {
  const at = (x: number, y: number) => ({ x, y, width: 10, height: 10 });
  const boxes = Object.entries({ far: at(90, 0), aside: at(20, 80), behind: at(-10, 0) });
  expect(
    [
      { x: 1, y: 0 },
      { x: 0, y: 1 },
      { x: 0, y: -1 },
    ].map((way) => nextAmong(boxes, at(0, 0), way)),
  ).toEqual(['far', 'aside', undefined]);
});
