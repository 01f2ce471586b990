import type { ComponentChildren, VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { shortKind } from '../../src/base';
import { count, type Details, type LinkedEnvironment } from '../../src/timeline';
import { useAnswer, usePreview, type Preview } from '../preview';
import { SourceLink, Status } from '../ui/controls';
import { describeConnection, LOOK_ICONS, LOOK_NAMES, lookOf } from '../ui/connection-looks';
import { kindIcon } from '../ui/icons';
import { Icon, Prose } from '../ui/text';
import { EventRow } from './event-row';

export function DetailsPane(): VNode | null {
  const preview = usePreview();
  const details = useAnswer('details', { lane: preview.lane ?? '', at: preview.lastChange });
  return useMemo(() => {
    if (details === undefined) return null;
    if (details === null) return <p class="muted">Select an object, or put the cursor on one in the editor.</p>;
    return <Body details={details} preview={preview} />;
  }, [details]);
}

function Body({ details, preview }: { details: Details; preview: Preview }): VNode {
  const { about, link, span, appearsAt, wait, causes, differences, connections, yaml, events, environments } = details;
  const isNotable = connections.some((each) => lookOf(each) !== 'open');
  const connectionList = connections.length > 0 && (
    <Section title="Connections" note={String(connections.length)} startsOpen>
      <ul class="connections">
        {connections.map((connection) => (
          <ConnectionItem key={connection.from.id + connection.to.id} connection={connection} preview={preview} />
        ))}
      </ul>
    </Section>
  );
  return (
    <>
      <div class="subject">
        <Icon name={kindIcon(about.kind)} />
        <h2>{about.name}</h2>
        <span class="muted">{about.namespace ? `${about.kind} in ${about.namespace}` : about.kind}</span>
        {span ? <Status span={span} /> : <span class="tag">does not exist</span>}
        <SourceLink link={link} />
      </div>
      {!span && appearsAt !== undefined && (
        <button class="link" onClick={() => preview.goTo(appearsAt)}>
          Go to its creation, at {preview.timeAt(appearsAt)}
        </button>
      )}
      {wait && (
        <p class="wait">
          <Icon name="debug-pause" label="Waiting" />
          <span>
            <Prose text={wait.text} /> <SourceLink link={wait.link} />
          </span>
        </p>
      )}
      {isNotable && connectionList}
      {(span ?? causes.length > 0) && (
        <Section title="Why" startsOpen>
          {causes.length === 0 && <p class="muted">It was there before, and nothing has changed it so far.</p>}
          <ol class="causes">
            {causes.map((cause, i) => (
              <li key={i}>
                <EventRow event={cause} preview={preview} />
              </li>
            ))}
          </ol>
        </Section>
      )}
      {differences && differences.length > 0 && (
        <Section title="Difference from before" note={count(differences.length, 'field')} startsOpen>
          {differences.map(({ path, before, after }) => (
            <div key={path} class="difference">
              <code>{path}</code>
              {before !== undefined && <del>{before}</del>}
              {after !== undefined && <ins>{after}</ins>}
            </div>
          ))}
        </Section>
      )}
      {!isNotable && connectionList}
      {environments.map((environment) => (
        <EnvironmentSection key={environment.container} environment={environment} />
      ))}
      {events.length > 0 && (
        <Section title="Events" note={String(events.length)}>
          <ol class="events">
            {events.map(({ at, type, what, text }, i) => (
              <li key={i}>
                <span class="time">{preview.timeAt(at)}</span>
                <span>
                  {type === 'warning' && <Icon name="warning" label="Warning" />}
                  <b>{what}</b> <Prose text={text} />
                </span>
              </li>
            ))}
          </ol>
        </Section>
      )}
      {yaml !== undefined && (
        <Section title="Object">
          <pre>{yaml}</pre>
        </Section>
      )}
    </>
  );
}

function ConnectionItem({
  connection,
  preview,
}: {
  connection: Details['connections'][number];
  preview: Preview;
}): VNode {
  const look = lookOf(connection) ?? 'open';
  const [from, to] = [connection.from, connection.to].map(({ kind, name, lane }, i) => (
    <button key={i} class="what" onClick={() => preview.select(lane)}>
      <span class="muted">{shortKind(kind)}</span> {name}
    </button>
  ));
  return (
    <li class={`connection-${look}`}>
      {from} <Icon name={LOOK_ICONS[look]} label={LOOK_NAMES[look]} /> {to}
      {look !== 'open' && (
        <p class="why">
          <Prose text={describeConnection(connection)} /> <SourceLink link={connection.link} />
        </p>
      )}
    </li>
  );
}

function EnvironmentSection({
  environment: { container, declared, fromServices },
}: {
  environment: LinkedEnvironment;
}): VNode {
  const variables: LinkedEnvironment['declared'] = [...declared, ...fromServices];
  return (
    <Section title={`Environment of ${container}`} note={count(variables.length, 'variable')}>
      <p class="muted">As it was when the container started. A later change reaches it only on a restart.</p>
      <ul class="variables">
        {variables.map(({ name, value, source, link }) => (
          <li key={name}>
            <code>
              <b>{name}</b>={value ?? <i>not shown</i>}
            </code>
            <Prose text={source} />
            <SourceLink link={link} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

interface SectionProps {
  readonly title: string;
  readonly note?: string;
  readonly startsOpen?: boolean;
  readonly children: ComponentChildren;
}

/** By title, so that a section stays as the user left it from one selection to the next. */
const opened = new Map<string, boolean>();

function Section({ title, note, startsOpen = false, children }: SectionProps): VNode {
  const [, redraw] = useState({});
  const isOpen = opened.get(title) ?? startsOpen;
  const toggle = (): void => {
    opened.set(title, !isOpen);
    redraw({});
  };
  return (
    <div class="section">
      <button class="entry heading" aria-expanded={isOpen} onClick={toggle}>
        <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
        <b>{title}</b>
        <span class="muted">{note}</span>
      </button>
      {isOpen && <div class="section-body">{children}</div>}
    </div>
  );
}
