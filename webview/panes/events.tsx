import type { VNode } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { useAnswer, usePreview } from '../preview';
import { Pager, SourceLink } from '../ui/controls';
import { Icon, Prose } from '../ui/text';
import { useLastChange, usePage } from './paging';

export function EventsPane(): VNode | null {
  const preview = usePreview();
  const at = useLastChange();
  const [page, turnTo] = usePage(at);
  const log = useAnswer('log', { at, page });
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    if (list.current?.contains(document.activeElement)) return;
    [...(list.current?.querySelectorAll('.past') ?? [])].at(-1)?.scrollIntoView({ block: 'nearest' });
  }, [log]);
  return useMemo(() => {
    if (!log) return null;
    if (log.entries.length === 0) return <p class="muted">Nothing happens in this run.</p>;
    return (
      <>
        <Pager {...log} onTurn={turnTo} />
        <ol ref={list} class="log">
          {log.entries.map(({ at: moment, type, about, what, text, link }, i) => (
            <li key={i} class={`${moment <= at ? 'past' : 'future'} ${about.id === preview.lane ? 'selected' : ''}`}>
              <button class="entry" onClick={() => preview.select(about.id, moment)}>
                <span class="time">{preview.timeAt(moment)}</span>
                <span>
                  {type === 'warning' && <Icon name="warning" label="Warning" />}
                  {about.kind} <b>{about.name}</b> {what}
                  <Prose text={text} />
                </span>
              </button>
              <SourceLink link={link} />
            </li>
          ))}
        </ol>
      </>
    );
  }, [log, preview.lane]);
}
