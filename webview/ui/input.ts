import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Size } from '../cluster/geometry';

/** The size of an element that is there for as long as its component is. */
export function useSize<T extends Element>(): [RefObject<T | null>, Size] {
  const ref = useRef<T>(null);
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = (): void => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

/** Acts on the named keys, and leaves the rest to the editor. Shift is named only with an arrow: `Shift+ArrowLeft`. */
export function onKeys(actions: Readonly<Record<string, () => void>>): (event: KeyboardEvent) => void {
  return (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    const action = actions[shiftKey && key.startsWith('Arrow') ? `Shift+${key}` : key];
    if (!action || ctrlKey || metaKey || altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
}

const WHEEL_PX_PER_DOUBLING = 240;

/** By how much a turn of the wheel zooms in. */
export const zoomFactorOf = ({ deltaY }: WheelEvent): number => 2 ** (-deltaY / WHEEL_PX_PER_DOUBLING);

/** A press that moves no further than this is a click. */
export const CLICK_SLACK_PX = 4;

/** A `pointerdown` handler that reports the press, and each move until the release. */
export function onDrag(move: (event: PointerEvent, start: PointerEvent) => void): (start: PointerEvent) => void {
  return (start) => {
    if (start.button !== 0) return;
    const drag = new AbortController();
    const { signal } = drag;
    window.addEventListener('pointermove', (event) => (event.buttons ? move(event, start) : drag.abort()), { signal });
    window.addEventListener('pointerup', () => drag.abort(), { signal });
    move(start, start);
  };
}
