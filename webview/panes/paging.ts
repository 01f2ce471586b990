import { useState } from 'preact/hooks';
import { countWhile, type Moment } from '../../src/timeline';
import { usePreview } from '../preview';

/** A page that the user turned to, until what the pane follows changes. */
export function usePage(followed: unknown): [number | undefined, (page: number) => void] {
  const [turned, setTurned] = useState<{ page: number; followed: unknown }>();
  return [turned && turned.followed === followed ? turned.page : undefined, (page) => setTurned({ page, followed })];
}

/** The last moment at which something happened. The cluster is the same since, so there is nothing new to ask. */
export function useLastChange(): Moment {
  const { summary, view } = usePreview();
  return summary.moments[countWhile(summary.moments, (moment) => moment <= view.at) - 1] ?? 0;
}
