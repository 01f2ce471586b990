import type { VNode } from 'preact';
import type { Filter } from '../src/timeline';
import { usePreview } from './preview';
import { Checkbox } from './toolkit';
import { Select } from './ui/controls';
import { NO_FILTER } from './view';

/** The one filter that all three views follow. */
export function FilterControls(): VNode {
  const { summary, view, change, main } = usePreview();
  const { filter } = view;
  const narrow = (part: Partial<Filter>): void => change(({ filter }) => ({ filter: { ...filter, ...part } }));
  const choice = (key: 'namespace' | 'kind', label: string, values: readonly string[]): VNode | false => {
    // A chosen value stays in the list even if the new run lacks it, or nothing would explain why no lane is shown.
    const offered = [...new Set([undefined, ...values, filter[key]])];
    const options = offered.map((value) => [value, value ?? `All ${key}s`] as const);
    const choose = (value: string | undefined): void => narrow({ [key]: value });
    const isUseful = values.length > 1 || filter[key] !== undefined;
    return isUseful && <Select label={label} value={filter[key]} options={options} onChange={choose} />;
  };
  return (
    <>
      <input
        type="search"
        aria-label="Filter by text"
        placeholder="Filter"
        value={filter.text}
        onInput={(event) => narrow({ text: event.currentTarget.value })}
      />
      {choice('namespace', 'Namespace', summary.namespaces)}
      {choice('kind', 'Kind', summary.kinds)}
      {main !== 'changes' && (
        <Checkbox checked={filter.onlyChanged} onChange={(onlyChanged) => narrow({ onlyChanged })}>
          Only changed
        </Checkbox>
      )}
    </>
  );
}

export function NothingPasses(): VNode {
  const { change } = usePreview();
  return (
    <p class="hint">
      Nothing passes the filter.{' '}
      <button class="link" onClick={() => change(() => ({ filter: NO_FILTER }))}>
        Clear the filter
      </button>
    </p>
  );
}
