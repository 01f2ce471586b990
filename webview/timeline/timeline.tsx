import type { VNode } from 'preact';
import type { State } from '../../src/timeline';
import { usePreview } from '../preview';
import { zoomFactorOf } from '../ui/input';
import { panned, zoomed } from '../view';
import { RolloutChart } from './chart';
import { Lanes } from './lanes';
import { Playhead, Scrubber } from './scrubber';
import { Stages } from './stages';
import { useTrack } from './track';

const LEGEND: readonly State[] = ['pending', 'starting', 'ready', 'terminating', 'failed'];

export function TimelineView(): VNode {
  const preview = usePreview();
  const { at } = preview.view;
  const [ref, track] = useTrack();
  const onWheel = (event: WheelEvent): void => {
    const { ctrlKey, metaKey, shiftKey, deltaX, deltaY, clientX } = event;
    const isZoom = ctrlKey || metaKey;
    if (!isZoom && !shiftKey && Math.abs(deltaX) <= Math.abs(deltaY)) return;
    event.preventDefault();
    preview.change(({ range }) => ({
      range: isZoom
        ? zoomed(range, zoomFactorOf(event), track.momentAt(clientX) ?? at)
        : panned(range, (deltaX || deltaY) / track.widthPx),
    }));
  };
  return (
    <>
      <div class="plot" onWheel={onWheel}>
        <Scrubber track={track} />
        <Stages track={track} />
        <Lanes track={track} />
        <RolloutChart track={track} />
        <Playhead column={ref} />
      </div>
      <ul class="legend footer" aria-label="Legend">
        {LEGEND.map((state) => (
          <li key={state}>
            <span class={`swatch fill state-${state}`} />
            {state}
          </li>
        ))}
        <li>
          <span class="swatch fill state-ready old" />
          old revision
        </li>
      </ul>
    </>
  );
}
