import type { VNode } from 'preact';
import type { Seated, Seats } from '../../src/timeline';
import { STATE_ICONS } from '../ui/icons';
import { Icon } from '../ui/text';

interface SeatListProps {
  readonly seats: Seats;
  /** A row for each pod, with its name, instead of a chip. */
  readonly isNamed: boolean;
  readonly selected: string | undefined;
  /** The pods that the selected Service captures. */
  readonly captured?: ReadonlySet<string>;
  readonly onSelect: (lane: string) => void;
}

export function SeatList({ seats: { seats, more }, isNamed, selected, captured, onSelect }: SeatListProps): VNode {
  const seatOf = (pod: Seated): VNode => (
    <button
      class={`seat state-${pod.state} ${pod.old ? 'old' : ''} ${captured?.has(pod.id) ? 'captured' : ''}`}
      // Hundreds of tab stops would bury the rest; the lanes reach every pod by keyboard.
      tabIndex={isNamed ? 0 : -1}
      title={`${pod.name}: ${pod.label}`}
      aria-label={`Pod ${pod.name}, ${pod.label}`}
      aria-pressed={pod.id === selected}
      onClick={() => onSelect(pod.id)}
    >
      <span class="chip">
        <Icon name={STATE_ICONS[pod.state]} />
      </span>
      {isNamed && (
        <span class="clip tail">
          <bdi>{pod.name}</bdi>
        </span>
      )}
    </button>
  );
  return (
    <div class={`seats ${isNamed ? 'named' : ''}`}>
      {seats.map((pod) =>
        pod ? (
          seatOf(pod)
        ) : (
          <span class="seat vacant">
            <span class="chip" />
          </span>
        ),
      )}
      {more !== undefined && <span class="more muted">{more > 0 && `and ${more} more`}</span>}
    </div>
  );
}
