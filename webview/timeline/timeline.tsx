import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Moment, State, Window } from '../../src/timeline';
import { usePreview } from '../preview';
import { useSize } from '../ui/input';
import { panned, percent, shareOf, zoomed } from '../view';
import { RolloutChart } from './chart';
import { Lanes } from './lanes';
import { Scrubber } from './scrubber';
import { Toolbar } from './toolbar';

/** The column in which time runs, which the ruler, the lanes and the chart share. */
export interface Track {
  readonly window: Window;
  readonly widthPx: number;
  /** Missing left of the column. */
  readonly momentAt: (clientX: number) => Moment | undefined;
}

const COLUMN_PX = 3;
const WHEEL_PX_PER_DOUBLING = 240;
const LEGEND: readonly State[] = ['pending', 'starting', 'ready', 'terminating', 'failed'];

export function TimelinePane(): VNode {
  const preview = usePreview();
  const { range, at } = preview.view;
  const [ref, { width }] = useSize<HTMLDivElement>();
  const track = useMemo<Track>(
    () => ({
      // The first question goes out before the column is measured, and a coarse answer would merge its bars.
      window: { ...range, columns: Math.max(1, Math.round((width || window.innerWidth) / COLUMN_PX)) },
      widthPx: width,
      momentAt(clientX) {
        const share = (clientX - (ref.current?.getBoundingClientRect().left ?? 0)) / width;
        return share < 0 ? undefined : share >= 1 ? range.to : range.from + share * (range.to - range.from);
      },
    }),
    [range, width],
  );
  const onWheel = (event: WheelEvent): void => {
    const { ctrlKey, metaKey, shiftKey, deltaX, deltaY, clientX } = event;
    const isZoom = ctrlKey || metaKey;
    if (!isZoom && !shiftKey && Math.abs(deltaX) <= Math.abs(deltaY)) return;
    event.preventDefault();
    preview.change(({ range }) => ({
      range: isZoom
        ? zoomed(range, 2 ** (-deltaY / WHEEL_PX_PER_DOUBLING), track.momentAt(clientX) ?? at)
        : panned(range, (deltaX || deltaY) / width),
    }));
  };
  return (
    <section class="timeline" aria-label="Timeline">
      <Toolbar />
      <div class="plot" onWheel={onWheel}>
        <Scrubber track={track} />
        <Lanes track={track} />
        <RolloutChart track={track} />
        <div ref={ref} class="overlay">
          {at >= range.from && at <= range.to && <div class="playhead" style={{ left: percent(shareOf(range, at)) }} />}
        </div>
      </div>
      <ul class="legend" aria-label="Legend">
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
    </section>
  );
}
