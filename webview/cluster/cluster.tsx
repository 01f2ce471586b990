import type { VNode } from 'preact';
import { NothingPasses } from '../filter';
import { count, isNarrowed, type TrafficMap } from '../../src/timeline';
import { useAnswer, usePreview } from '../preview';
import { Playhead, Scrubber } from '../timeline/scrubber';
import { useTrack } from '../timeline/track';
import { Pager, usePage } from '../ui/controls';
import { type ConnectionLook, LOOK_NAMES, lookOf } from '../ui/connection-looks';
import { DETAILED_FROM } from './camera';
import { Picture } from './picture';

/** The cluster at the scrubber's moment. */
export function ClusterView(): VNode {
  const preview = usePreview();
  const { lane, view } = preview;
  const { filter } = view;
  const [ref, track] = useTrack();
  const [page, turnTo] = usePage(JSON.stringify([lane, filter]));
  const isZoomedIn = (view.camera?.scale ?? 0) >= DETAILED_FROM;
  const map = useAnswer('picture', { at: preview.lastChange, filter, lane, page, isZoomedIn });
  const nothing = isNarrowed(filter) ? (
    <NothingPasses />
  ) : (
    <p class="hint">This run has no workload, Service or route.</p>
  );
  return (
    <>
      <div class="plot clock-only">
        <Scrubber track={track} />
        <Playhead column={ref} />
      </div>
      {map && (map.cards.length === 0 ? nothing : <Picture map={map} />)}
      {map && (
        <div class="footer">
          <Legend map={map} />
          {map.omitted > 0 && <span class="omitted">{count(map.omitted, 'more wire')} not drawn</span>}
          <Pager {...map} onTurn={turnTo} />
        </div>
      )}
    </>
  );
}

const LOOKS: readonly ConnectionLook[] = ['open', 'unknown', 'blocked', 'added', 'cut', 'removed'];

function Legend({ map: { wires } }: { map: TrafficMap }): VNode | null {
  const present = new Set(wires.map(lookOf));
  if (LOOKS.every((look) => look === 'open' || !present.has(look))) return null;
  return (
    <ul class="legend" aria-label="Legend">
      {LOOKS.filter((look) => present.has(look)).map((look) => (
        <li key={look}>
          <svg width="22" height="6" aria-hidden="true">
            <g class={`wire connection-${look}`}>
              <path d="M0 3H22" />
            </g>
          </svg>
          {LOOK_NAMES[look]}
        </li>
      ))}
    </ul>
  );
}
