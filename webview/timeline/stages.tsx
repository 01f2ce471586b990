import type { VNode } from 'preact';
import { count, type StageMark } from '../../src/timeline';
import { usePreview } from '../preview';
import { Icon, plain, Spoken } from '../ui/text';
import { extentOf, percent, shareOf } from '../view';
import type { Track } from './track';

const LOOKS: Record<StageMark['state'], { icon: string; state: string; words?: string }> = {
  done: { icon: 'check', state: 'completed' },
  failed: { icon: 'error', state: 'failed', words: 'Stops here' },
  unsent: { icon: 'circle-large-outline', state: 'pending', words: 'Never sent' },
  apart: { icon: 'repo', state: 'pending' },
};

/** Helm's hooks, Argo CD's waves and Flux's dependencies, in the order in which their tool takes them. */
export function Stages({ track: { window } }: { track: Track }): VNode | null {
  const preview = usePreview();
  const { stages } = preview.summary;
  const { areStagesFolded } = preview.view;
  if (stages.length === 0) return null;
  return (
    <div class="stages">
      <button
        class="entry heading"
        aria-expanded={!areStagesFolded}
        onClick={() => preview.change(() => ({ areStagesFolded: !areStagesFolded }))}
      >
        <Icon name={areStagesFolded ? 'chevron-right' : 'chevron-down'} />
        <b>{count(stages.length, 'stage')}</b>
      </button>
      <ol aria-label="Stages" hidden={areStagesFolded}>
        {stages.map((stage, i) => {
          const { icon, state, words } = LOOKS[stage.state];
          const objects = plain(stage.objects);
          const text = [stage.title, objects, words].filter(Boolean).join(', ');
          return (
            <li key={i} class={`stage-${stage.state}`}>
              <button class="entry" title={text} onClick={() => preview.select(stage.lane, stage.from)}>
                <Spoken as={text}>
                  <span class="label">
                    <Icon name={icon} />
                    <span class="title clip">{stage.title}</span>
                  </span>
                  {stage.to >= window.from && stage.from <= window.to && (
                    <span class="track">
                      <span class={`bar fill state-${state}`} style={extentOf(window, stage)} />
                      <span class="words clip" style={placeOfWords(shareOf(window, stage.from))}>
                        {words ? `${words}: ${objects}` : objects}
                      </span>
                    </span>
                  )}
                </Spoken>
              </button>
            </li>
          );
        })}
      </ol>
    </div>
  );
}

/** They start with the bar, or end before one that starts late. */
function placeOfWords(start: number): Record<string, string> {
  return start > 0.6
    ? { left: '0', right: percent(1 - start), textAlign: 'right' }
    : { left: percent(Math.max(0, start)), right: '0' };
}
