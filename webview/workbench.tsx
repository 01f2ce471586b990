import type { VNode } from 'preact';
import { clamp } from '../src/timeline';
import { Panes } from './panes/panes';
import { usePreview } from './preview';
import { useSurvivingSelection } from './selection';
import { onDrag, onKeys, useSize } from './ui/input';
import { percent } from './view';
import { Views } from './views';

const WIDE_PX = 960;
const [SPLIT_MIN, SPLIT_MAX, SPLIT_STEP] = [0.15, 0.8, 0.05];

/** The views, with the panes beside them where there is room and below them where there is not. */
export function Workbench(): VNode {
  const preview = usePreview();
  const [ref, { width }] = useSize<HTMLDivElement>();
  const { split, arePanesOpen = width >= WIDE_PX || preview.main === 'timeline' } = preview.view;
  const isWide = width >= WIDE_PX && arePanesOpen;
  useSurvivingSelection();
  const resize = (to: number): void => preview.change(() => ({ split: clamp(to, SPLIT_MIN, SPLIT_MAX) }));
  const [grow, shrink] = [() => resize(split + SPLIT_STEP), () => resize(split - SPLIT_STEP)];
  const drag = onDrag(({ clientX, clientY }) => {
    const box = ref.current?.getBoundingClientRect();
    if (box) resize(isWide ? (box.right - clientX) / box.width : (box.bottom - clientY) / box.height);
  });
  return (
    <div ref={ref} class={`workbench ${isWide ? 'wide' : 'narrow'}`}>
      <Views />
      <div
        class="sash"
        hidden={!arePanesOpen}
        role="separator"
        tabIndex={0}
        aria-label="Size of the panes"
        aria-orientation={isWide ? 'vertical' : 'horizontal'}
        aria-valuenow={Math.round(split * 100)}
        onPointerDown={drag}
        onKeyDown={onKeys({ ArrowLeft: grow, ArrowUp: grow, ArrowRight: shrink, ArrowDown: shrink })}
      />
      <div
        class={`panes ${arePanesOpen ? '' : 'closed'}`}
        style={{ flexBasis: arePanesOpen ? percent(split) : 'auto' }}
      >
        <Panes isOpen={arePanesOpen} />
      </div>
    </div>
  );
}
