import type { VNode } from 'preact';
import { clamp } from '../src/timeline';
import { Tabs } from './panes/tabs';
import { usePreview } from './preview';
import { TimelinePane } from './timeline/timeline';
import { onDrag, onKeys, useSize } from './ui/input';
import { percent } from './view';

const WIDE_PX = 960;
const [SPLIT_MIN, SPLIT_MAX, SPLIT_STEP] = [0.15, 0.8, 0.05];

/** The lanes, with the panes beside them where there is room and below them where there is not. */
export function Workbench(): VNode {
  const preview = usePreview();
  const [ref, { width }] = useSize<HTMLDivElement>();
  const isWide = width >= WIDE_PX;
  const { split } = preview.view;
  const resize = (to: number): void => preview.change(() => ({ split: clamp(to, SPLIT_MIN, SPLIT_MAX) }));
  const [grow, shrink] = [() => resize(split + SPLIT_STEP), () => resize(split - SPLIT_STEP)];
  const drag = onDrag(({ clientX, clientY }) => {
    const box = ref.current?.getBoundingClientRect();
    if (box) resize(isWide ? (box.right - clientX) / box.width : (box.bottom - clientY) / box.height);
  });
  return (
    <div ref={ref} class={`workbench ${isWide ? 'wide' : 'narrow'}`}>
      <TimelinePane />
      <div
        class="sash"
        role="separator"
        tabIndex={0}
        aria-label="Size of the panes"
        aria-orientation={isWide ? 'vertical' : 'horizontal'}
        aria-valuenow={Math.round(split * 100)}
        onPointerDown={drag}
        onKeyDown={onKeys({ ArrowLeft: grow, ArrowUp: grow, ArrowRight: shrink, ArrowDown: shrink })}
      />
      <div class="panes" style={{ flexBasis: percent(split) }}>
        {isWide ? (
          <>
            <Tabs label="The cluster" tabs={['cluster', 'nodes', 'events']} />
            <Tabs label="The selection" tabs={['details', 'what-if', 'assumptions']} />
          </>
        ) : (
          <Tabs label="Panes" tabs={['details', 'cluster', 'nodes', 'events', 'what-if', 'assumptions']} />
        )}
      </div>
    </div>
  );
}
