import type { VNode } from 'preact';
import type { Wire } from '../../src/timeline';
import { describeConnection, type ConnectionLook, LOOK_ICONS, lookOf } from '../ui/connection-looks';
import { Icon, plain, Spoken } from '../ui/text';
import { curveBetween } from './geometry';
import type { Layout } from './layout';

/** Past so many, only the wires of the selection, and those that change or are blocked, are drawn over the cards. */
const CROWDED_FROM = 60;
const ORDINARY = new Set(['open', 'idle', 'unknown']);

interface WiresProps {
  readonly wires: readonly Wire[];
  readonly layout: Layout;
  /** The nodes of the selected card, or the selected policy. */
  readonly selected: ReadonlySet<string | undefined>;
  readonly onSelect: (lane: string) => void;
}

export function Wires({ wires, layout, selected, onSelect }: WiresProps): VNode {
  const drawn = wires.flatMap((wire) => {
    const [from, to] = [layout.rows.get(wire.from), layout.rows.get(wire.to)];
    const look: ConnectionLook | 'idle' | undefined = lookOf(wire) ?? (wire.type === 'selects' ? 'idle' : undefined);
    if (!from || !to || !look) return [];
    const course = layout.courses.get(wire.from)?.get(wire.to);
    const isSelected = [wire.from, wire.to, wire.policy?.id ?? ''].some((id) => selected.has(id));
    return {
      wire,
      look,
      isSelected,
      room: course?.label,
      key: wire.from + wire.to,
      ...curveBetween(from, to, course?.via),
    };
  });
  type Drawn = (typeof drawn)[number];
  const isCrowded = drawn.length > CROWDED_FROM;
  const isRaised = ({ look, isSelected }: Drawn): boolean => isCrowded && (isSelected || !ORDINARY.has(look));
  const layer = (name: string, holds: (wire: Drawn) => boolean): VNode => (
    <svg class={name} width={layout.width} height={layout.height} aria-hidden="true">
      {drawn.filter(holds).map(({ key, look, isSelected, line, arrow }) => (
        <g key={key} class={`wire connection-${look} ${isSelected ? 'selected' : ''}`}>
          <path d={line} />
          <path class="arrow" d={arrow} />
        </g>
      ))}
    </svg>
  );
  return (
    <>
      {layer(isCrowded ? 'faint' : '', (each) => !isRaised(each))}
      {layer('raised', isRaised)}
      {drawn.map(({ key, wire, look, isSelected, room, middle }) => {
        if (look === 'open' || look === 'idle') return null;
        const { policy } = wire;
        const { x, y } = room ?? middle;
        const label = plain(describeConnection(wire));
        return (
          <button
            key={key}
            class={`wire-label connection-${look}`}
            style={{ left: `${x}px`, top: `${y}px` }}
            // Details lists the same for the keyboard.
            tabIndex={-1}
            title={label}
            onClick={() => onSelect(policy?.id ?? wire.to)}
          >
            <Spoken as={label}>
              <Icon name={policy ? 'shield' : LOOK_ICONS[look]} />
              {policy && (room ?? isSelected) && <span class="clip">{policy.name}</span>}
            </Spoken>
          </button>
        );
      })}
    </>
  );
}
