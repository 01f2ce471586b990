import type { RefObject, VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { countWhile, duration, spanAt, ticksIn, type Moment, type Summary } from '../../src/timeline';
import { usePreview } from '../preview';
import { IconButton } from '../ui/controls';
import { onDrag, onKeys } from '../ui/input';
import { Icon } from '../ui/text';
import { extentOf, including, panned, percent, shareOf, WHOLE, zoomedOnPlayhead, type TimeRange } from '../view';
import type { Track } from './track';

const PLAY_MS = 10_000;
const TICK_GAP_PX = 64;
const LETTER_PX = 6.5;
const IDLE_LABEL_PX = 44;

export function Scrubber({ track }: { track: Track }): VNode {
  const preview = usePreview();
  const { summary, view, change, source } = preview;
  const { at, range } = view;
  const [isPlaying, setPlaying] = usePlayback();
  const goTo = (moment: Moment): void => {
    setPlaying(false);
    preview.goTo(moment);
  };
  const back = (stops: readonly Moment[]): void => goTo(stops[countWhile(stops, (stop) => stop < at) - 1] ?? 0);
  const forward = (stops: readonly Moment[]): void => goTo(stops[countWhile(stops, (stop) => stop <= at)] ?? 1);
  const toggle = (): void => {
    if (at === 1) preview.goTo(0);
    setPlaying(!isPlaying);
  };
  const move = (to: (range: TimeRange) => TimeRange) => () => change(({ range }) => ({ range: to(range) }));
  const stepStarts = summary.steps.map(({ from }) => from);
  const step = spanAt(summary.steps, at);
  const revealStep = (): void => {
    if (step?.line !== undefined) source.send?.({ type: 'reveal-line', line: step.line });
  };
  const keys = onKeys({
    ArrowLeft: () => back(summary.moments),
    ArrowRight: () => forward(summary.moments),
    PageUp: () => back(stepStarts),
    PageDown: () => forward(stepStarts),
    Home: () => goTo(0),
    End: () => goTo(1),
    Enter: revealStep,
    ' ': toggle,
    '+': move((range) => zoomedOnPlayhead(range, 2, at, summary.moments)),
    '-': move((range) => zoomedOnPlayhead(range, 0.5, at, summary.moments)),
    '0': move(() => WHOLE),
    'Shift+ArrowLeft': move((range) => panned(range, -0.25)),
    'Shift+ArrowRight': move((range) => panned(range, 0.25)),
  });
  const time = step ? preview.timeAt(at) : 'Before';
  return (
    <div class="scrubber">
      <div class="transport">
        <IconButton
          icon="chevron-left"
          label="Previous change"
          isDisabled={at === 0}
          onClick={() => back(summary.moments)}
        />
        <IconButton icon={isPlaying ? 'debug-pause' : 'play'} label={isPlaying ? 'Pause' : 'Play'} onClick={toggle} />
        <IconButton
          icon="chevron-right"
          label="Next change"
          isDisabled={at === 1}
          onClick={() => forward(summary.moments)}
        />
        <span class="clock">{time}</span>
      </div>
      <div
        class="ruler track"
        role="slider"
        tabIndex={0}
        aria-label="Moment"
        aria-valuemin={0}
        aria-valuemax={100}
        aria-valuenow={Math.round(at * 1000) / 10}
        aria-valuetext={step ? `${time}, ${step.command}` : 'Before the first command'}
        onKeyDown={keys}
        onPointerDown={onDrag(({ clientX }) => goTo(track.momentAt(clientX) ?? range.from))}
        onDblClick={revealStep}
      >
        {useMemo(() => marksOf(summary, track), [summary, track])}
      </div>
    </div>
  );
}

/** `column` goes on the element that spans the track. */
export function Playhead({ column }: { column: RefObject<HTMLDivElement | null> }): VNode {
  const { range, at } = usePreview().view;
  return (
    <div ref={column} class="overlay">
      {at >= range.from && at <= range.to && <div class="playhead" style={{ left: percent(shareOf(range, at)) }} />}
    </div>
  );
}

function marksOf({ axis, steps }: Summary, { window, widthPx }: Track): VNode {
  const inView = ({ from, to }: TimeRange): boolean => to > window.from && from < window.to;
  const pxOf = (at: Moment): number => shareOf(window, at) * widthPx;
  const idle = axis.filter((stretch) => stretch.type === 'idle' && inView(stretch));
  const labelled = idle.filter(({ from, to }) => pxOf(to) - pxOf(from) >= IDLE_LABEL_PX);
  const hasRoom = (at: Moment, ms: number): boolean => {
    const endPx = pxOf(at) + duration(ms).length * LETTER_PX;
    return at >= window.from && endPx < widthPx && !labelled.some(({ from, to }) => endPx > pxOf(from) && at < to);
  };
  const ticks = ticksIn(axis, { ...window, columns: Math.max(1, widthPx / TICK_GAP_PX) });
  return (
    <>
      {window.to - window.from < 1 && <div class="viewport" style={extentOf(WHOLE, window)} />}
      {steps.map(
        (step, i) =>
          inView(step) && (
            <div key={i} class="step" title={step.command} style={extentOf(window, step)}>
              {step.failed && <Icon name="error" />}
              {steps.length > 1 && <b>{i + 1}</b>}
              <span class="clip">{step.command.replace(/^kubectl /, '')}</span>
            </div>
          ),
      )}
      {ticks
        .filter(({ at, ms }) => hasRoom(at, ms))
        .map(({ at, ms }) => (
          <div key={at} class="tick" style={{ left: percent(shareOf(window, at)) }}>
            {duration(ms)}
          </div>
        ))}
      {idle.map((stretch) => {
        const length = duration(stretch.toMs - stretch.fromMs);
        return (
          <div key={stretch.from} class="gap" title={`Nothing happens for ${length}`} style={extentOf(window, stretch)}>
            {labelled.includes(stretch) && `+${length}`}
          </div>
        );
      })}
    </>
  );
}

function usePlayback(): [boolean, (isPlaying: boolean) => void] {
  const { view, change } = usePreview();
  const [isPlaying, setPlaying] = useState(false);
  const hasEnded = view.at === 1;
  useEffect(() => {
    if (hasEnded) setPlaying(false);
    if (hasEnded || !isPlaying) return;
    let lastMs: number | undefined;
    let frame = requestAnimationFrame(function advance(nowMs) {
      const share = (nowMs - (lastMs ?? nowMs)) / PLAY_MS;
      lastMs = nowMs;
      change(({ at, range }) => {
        const next = Math.min(1, at + share * (range.to - range.from));
        return { at: next, range: including(range, next) };
      });
      frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [isPlaying, hasEnded]);
  return [isPlaying, setPlaying];
}
