import type { VNode } from 'preact';
import type { Cause } from '../../src/timeline';
import type { Preview } from '../preview';
import { SourceLink } from '../ui/controls';
import { Icon, Prose } from '../ui/text';

interface HappeningProps {
  readonly happening: Cause;
  readonly isWarning?: boolean;
  readonly preview: Preview;
}

/** What happened and when, which a click goes to, and then why. */
export function Happening({ happening: { at, about, what, text, link }, isWarning, preview }: HappeningProps): VNode {
  return (
    <>
      <span class="time">{preview.timeAt(at)}</span>
      <div>
        <button class="what" onClick={() => preview.select(about.id, at)}>
          {isWarning && <Icon name="warning" label="Warning" />}
          {about.kind} <b>{about.name}</b> {what}
        </button>
        <p class="why">
          <Prose text={text} /> <SourceLink link={link} />
        </p>
      </div>
    </>
  );
}
