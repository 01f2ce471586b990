import type { RefObject, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { clamp, withFold, type Row } from '../../src/timeline';
import { NothingPasses } from '../filter';
import { useAnswer, usePreview } from '../preview';
import { CLICK_SLACK_PX, onDrag, onKeys, useSize } from '../ui/input';
import { panned } from '../view';
import { LaneRow, ROW_PX, rowIdOf } from './row';
import type { Track } from './track';

/** Rows are fetched a block at a time, with a block to spare on each side. */
const BLOCK_ROWS = 12;

export function Lanes({ track }: { track: Track }): VNode {
  const preview = usePreview();
  const { source, view, change, lane } = preview;
  const { filter, folds, range } = view;
  const [ref, { height }] = useSize<HTMLDivElement>();
  const [topBlock, setTopBlock] = useState(0);
  const answer = useAnswer('rows', {
    filter,
    folds,
    window: track.window,
    first: (topBlock - 1) * BLOCK_ROWS,
    count: (Math.ceil(window.innerHeight / ROW_PX / BLOCK_ROWS) + 3) * BLOCK_ROWS,
  });
  const { rows = [], first = 0, total = 0 } = answer ?? {};

  const selected = rows.find(({ id }) => id === lane);
  const index = selected ? first + rows.indexOf(selected) : undefined;
  useRevealedSelection(ref, total);
  useKeptInView(ref, index, height);

  const selectAt = (target: number): void => {
    const wanted = clamp(target, 0, total - 1);
    const loaded = rows[wanted - first];
    if (loaded) preview.select(loaded.id);
    else
      void source
        .ask('rows', { filter, folds, window: track.window, first: wanted, count: 1 })
        .then((found) => preview.select(found?.rows[0]?.id));
  };
  const moveBy = (offset: number) => () =>
    selectAt(index === undefined ? Math.ceil((ref.current?.scrollTop ?? 0) / ROW_PX) : index + offset);
  const fold = ({ id }: Row, folded: boolean): void => change(({ folds }) => ({ folds: withFold(folds, id, folded) }));
  const reveal = (row: Row | undefined): void => {
    if (row?.place !== undefined) source.send?.({ type: 'reveal', place: row.place });
  };
  const keys = onKeys({
    ArrowUp: moveBy(-1),
    ArrowDown: moveBy(1),
    PageUp: moveBy(-Math.floor(height / ROW_PX)),
    PageDown: moveBy(Math.floor(height / ROW_PX)),
    Home: () => selectAt(0),
    End: () => selectAt(total - 1),
    ArrowLeft: () =>
      selected?.descendants && !selected.folded ? fold(selected, true) : preview.select(selected?.parent),
    ArrowRight() {
      if (selected?.folded) fold(selected, false);
      else if (selected?.descendants) moveBy(1)();
    },
    Enter: () => reveal(selected),
  });

  const hasPanned = useRef(false);
  const pan = onDrag(({ clientX }, start) => {
    const offset = start.clientX - clientX;
    hasPanned.current = Math.abs(offset) > CLICK_SLACK_PX;
    if (hasPanned.current) change(() => ({ range: panned(range, offset / track.widthPx) }));
  });
  const pick = (row: Row, { clientX }: MouseEvent): void => {
    if (!hasPanned.current) preview.select(row.id, track.momentAt(clientX));
  };

  return (
    <>
      <div
        ref={ref}
        class="lanes"
        role="tree"
        tabIndex={0}
        hidden={answer?.total === 0}
        aria-label="Objects over time"
        aria-activedescendant={index === undefined ? undefined : rowIdOf(index)}
        onScroll={(event) => setTopBlock(Math.floor(event.currentTarget.scrollTop / ROW_PX / BLOCK_ROWS))}
        onKeyDown={keys}
        onPointerDown={pan}
      >
        <div style={{ height: `${total * ROW_PX}px` }}>
          {rows.map((row, i) => (
            <LaneRow
              key={row.id}
              row={row}
              index={first + i}
              track={track}
              onPick={pick}
              onFold={fold}
              onOpen={reveal}
            />
          ))}
        </div>
      </div>
      {answer?.total === 0 && <NoLanes />}
    </>
  );
}

/**
 * Unfolds the owners of a lane that another pane selected, and scrolls to it. A selection restored by a reload unfolds
 * nothing.
 */
function useRevealedSelection(list: RefObject<Element | null>, total: number): void {
  const { source, view, change, lane } = usePreview();
  const { filter, folds } = view;
  const followed = useRef(lane);
  const [wantedIndex, setWantedIndex] = useState<number>();
  useEffect(() => {
    if (lane === undefined) return;
    const isNew = followed.current !== lane;
    followed.current = lane;
    void source.ask('position', { lane, filter, folds }).then((position) => {
      if (!position || followed.current !== lane) return;
      const isFoldedAway = position.folds.except.length !== folds.except.length;
      if (isFoldedAway && isNew) change(() => ({ folds: position.folds }));
      if (isNew || !isFoldedAway) setWantedIndex(position.index);
    });
  }, [lane]);
  useEffect(() => {
    if (wantedIndex === undefined || wantedIndex >= total) return;
    scrollTo(list.current, wantedIndex);
    setWantedIndex(undefined);
  }, [wantedIndex, total]);
}

/** The chart or a concern may take room from the lanes, which must not push the selection out of view. */
function useKeptInView(list: RefObject<Element | null>, index: number | undefined, height: number): void {
  const lastHeight = useRef(0);
  useEffect(() => {
    const offset = (index ?? -1) * ROW_PX - (list.current?.scrollTop ?? 0);
    if (index !== undefined && offset >= 0 && offset < lastHeight.current) scrollTo(list.current, index);
    lastHeight.current = height;
  }, [height]);
}

function scrollTo(list: Element | null, index: number): void {
  const top = index * ROW_PX;
  if (list) list.scrollTop = clamp(list.scrollTop, top + ROW_PX - list.clientHeight, top);
}

function NoLanes(): VNode {
  return usePreview().summary.kinds.length === 0 ? (
    <p class="hint">No command touched an object.</p>
  ) : (
    <NothingPasses />
  );
}
