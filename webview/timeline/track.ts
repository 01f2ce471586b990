import type { RefObject } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Moment, Window } from '../../src/timeline';
import { usePreview } from '../preview';
import { useSize } from '../ui/input';

/** The column in which time runs, which the ruler, the lanes and the chart share. */
export interface Track {
  readonly window: Window;
  readonly widthPx: number;
  /** Missing left of the column. */
  readonly momentAt: (clientX: number) => Moment | undefined;
}

const COLUMN_PX = 3;

/** The reference goes on an element that is as wide as the column. */
export function useTrack(): [RefObject<HTMLDivElement | null>, Track] {
  const { range } = usePreview().view;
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
  return [ref, track];
}
