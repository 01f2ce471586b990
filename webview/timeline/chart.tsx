import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { shortKind } from '../../src/base';
import {
  clamp,
  count,
  latest,
  podsIn,
  type ReplicaCounts,
  type Plot,
  type Moment,
  type Peak,
} from '../../src/timeline';
import { useAnswer, usePreview } from '../preview';
import { onDrag, useSize } from '../ui/input';
import { Icon } from '../ui/text';
import { shareOf } from '../view';
import type { Track } from './track';

const HEADROOM_PX = 20;
const BOLD_LETTER_PX = 7;

/** From the top of the stack down, each with the height of its upper edge and the slant of its stripes. */
const LAYERS = [
  { state: 'terminating', top: podsIn, angle: -45 },
  { state: 'failed', top: ({ ready, starting, failed }: ReplicaCounts) => ready + starting + failed, angle: 0 },
  { state: 'starting', top: ({ ready, starting }: ReplicaCounts) => ready + starting, angle: 45 },
  { state: 'ready', top: ({ ready }: ReplicaCounts) => ready, angle: 0 },
] as const;

const BOUNDS = [
  { bound: 'surge', label: 'surge limit' },
  { bound: 'floor', label: 'min available' },
] as const;

const PEAK_WORDS: Record<Peak['type'], (n: number) => string> = {
  pods: (n) => `peak ${count(n, 'pod')}`,
  terminating: (n) => `peak ${n} terminating`,
  'fewest-ready': (n) => `fewest ready ${n}`,
};

export function RolloutChart({ track }: { track: Track }): VNode | null {
  const preview = usePreview();
  const chart = useAnswer('chart', { lane: preview.lane, window: track.window });
  if (!chart) return null;
  const { at, isChartOpen = chart.peaks.some(({ type }) => type === 'terminating') } = preview.view;
  const now = latest(chart.series, at);
  const hasFailures = chart.series.some(({ failed }) => failed > 0);
  return (
    <section class={`chart ${isChartOpen ? 'open' : ''}`} aria-label="Rollout chart">
      <button
        class="entry heading"
        aria-expanded={isChartOpen}
        onClick={() => preview.change(() => ({ isChartOpen: !isChartOpen }))}
      >
        <Icon name={isChartOpen ? 'chevron-down' : 'chevron-right'} />
        <b>Rollout</b>
        <span class="clip muted">
          {shortKind(chart.about.kind).replace(/^Rollout$/, 'of')} {chart.about.name}
          {isChartOpen && chart.lowest > 0 && ` · the scale starts at ${count(chart.lowest, 'pod')}`}
        </span>
      </button>
      {isChartOpen && (
        <div class="chart-body">
          <ul class="readings" aria-label="Pods at this moment">
            {LAYERS.filter(({ state }) => state !== 'failed' || hasFailures).map(({ state }) => (
              <li key={state}>
                <span class={`swatch fill state-${state}`} />
                {state} <b>{now?.[state] ?? 0}</b>
              </li>
            ))}
            {BOUNDS.filter(({ bound }) => chart.series.some((headcount) => headcount[bound] !== undefined)).map(
              ({ bound, label }) => (
                <li key={bound}>
                  <span class={`swatch bound-${bound}`} />
                  {label} <b>{now?.[bound] ?? '–'}</b>
                </li>
              ),
            )}
          </ul>
          <Plot chart={chart} track={track} onScrub={(moment) => preview.goTo(moment)} />
        </div>
      )}
    </section>
  );
}

function Plot({ chart, track, onScrub }: { chart: Plot; track: Track; onScrub: (at: Moment) => void }): VNode {
  const [ref, { height }] = useSize<HTMLDivElement>();
  const drawing = useMemo(() => draw(chart, track, height), [chart, track, height]);
  const scrub = onDrag(({ clientX }) => onScrub(track.momentAt(clientX) ?? track.window.from));
  return (
    <div ref={ref} class="track" onPointerDown={scrub}>
      {drawing}
    </div>
  );
}

function draw({ series, highest, lowest, peaks }: Plot, { window, widthPx }: Track, height: number): VNode {
  const x = (at: Moment): number => clamp(shareOf(window, at), 0, 1) * widthPx;
  const y = (pods: number): number =>
    Math.round(height - 1 - (Math.max(0, pods - lowest) / (highest - lowest)) * (height - HEADROOM_PX)) + 0.5;
  const endOf = (i: number): number => x(series[i + 1]?.at ?? 1);
  const area = (top: (headcount: ReplicaCounts) => number, bottom: (headcount: ReplicaCounts) => number): string => {
    const upper = series.map((headcount, i) => `V${y(top(headcount))}H${endOf(i)}`);
    const lower = series.map((headcount) => `V${y(bottom(headcount))}H${x(headcount.at)}`).reverse();
    return `M${x(series[0]?.at ?? 0)} ${y(0)}${upper.join('')}${lower.join('')}Z`;
  };
  const line = (bound: 'surge' | 'floor'): string =>
    series
      .map(({ at, [bound]: pods }, i) => {
        if (pods === undefined) return '';
        return `${series[i - 1]?.[bound] === undefined ? 'M' : 'L'}${x(at)} ${y(pods)}H${endOf(i)}`;
      })
      .join('');
  const described = peaks.map(({ type, count }) => PEAK_WORDS[type](count)).join(', ');
  return (
    <svg width={widthPx} height={height} role="img" aria-label={`Pods over time: ${described}`}>
      <defs>
        {LAYERS.map(({ state, angle }) => (
          <pattern
            key={state}
            id={state}
            class={`state-${state}`}
            width="6"
            height="6"
            patternUnits="userSpaceOnUse"
            patternTransform={`rotate(${angle})`}
          >
            <rect width="6" height="6" />
            {state !== 'ready' && <rect width="2" height="6" />}
          </pattern>
        ))}
      </defs>
      {LAYERS.map(({ state, top }, i) => (
        <path key={state} fill={`url(#${state})`} d={area(top, LAYERS[i + 1]?.top ?? (() => 0))} />
      ))}
      {BOUNDS.map(({ bound }) => (
        <path key={bound} class={`bound-${bound}`} d={line(bound)} />
      ))}
      {labelsOf(peaks.filter(({ at }) => at >= window.from && at <= window.to)).map(({ at, text, isLow }) => {
        const headcount = latest(series, at);
        const level = y(headcount ? (isLow ? headcount.ready : podsIn(headcount)) : 0);
        const left = clamp(x(at) + 5, 0, widthPx - text.length * BOLD_LETTER_PX - 4);
        return (
          <g key={text} class="peak">
            <circle cx={x(at)} cy={level} r="3" />
            <text x={left} y={isLow ? Math.min(level + 14, height - 5) : y(highest) - 6}>
              {text}
            </text>
          </g>
        );
      })}
    </svg>
  );
}

/** Both highs share one label above the stack, so they cannot collide. */
function labelsOf(peaks: readonly Peak[]): { at: Moment; text: string; isLow: boolean }[] {
  return [false, true].flatMap((isLow) => {
    const group = peaks.filter(({ type }) => (type === 'fewest-ready') === isLow);
    const text = group.map(({ type, count }) => PEAK_WORDS[type](count)).join(', ');
    return group.slice(-1).map(({ at }) => ({ at, text, isLow }));
  });
}
