import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { PreviewSource } from '../src/protocol';
import {
  type Answers,
  clockAt,
  countWhile,
  duration,
  type MainView,
  type Moment,
  type Questions,
  type Summary,
  type Topic,
  type WhatIf,
} from '../src/timeline';
import { including, type Tab, type ViewState } from './view';

export type ViewChange = (view: ViewState) => Partial<ViewState>;

/** One result, and the one moment and selection in it that every pane follows. */
export class Preview {
  constructor(
    readonly source: PreviewSource,
    readonly edition: number,
    readonly summary: Summary,
    readonly whatIf: WhatIf,
    readonly view: ViewState,
    readonly change: (change: ViewChange) => void,
  ) {}

  get main(): MainView {
    return this.view.main ?? this.summary.opensOn;
  }

  get lane(): string | undefined {
    return this.view.lane ?? this.summary.focus;
  }

  /**
   * The last moment at which something happened. Panes query this one, so scrubbing between changes sends no request.
   */
  get lastChange(): Moment {
    const { moments } = this.summary;
    return moments[countWhile(moments, (moment) => moment <= this.view.at) - 1] ?? 0;
  }

  goTo(at: Moment): void {
    this.change(({ range }) => ({ at, range: including(range, at) }));
  }

  select(lane: string | undefined, at?: Moment): void {
    if (lane !== undefined) this.change(() => ({ lane }));
    if (at !== undefined) this.goTo(at);
  }

  open(tab: Tab): void {
    this.change(() => ({ tab, arePanesOpen: true }));
  }

  timeAt(at: Moment): string {
    return duration(clockAt(this.summary.axis, at));
  }
}

export const PreviewContext = createContext<Preview | undefined>(undefined);

export function usePreview(): Preview {
  const preview = useContext(PreviewContext);
  if (!preview) throw new Error('A pane was drawn with no result.');
  return preview;
}

/**
 * The latest answer to a query. One request is in flight at a time, so a quick scrub skips moments instead of queueing
 * them.
 */
export function useAnswer<T extends Topic>(topic: T, query: Questions[T]): Answers[T] | undefined {
  const { source, edition } = usePreview();
  const [value, setValue] = useState<Answers[T]>();
  const { current: queue } = useRef<{ next?: Questions[T]; isBusy: boolean }>({ isBusy: false });
  useEffect(() => {
    queue.next = query;
    if (queue.isBusy) return;
    queue.isBusy = true;
    void (async () => {
      for (let next: Questions[T] | undefined; (next = queue.next);) {
        queue.next = undefined;
        const answer = await source.ask(topic, next);
        if (answer !== undefined) setValue(answer);
      }
      queue.isBusy = false;
    })();
  }, [edition, JSON.stringify(query)]);
  return value;
}
