import type { VNode } from 'preact';
import { usePreview } from '../preview';
import { IconButton } from '../ui/controls';
import { WHOLE, zoomedOnPlayhead } from '../view';

export function TimelineActions(): VNode {
  const { summary, view, change } = usePreview();
  const { folds, range } = view;
  const isWhole = range.to - range.from === 1;
  const zoom = (factor: number): void =>
    change(({ range, at }) => ({ range: zoomedOnPlayhead(range, factor, at, summary.moments) }));
  return (
    <div class="actions">
      <IconButton
        icon={folds.all ? 'expand-all' : 'collapse-all'}
        label={folds.all ? 'Unfold all' : 'Fold all'}
        onClick={() => change(() => ({ folds: { all: !folds.all, except: [] } }))}
      />
      <IconButton icon="zoom-in" label="Zoom in" onClick={() => zoom(2)} />
      <IconButton icon="zoom-out" label="Zoom out" isDisabled={isWhole} onClick={() => zoom(0.5)} />
      <IconButton
        icon="screen-full"
        label="Show the whole run"
        isDisabled={isWhole}
        onClick={() => change(() => ({ range: WHOLE }))}
      />
    </div>
  );
}
