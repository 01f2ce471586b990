import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { spanAt, type Row, type Span } from '../../src/timeline';
import { usePreview, type Preview } from '../preview';
import { Revision } from '../ui/controls';
import { FATE_ICONS, kindIcon, MARK_ICONS } from '../ui/icons';
import { Icon, plain } from '../ui/text';
import { extentOf, percent, shareOf } from '../view';
import type { Track } from './timeline';

export const ROW_PX = 22;
const INDENT_PX = 10;
const LETTER_PX = 6.2;
const BAR_PADDING_PX = 10;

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
  const content = useMemo(
    () => (
      <>
        <div class="label" style={{ paddingLeft: `${4 + depth * INDENT_PX}px` }} title={`${kind} ${name}`}>
          <span class="twistie" onClick={descendants > 0 ? toggle : undefined}>
            {descendants > 0 && <Icon name={folded ? 'chevron-right' : 'chevron-down'} />}
          </span>
          <Icon name={kindIcon(kind)} />
          <span class="name">{shortName(row)}</span>
          <span class="kind clip">{scope ? `${kind} · ${scope}` : kind}</span>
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
    [row, track],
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
      aria-label={spoken.filter(Boolean).join(', ')}
      onClick={(event) => onPick(row, event)}
      onDblClick={() => onOpen(row)}
    >
      {content}
    </div>
  );
}

/** A generated name repeats its owner's, and what tells it apart comes last. */
function shortName({ name, parent }: Row): string {
  const owner = parent?.slice(parent.lastIndexOf('/') + 1) ?? '';
  return owner && name.length > 16 && name.startsWith(`${owner}-`) ? `…${name.slice(owner.length)}` : name;
}

function Bars({ row, track: { window, widthPx }, preview }: { row: Row; track: Track; preview: Preview }): VNode {
  const pxOf = ({ from, to }: Span): number =>
    (shareOf(window, Math.min(to, window.to)) - shareOf(window, Math.max(from, window.from))) * widthPx;
  const marks = row.marks.filter(({ at }) => at >= window.from && at <= window.to);
  return (
    <div class="track">
      {row.spans.map((span) => {
        const isMarked = marks.some(({ at }) => at === span.from);
        const fits = pxOf(span) >= span.label.length * LETTER_PX + BAR_PADDING_PX * (isMarked ? 2 : 1);
        return (
          pxOf(span) > 0 && (
            <div
              key={span.from}
              class={`bar fill state-${span.state} ${span.old ? 'old' : ''} ${isMarked ? 'marked' : ''}`}
              style={extentOf(window, span)}
              title={`${span.label || 'Exists'}: ${preview.timeAt(span.from)} to ${preview.timeAt(span.to)}`}
            >
              {fits && span.label}
            </div>
          )
        );
      })}
      {marks.map(({ at, type, text }, i) => (
        <div key={i} class={`mark mark-${type}`} style={{ left: percent(shareOf(window, at)) }} title={plain(text)}>
          <Icon name={MARK_ICONS[type]} />
          {type === 'refused' && row.spans.length === 0 && <span>Refused</span>}
        </div>
      ))}
    </div>
  );
}
