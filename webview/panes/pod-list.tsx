import type { VNode } from 'preact';
import type { PodCell, PodCells } from '../../src/timeline';
import { STATE_ICONS } from '../ui/icons';
import { splitPodName } from '../ui/names';
import { Icon } from '../ui/text';

interface PodListProps {
  readonly pods: PodCells;
  /** A row for each pod, with its name, instead of a chip. */
  readonly showsNames: boolean;
  readonly selected: string | undefined;
  readonly onSelect: (lane: string) => void;
}

export function PodList({ pods: { cells, more }, showsNames, selected, onSelect }: PodListProps): VNode {
  return (
    <div class={`pod-cells ${showsNames ? 'named' : ''}`}>
      {cells.map((pod) =>
        pod ? (
          <PodChip pod={pod} showsName={showsNames} isSelected={pod.id === selected} onSelect={onSelect} />
        ) : (
          <span class="pod-cell" />
        ),
      )}
      {more !== undefined && <span class="more muted">{more > 0 && `and ${more} more`}</span>}
    </div>
  );
}

interface PodChipProps {
  readonly pod: PodCell;
  readonly showsName?: boolean;
  readonly isSelected: boolean;
  /** It matches the selected Service. */
  readonly isCaptured?: boolean;
  readonly onSelect: (lane: string) => void;
}

export function PodChip({ pod, showsName, isSelected, isCaptured, onSelect }: PodChipProps): VNode {
  return (
    <button
      class={`pod-cell state-${pod.state} ${pod.old ? 'old' : ''} ${isCaptured ? 'captured' : ''}`}
      // Hundreds of tab stops would bury the rest; the lanes reach every pod by keyboard.
      tabIndex={showsName ? 0 : -1}
      title={`${pod.name}: ${pod.label}`}
      aria-label={`Pod ${pod.name}, ${pod.label}`}
      aria-pressed={isSelected}
      onClick={() => onSelect(pod.id)}
    >
      <span class="chip">
        <Icon name={STATE_ICONS[pod.state]} />
      </span>
      {showsName && <PodName name={pod.name} />}
    </button>
  );
}

function PodName({ name }: { name: string }): VNode {
  const [head, suffix] = splitPodName(name);
  return (
    <span class="pod-name">
      <span class="clip">{head}</span>
      <span>{suffix}</span>
    </span>
  );
}
