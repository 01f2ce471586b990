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
  /** The pods that match the selected Service. */
  readonly captured?: ReadonlySet<string>;
  readonly onSelect: (lane: string) => void;
}

export function PodList({ pods: { cells, more }, showsNames, selected, captured, onSelect }: PodListProps): VNode {
  const buttonOf = (pod: PodCell): VNode => (
    <button
      class={`pod-cell state-${pod.state} ${pod.old ? 'old' : ''} ${captured?.has(pod.id) ? 'captured' : ''}`}
      // Hundreds of tab stops would bury the rest; the lanes reach every pod by keyboard.
      tabIndex={showsNames ? 0 : -1}
      title={`${pod.name}: ${pod.label}`}
      aria-label={`Pod ${pod.name}, ${pod.label}`}
      aria-pressed={pod.id === selected}
      onClick={() => onSelect(pod.id)}
    >
      <span class="chip">
        <Icon name={STATE_ICONS[pod.state]} />
      </span>
      {showsNames && <PodName name={pod.name} />}
    </button>
  );
  return (
    <div class={`pod-cells ${showsNames ? 'named' : ''}`}>
      {cells.map((pod) =>
        pod ? (
          buttonOf(pod)
        ) : (
          <span class="pod-cell vacant">
            <span class="chip" />
          </span>
        ),
      )}
      {more !== undefined && <span class="more muted">{more > 0 && `and ${more} more`}</span>}
    </div>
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
