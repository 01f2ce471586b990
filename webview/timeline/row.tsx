import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { shortKind } from '../../src/base';
import { clamp, spanAt, type Moment, type Row, type Span } from '../../src/timeline';
import { usePreview, type Preview } from '../preview';
import { Revision } from '../ui/controls';
import { FATE_ICONS, kindIcon, MARK_ICONS } from '../ui/icons';
import { splitPodName } from '../ui/names';
import { Icon, plain } from '../ui/text';
import { extentOf, percent, shareOf } from '../view';
import type { Track } from './track';

export const ROW_PX = 22;
const INDENT_PX = 10;
const LETTER_PX = 6.2;
const LABEL_INSET_PX = 5;
const CUT_LABEL_MIN_PX = 64;
const MARK_PX = 10;

interface LaneRowProps {
  readonly row: Row;
  readonly index: number;
  readonly track: Track;
  readonly onPick: (row: Row, event: MouseEvent) => void;
  readonly onFold: (row: Row, folded: boolean) => void;
  readonly onOpen: (row: Row) => void;
}

export function rowIdOf(index: number): string {
  return `lane-${index}`;
}

export function LaneRow({ row, index, track, onPick, onFold, onOpen }: LaneRowProps): VNode {
  const preview = usePreview();
  const { kind, name, namespace, depth, descendants, folded, fate, revision } = row;
  const span = spanAt(row.spans, preview.view.at);
  const scope = depth === 0 && preview.summary.namespaces.length > 1 ? namespace : undefined;
  const spoken = [`${kind} ${name}`, scope, fate, revision?.old && 'old revision', span ? span.label : 'absent'];
  const toggle = (event: MouseEvent): void => {
    event.stopPropagation();
    onFold(row, !folded);
  };
  // Each block that scrolls in brings new copies of the rows that are already drawn.
  const signature = useMemo(() => JSON.stringify(row), [row]);
  const content = useMemo(
    () => (
      <>
        <div
          class="label"
          aria-hidden="true"
          style={{ paddingLeft: `${4 + depth * INDENT_PX}px` }}
          title={`${kind} ${name}`}
        >
          <span class="twistie" onClick={descendants > 0 ? toggle : undefined}>
            {descendants > 0 && <Icon name={folded ? 'chevron-right' : 'chevron-down'} />}
          </span>
          <Icon name={kindIcon(kind)} />
          <Name row={row} />
          <span class="kind">
            <span class="clip">{scope ? `${shortKind(kind)} · ${scope}` : shortKind(kind)}</span>
          </span>
          <Revision revision={revision} />
          {fate && fate !== 'unchanged' && (
            <span class={`fate fate-${fate}`} title={fate}>
              <Icon name={FATE_ICONS[fate]} />
            </span>
          )}
        </div>
        <Bars row={row} track={track} preview={preview} />
      </>
    ),
    [signature, track, preview.summary],
  );
  return (
    <div
      id={rowIdOf(index)}
      class={`lane ${kind === 'Pod' ? 'pod' : 'owner'} ${span ? '' : 'absent'}`}
      style={{ top: `${index * ROW_PX}px` }}
      role="treeitem"
      aria-level={depth + 1}
      aria-expanded={descendants > 0 ? !folded : undefined}
      aria-selected={row.id === preview.lane}
      onClick={(event) => onPick(row, event)}
      onDblClick={() => onOpen(row)}
    >
      <span class="spoken">{spoken.filter(Boolean).join(', ')}</span>
      {content}
    </div>
  );
}

/** A generated name repeats its owner's, which is the part to cut. */
function Name({ row: { kind, name, parent } }: { row: Row }): VNode {
  const owner = parent?.slice(parent.lastIndexOf('/') + 1) ?? '';
  const prefix = name.startsWith(`${owner}-`) ? (kind === 'Pod' ? splitPodName(name)[0] : owner) : '';
  return (
    <span class="name">
      {prefix && <span class="prefix clip">{prefix}</span>}
      <span class="clip">{name.slice(prefix.length)}</span>
    </span>
  );
}

function Bars({ row, track: { window, widthPx }, preview }: { row: Row; track: Track; preview: Preview }): VNode {
  const pxOf = (at: Moment): number => clamp(shareOf(window, at), 0, 1) * widthPx;
  const marks = row.marks.filter(({ at }) => at >= window.from && at <= window.to);
  const barOf = (span: Span): VNode | false => {
    const [left, right] = [pxOf(span.from), pxOf(span.to)];
    const labelPx = span.label.length * LETTER_PX;
    // The label starts after any mark that would cover it.
    const start = marks.reduce((px, { at }) => {
      return pxOf(at) + MARK_PX > px && pxOf(at) - MARK_PX < px + labelPx ? pxOf(at) + MARK_PX : px;
    }, left + LABEL_INSET_PX);
    return (
      right > left && (
        <div
          key={span.from}
          class={`bar clip fill state-${span.state} ${span.old ? 'old' : ''}`}
          style={{ ...extentOf(window, span), textIndent: `${start - left}px` }}
          title={`${span.label || 'Exists'}: ${preview.timeAt(span.from)} to ${preview.timeAt(span.to)}`}
        >
          {right - start >= Math.min(labelPx, CUT_LABEL_MIN_PX) && span.label}
        </div>
      )
    );
  };
  const isFleeting = row.spans.length === 0 && window.to - window.from === 1;
  return (
    <div class="track" aria-hidden="true">
      {row.spans.map(barOf)}
      {marks.map(({ at, type, text }, i) => (
        <div key={i} class={`mark mark-${type}`} style={{ left: percent(shareOf(window, at)) }} title={plain(text)}>
          <Icon name={MARK_ICONS[type]} />
          {isFleeting && i === marks.length - 1 && (
            <span class={at > 0.7 ? 'before' : ''}>
              {type === 'refused' ? 'Refused' : `${type}, then deleted at once`}
            </span>
          )}
        </div>
      ))}
    </div>
  );
}
