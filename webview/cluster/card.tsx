import type { ComponentChildren, VNode } from 'preact';
import { shortKind } from '../../src/base';
import type { Card, CardPods, CardRow, State } from '../../src/timeline';
import { PodChip } from '../panes/pod-list';
import { Status } from '../ui/controls';
import { FATE_ICONS, kindIcon, STATE_ICONS } from '../ui/icons';
import { Icon, Spoken } from '../ui/text';
import { type Box, chipRowsOf, styleOf } from './geometry';

export interface Selection {
  readonly lane: string | undefined;
  /** The node that Tab reaches. The arrow keys lead on from there. */
  readonly stop: string | undefined;
  readonly captured: ReadonlySet<string>;
  readonly select: (node: Pick<CardRow, 'id' | 'lane'>) => void;
  readonly reveal: (row: CardRow) => void;
}

interface CardBoxProps {
  readonly card: Card;
  readonly box: Box;
  readonly isSelected: boolean;
  readonly isDetailed: boolean;
  readonly selection: Selection;
}

export function CardBox({ card, box, isSelected, isDetailed, selection }: CardBoxProps): VNode {
  const { kind, name, role, span, fate, isContext } = card;
  const classes = [span ? `state-${gravestIn(card)}` : 'absent', isSelected && 'selected', isContext && 'context'];
  return (
    <div
      class={`card role-${role} ${classes.filter(Boolean).join(' ')}`}
      style={{ ...styleOf(box), '--letters': lettersOf(name) }}
    >
      <Stop row={card} look="head" selection={selection}>
        {(isDetailed || (role !== 'workload' && role !== 'entrance')) && (
          <Icon name={role === 'entrance' ? 'cloud' : kindIcon(kind)} />
        )}
        <b class="clip">{name}</b>
        {fate && fate !== 'unchanged' && (
          <span class={`fate fate-${fate}`}>
            <Icon name={FATE_ICONS[fate]} />
          </span>
        )}
      </Stop>
      {isDetailed ? (
        <Body card={card} selection={selection} />
      ) : (
        card.pods && <Tally pods={card.pods} showsCounts={false} />
      )}
    </div>
  );
}

function Body({ card, selection }: Pick<CardBoxProps, 'card' | 'selection'>): VNode {
  const { kind, services, pods, caption, span } = card;
  const chips = pods && <Pods pods={pods} selection={selection} />;
  const hasOwnRow = chipRowsOf(card) > 0;
  const lead = !hasOwnRow && pods?.cells?.length ? chips : <span class="clip">{caption ?? shortKind(kind)}</span>;
  return (
    <>
      {services.map((service) => (
        <Stop
          key={service.id}
          row={service}
          look={`line service ${service.span ? '' : 'absent'}`}
          selection={selection}
        >
          <Icon name="plug" />
          <span class="clip">{service.name === card.name ? 'Service' : service.name}</span>
          <span class="muted">{service.caption}</span>
          {service.span?.state === 'empty' && (
            <span class="status state-empty">
              <Icon name={STATE_ICONS.empty} />
            </span>
          )}
        </Stop>
      ))}
      {[card, ...services].map(
        ({ id, strayed }) =>
          strayed !== undefined && (
            <div key={id} class="line strayed" title={`No pod matches ${strayed}`}>
              <Icon name="warning" />
              <span class="clip">
                No pod has <code>{strayed}</code>
              </span>
            </div>
          ),
      )}
      <div class="line muted">
        {lead}
        {span ? <Status span={span} /> : <span class="status">{absenceOf(card)}</span>}
      </div>
      {hasOwnRow && <div class="chip-rows">{chips}</div>}
    </>
  );
}

function Tally({ pods: { tally }, showsCounts }: { pods: CardPods; showsCounts: boolean }): VNode {
  return (
    <div class="tally">
      {tally.map(({ state, old, count }) => (
        <span
          key={`${state} ${old ?? ''}`}
          class={`fill state-${state} ${old ? 'old' : ''}`}
          style={{ flexGrow: count }}
          title={`${count} ${state}${old ? ', of an old revision' : ''}`}
        >
          {showsCounts && count}
        </span>
      ))}
    </div>
  );
}

function Pods({ pods, selection }: { pods: CardPods; selection: Selection }): VNode {
  const { cells } = pods;
  if (!cells) return <Tally pods={pods} showsCounts />;
  return (
    <div class="pod-cells">
      {cells.map((pod) => (
        <PodChip
          key={pod.id}
          pod={pod}
          isSelected={pod.id === selection.lane}
          isCaptured={selection.captured.has(pod.id)}
          onSelect={(id) => selection.select({ id, lane: id })}
        />
      ))}
    </div>
  );
}

interface StopProps {
  readonly row: CardRow;
  readonly look: string;
  readonly selection: Selection;
  readonly children: ComponentChildren;
}

function Stop({ row, look, selection: { lane, stop, select, reveal }, children }: StopProps): VNode {
  const { id, kind, name, caption, span, fate } = row;
  const facts = [
    `${shortKind(kind)} ${name}`,
    caption,
    span ? span.label : absenceOf(row),
    fate !== 'unchanged' && fate,
  ];
  const label = [...new Set(facts)].filter(Boolean).join(', ');
  return (
    <button
      id={stopIdOf(id)}
      class={`entry ${look}`}
      title={label}
      tabIndex={id === stop ? 0 : -1}
      aria-pressed={id === lane}
      onClick={() => select(row)}
      onDblClick={() => reveal(row)}
    >
      <Spoken as={label}>{children}</Spoken>
    </button>
  );
}

const WORD_MAX = 17;

/** The letters that a line must hold. A word that is too long for one is broken near its middle. */
function lettersOf(name: string): number {
  const longest = Math.max(...name.split('-').map(({ length }) => length));
  return 1 + (longest > WORD_MAX ? Math.ceil(longest * 0.65) : longest);
}

export const stopIdOf = (node: string): string => `node-${encodeURIComponent(node)}`;

function absenceOf({ lane, fate }: CardRow): string {
  if (lane === undefined) return 'not in this run';
  return fate === 'refused' || fate === 'deleted' ? fate : 'absent';
}

const BY_GRAVITY: readonly State[] = ['failed', 'empty', 'pending', 'starting', 'terminating', 'ready', 'completed'];

function gravestIn({ span, services, pods, fate }: Card): State {
  if (fate === 'refused') return 'failed';
  const parts = [span, ...services.map((each) => each.span), ...(pods?.tally ?? [])];
  return BY_GRAVITY.find((state) => parts.some((part) => part?.state === state)) ?? 'present';
}
