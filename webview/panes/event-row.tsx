import type { VNode } from 'preact';
import { shortKind } from '../../src/base';
import type { Cause } from '../../src/timeline';
import type { Preview } from '../preview';
import { SourceLink } from '../ui/controls';
import { Icon, Prose } from '../ui/text';

interface EventRowProps {
  readonly event: Cause;
  readonly isWarning?: boolean;
  readonly preview: Preview;
}

/** What happened, when and why. A click selects its object and moment. */
export function EventRow({ event: { at, about, what, text, link }, isWarning, preview }: EventRowProps): VNode {
  return (
    <>
      <span class="time">{preview.timeAt(at)}</span>
      <div>
        <button class="what" onClick={() => preview.select(about.id, at)}>
          {isWarning && <Icon name="warning" label="Warning" />}
          {shortKind(about.kind)} <b>{about.name}</b> {what}
        </button>
        <p class="why">
          <Prose text={text} /> <SourceLink link={link} />
        </p>
      </div>
    </>
  );
}
