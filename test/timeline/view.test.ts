import { expect, test } from 'vitest';
import { splitPodName } from '../../webview/ui/names';
import { shareOf, WHOLE, zoomedOnPlayhead } from '../../webview/view';

const MOMENTS = [0, 0.1, 0.84, 1];
const zoomThrice = (at: number) =>
  [2, 2, 2].reduce((range, factor) => zoomedOnPlayhead(range, factor, at, MOMENTS), WHOLE);

test('zooming in at the end closes in on the last change', () => {
  expect(shareOf(zoomThrice(1), 0.84)).toBeCloseTo(0.5);
});

test('zooming in elsewhere leaves the playhead where it is', () => {
  expect(shareOf(zoomThrice(0.3), 0.3)).toBeCloseTo(0.3);
});

test.each([
  ['cartservice-768b5848b5-7mzgr', '-7mzgr'],
  ['db-0', '-0'],
  ['nightly-maintenance', ''],
])('%s keeps the suffix "%s" when it is cut', (name, suffix) => {
  expect(splitPodName(name)).toEqual([name.replace(suffix, ''), suffix]);
});
