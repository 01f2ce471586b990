import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { shortKind } from '../../src/base';
import { clamp, type Card, type TrafficMap, type Edge } from '../../src/timeline';
import { useAnswer, usePreview, type Preview } from '../preview';
import { Pager, Revision, Status, usePage } from '../ui/controls';
import { kindIcon } from '../ui/icons';
import { useSize } from '../ui/input';
import { Icon } from '../ui/text';
import { showsNames, layOut, noPodsIdOf, offsetOf, shapeOf, type Box, type Layout } from './layout';
import { PodList } from './pod-list';

const SCALE_MIN = 0.8;

export function ClusterPane(): VNode {
  const preview = usePreview();
  const { lane } = preview;
  const [page, turnTo] = usePage(lane);
  const [ref, { width }] = useSize<HTMLDivElement>();
  const picture = useAnswer('picture', { at: preview.lastChange, lane, page });
  const shape = useMemo(() => picture && shapeOf(picture), [picture]);
  const layout = useMemo(() => picture && layOut(picture, width), [shape, width]);
  const drawing = useMemo(() => picture && layout && draw(picture, layout, width, preview), [picture, layout, lane]);
  useEffect(() => {
    ref.current?.querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [lane, shape]);
  return (
    <div ref={ref}>
      {picture && <Pager {...picture} onTurn={turnTo} />}
      {picture?.cards.length === 0 ? <p class="muted">This run has no pod, Service or Ingress.</p> : drawing}
    </div>
  );
}

function draw({ cards, edges }: TrafficMap, { width, height, boxes }: Layout, roomPx: number, preview: Preview): VNode {
  const captured = new Set(edges.flatMap(({ from, pods }) => (from === preview.lane ? pods : [])));
  const dangling = cards.filter(({ selectsNothing }) => selectsNothing);
  const loose = dangling.map(({ id }): Edge => ({ from: id, to: noPodsIdOf(id), live: false, pods: [] }));
  const curveOf = ({ from, to, pods }: Edge): string => {
    const [start, end] = [boxes.get(from), boxes.get(to)];
    if (!start || !end) return '';
    const card = cards.find(({ id }) => id === to);
    const offset = card && pods.length === 1 ? offsetOf(card, pods[0] ?? '') : undefined;
    const [x1, y1, x2, y2] = [
      start.x + start.width,
      start.y + start.height / 2,
      end.x,
      end.y + (offset ?? end.height / 2),
    ];
    const middle = (x1 + x2) / 2;
    return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2 - 5} ${y2}H${x2}m-5 -3l5 3l-5 3`;
  };
  return (
    <div
      class="picture"
      style={{ width: `${width}px`, height: `${height}px`, zoom: clamp(roomPx / width, SCALE_MIN, 1) }}
    >
      <svg width={width} height={height} aria-hidden="true">
        {[...edges, ...loose].map((wire) => (
          <path
            key={wire.from + wire.to}
            class={`wire ${wire.live ? '' : 'dead'} ${wire.from === preview.lane ? 'selected' : ''}`}
            d={curveOf(wire)}
          />
        ))}
      </svg>
      {cards.map((card) => (
        <CardBox key={card.id} card={card} box={boxes.get(card.id)} captured={captured} preview={preview} />
      ))}
      {dangling.map(({ id, name, selector }) => (
        <div key={noPodsIdOf(id)} class="card nothing" style={styleOf(boxes.get(noPodsIdOf(id)))}>
          <div class="card-head" title={`Service ${name} selects ${selector ?? ''}`}>
            <span class="line">
              <Icon name="warning" />
              <b>No pod matches</b>
            </span>
            <span class="line">
              <code class="clip">{selector}</code>
            </span>
          </div>
        </div>
      ))}
    </div>
  );
}

interface CardBoxProps {
  readonly card: Card;
  readonly box: Box | undefined;
  readonly captured: ReadonlySet<string>;
  readonly preview: Preview;
}

function CardBox({ card, box, captured, preview }: CardBoxProps): VNode {
  const { id, kind, name, span, fate, selector } = card;
  const select = (lane: string): void => preview.select(lane);
  return (
    <div class={`card ${span ? '' : 'absent'} ${id === preview.lane ? 'selected' : ''}`} style={styleOf(box)}>
      <button
        class="entry card-head"
        title={selector === undefined ? `${kind} ${name}` : `${kind} ${name} selects ${selector}`}
        aria-pressed={id === preview.lane}
        onClick={() => select(id)}
      >
        <span class="line">
          <Icon name={kindIcon(kind)} />
          <b class="clip">{name}</b>
        </span>
        <span class="line muted">
          <span class="clip">{shortKind(kind)}</span>
          {span ? <Status span={span} /> : <span class="status">{fate === 'refused' ? 'refused' : 'absent'}</span>}
        </span>
      </button>
      {kind !== 'Pod' &&
        card.podGroups.map(({ owner, ...cells }) => (
          <div key={owner?.id}>
            {owner && (
              <button
                class="entry line muted"
                aria-pressed={owner.id === preview.lane}
                onClick={() => select(owner.id)}
              >
                <span>{owner.kind}</span>
                <span class="clip">{owner.name.replace(`${name}-`, '')}</span>
                <Revision revision={owner.revision} />
              </button>
            )}
            <PodList
              pods={cells}
              showsNames={showsNames(card)}
              selected={preview.lane}
              captured={captured}
              onSelect={select}
            />
          </div>
        ))}
    </div>
  );
}

function styleOf(box: Box | undefined): Record<string, string> | undefined {
  return box && { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px` };
}
