import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Filter } from '../../src/timeline';
import { usePreview } from '../preview';
import { IconButton, Select } from '../ui/controls';
import { Checkbox } from '../toolkit';
import { WHOLE, zoomedOnPlayhead } from '../view';

export function Toolbar(): VNode {
  const { summary, view, change } = usePreview();
  const { filter, folds, range } = view;
  const isWhole = range.to - range.from === 1;
  const narrow = (part: Partial<Filter>): void => change(({ filter }) => ({ filter: { ...filter, ...part } }));
  const zoom = (factor: number): void =>
    change(({ range, at }) => ({ range: zoomedOnPlayhead(range, factor, at, summary.moments) }));
  const choice = (key: 'namespace' | 'kind', label: string, values: readonly string[]): VNode | false => {
    // A chosen value stays in the list even if the new run lacks it, or nothing would explain why no lane is shown.
    const offered = [...new Set([undefined, ...values, filter[key]])];
    const options = offered.map((value) => [value, value ?? `All ${key}s`] as const);
    const choose = (value: string | undefined): void => narrow({ [key]: value });
    const isUseful = values.length > 1 || filter[key] !== undefined;
    return isUseful && <Select label={label} value={filter[key]} options={options} onChange={choose} />;
  };
  return useMemo(
    () => (
      <div class="toolbar">
        <input
          type="search"
          aria-label="Filter by text"
          placeholder="Filter"
          value={filter.text}
          onInput={(event) => narrow({ text: event.currentTarget.value })}
        />
        {choice('namespace', 'Namespace', summary.namespaces)}
        {choice('kind', 'Kind', summary.kinds)}
        <Checkbox checked={filter.onlyChanged} onChange={(onlyChanged) => narrow({ onlyChanged })}>
          Only changed
        </Checkbox>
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
      </div>
    ),
    [summary, filter, folds.all, isWhole],
  );
}
