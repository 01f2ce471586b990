import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { TrafficMap } from '../../src/timeline';
import { usePreview } from '../preview';
import { IconButton } from '../ui/controls';
import { CLICK_SLACK_PX, onDrag, onKeys, useSize, zoomFactorOf } from '../ui/input';
import { Icon } from '../ui/text';
import { type Camera, DETAILED_FROM, fitted, magnified, moved, showing } from './camera';
import { CardBox, type Selection, stopIdOf } from './card';
import { middleOf, nextAmong, type Point, type Size, styleOf } from './geometry';
import { type Frame, type Layout, layOut, shapeOf } from './layout';
import { Wires } from './wires';

const [ZOOM_STEP, PAN_STEP_PX] = [1.4, 80];
const DIRECTIONS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The cards and wires, under a camera that zooms and pans. */
export function Picture({ map }: { map: TrafficMap }): VNode {
  const preview = usePreview();
  const { lane, view, change, source, summary } = preview;
  const [ref, room] = useSize<HTMLDivElement>();
  const aspect = aspectOf(room);
  const shape = useMemo(() => shapeOf(map), [map]);
  const layout = useMemo(() => layOut(aspect ? map : { ...map, cards: [] }, aspect ?? 1), [shape, aspect]);

  // Another page or filter is another picture, which starts fitted.
  const subject = JSON.stringify([map.page, view.filter]);
  const chosen = view.camera?.subject === subject ? view.camera : undefined;
  const camera = chosen ?? fitted(layout, room);
  const aim = (to: (from: Camera) => Camera): void =>
    change(({ camera: last }) => ({ camera: { ...to(last?.subject === subject ? last : camera), subject } }));
  const pan = (by: Point): void => aim((from) => moved(from, by, layout, room));
  const fit = (): void => change(() => ({ camera: undefined }));
  const selectedBox = layout.cards.get(map.selected ?? '');
  const zoom = (factor: number): void =>
    aim((from) => {
      const next = magnified(from, factor, middleOf({ x: 0, y: 0, ...room }));
      return selectedBox && view.lane !== undefined && factor > 1 ? showing(next, selectedBox, room) : next;
    });

  const isDetailed = camera.scale >= DETAILED_FROM;
  const stops = useMemo(
    () =>
      new Map(
        map.cards.flatMap((card) => (isDetailed ? [card, ...card.services] : card)).map((node) => [node.id, node]),
      ),
    [map, isDetailed],
  );
  // A node with no lane of its own, such as a load balancer, can have the focus though it is not the selection.
  const [visited, setVisited] = useState<{ id: string; lane: string | undefined }>();
  const wanted = [visited?.lane === lane ? visited?.id : undefined, lane, map.selected, map.cards[0]?.id];
  const stop = wanted.map((id) => stops.get(id ?? '')).find(Boolean);
  const hasPanned = useRef(false);
  const select: Selection['select'] = (node) => {
    if (hasPanned.current) return;
    setVisited({ id: node.id, lane: node.lane ?? lane });
    preview.select(node.lane);
  };
  const stopBox = layout.rows.get(stop?.id ?? '');
  const followed = useRef(stop?.id);
  useEffect(() => {
    if (chosen && stopBox && followed.current !== stop?.id) aim((from) => showing(from, stopBox, room));
    followed.current = stop?.id;
  }, [stop?.id]);

  const step = (direction: Point): void => {
    const boxes = [...layout.rows].filter(([id]) => stops.has(id));
    const id = stopBox && nextAmong(boxes, stopBox, direction);
    const next = stops.get(id ?? '');
    if (!next) return;
    select(next);
    document.getElementById(stopIdOf(next.id))?.focus({ preventScroll: true });
  };
  const arrows = Object.entries(DIRECTIONS).flatMap(([key, { x, y }]): [string, () => void][] => [
    [key, () => step({ x, y })],
    [`Shift+${key}`, () => pan({ x: -x * PAN_STEP_PX, y: -y * PAN_STEP_PX })],
  ]);
  const keys = onKeys({
    ...Object.fromEntries(arrows),
    '+': () => zoom(ZOOM_STEP),
    '-': () => zoom(1 / ZOOM_STEP),
    '0': fit,
  });
  const drag = onDrag((event, start) => {
    const by = { x: event.clientX - start.clientX, y: event.clientY - start.clientY };
    hasPanned.current = event !== start && (hasPanned.current || Math.hypot(by.x, by.y) > CLICK_SLACK_PX);
    if (hasPanned.current) aim(() => moved(camera, by, layout, room));
  });
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const { ctrlKey, metaKey, deltaX, deltaY, clientX, clientY } = event;
    const { left = 0, top = 0 } = ref.current?.getBoundingClientRect() ?? {};
    const pointer = { x: clientX - left, y: clientY - top };
    if (ctrlKey || metaKey) aim((from) => magnified(from, zoomFactorOf(event), pointer));
    else pan({ x: -deltaX, y: -deltaY });
  };

  const reveal: Selection['reveal'] = ({ place }) => place !== undefined && source.send?.({ type: 'reveal', place });
  const narrow = ({ type, title, namespace }: Frame): void => {
    const text = type === 'application' ? title : '';
    if (!hasPanned.current) change(({ filter }) => ({ filter: { ...filter, namespace, text } }));
  };
  const selection: Selection = { lane, stop: stop?.id, captured: new Set(map.captured), select, reveal };
  const drawing = useMemo(
    () => draw(map, layout, selection, isDetailed, narrow),
    [map, layout, lane, stop?.id, isDetailed],
  );
  return (
    <div class="map">
      <div
        ref={ref}
        class={`canvas ${isDetailed ? '' : 'far'} ${summary.verdict.firstInstall === undefined ? '' : 'all-new'}`}
        role="group"
        aria-label="Picture of the cluster. The arrow keys move among its objects."
        onKeyDownCapture={() => (hasPanned.current = false)}
        onKeyDown={keys}
        onPointerDown={drag}
        onWheel={onWheel}
      >
        <div
          class="picture"
          style={{
            ...styleOf({ x: 0, y: 0, width: layout.width, height: layout.height }),
            transform: `translate(${camera.x}px, ${camera.y}px) scale(${camera.scale})`,
            '--scale': camera.scale,
          }}
        >
          {drawing}
        </div>
      </div>
      <div class="zoom">
        <IconButton icon="zoom-in" label="Zoom in" onClick={() => zoom(ZOOM_STEP)} />
        <IconButton icon="zoom-out" label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)} />
        <IconButton icon="screen-full" label="Fit the picture" isDisabled={!chosen} onClick={fit} />
      </div>
    </div>
  );
}

/** In steps, so that a small resize moves no card. Undefined until the room is measured. */
function aspectOf({ width, height }: Size): number | undefined {
  return width > 0 && height > 0 ? 2 ** (Math.round(3 * Math.log2(width / height)) / 3) : undefined;
}

function draw(
  { cards, wires, selected }: TrafficMap,
  layout: Layout,
  selection: Selection,
  isDetailed: boolean,
  onNarrow: (frame: Frame) => void,
): VNode {
  const card = cards.find(({ id }) => id === selected);
  const isService = card?.services.some(({ id }) => id === selection.lane);
  const ends = card && !isService ? [card, ...card.services].map(({ id }) => id) : [selection.lane];
  return (
    <>
      {layout.frames.map((frame, i) => (
        <div key={i} class={`frame ${frame.type}`} style={styleOf(frame)}>
          <button
            class="title"
            tabIndex={-1}
            title={`Show only ${frame.type} ${frame.title}`}
            onClick={() => onNarrow(frame)}
          >
            <Icon name={frame.type === 'namespace' ? 'symbol-namespace' : 'package'} label={frame.type} />
            <span class="clip">{frame.title}</span>
          </button>
        </div>
      ))}
      <Wires
        wires={wires}
        layout={layout}
        selected={new Set(ends)}
        onSelect={(id) => selection.select({ id, lane: id })}
      />
      {cards.map((each) => {
        const box = layout.cards.get(each.id);
        return (
          box && (
            <CardBox
              key={each.id}
              card={each}
              box={box}
              isSelected={each === card}
              isDetailed={isDetailed}
              selection={selection}
            />
          )
        );
      })}
    </>
  );
}
