import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { groupsOf, shortKind } from '../../src/base';
import type { ListedEntry, PlanEntry } from '../../src/timeline';
import { useAnswer, usePreview } from '../preview';
import { NothingPasses } from '../filter';
import { IconButton, Pager, SourceButton, usePage } from '../ui/controls';
import { onKeys } from '../ui/input';
import { Icon, Prose } from '../ui/text';

const ICONS: Record<PlanEntry['type'], string> = {
  harm: 'warning',
  delete: 'diff-removed',
  refuse: 'circle-slash',
  replace: 'diff-renamed',
  update: 'diff-modified',
  create: 'diff-added',
  hook: 'run',
  leave: 'diff-ignored',
  remark: 'info',
};

const entryIdOf = (index: number): string => `entry-${index}`;

/** What `drydock plan` says of the set, and then what each later command changes. */
export function ChangesView(): VNode | null {
  const preview = usePreview();
  const { lane, summary, edition } = preview;
  const { filter } = preview.view;
  // Several entries may be about one object.
  const [visited, setVisited] = useState<{ index: number; edition: number; page: number; lane: string | undefined }>();
  const isOwnChoice = !!visited && visited.lane === lane && visited.edition === edition;
  const [turned, turnTo] = usePage(JSON.stringify([lane, filter]));
  const changes = useAnswer('changes', { filter, lane, page: turned ?? (isOwnChoice ? visited.page : undefined) });
  const entries = changes?.entries ?? [];
  const selected =
    entries.find(({ index }) => isOwnChoice && index === visited.index) ??
    entries.find((entry) => entry.about?.id === lane && !isConsequence(entry));
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // The lane that is selected at first may lie below what is gravest.
    if (preview.view.lane !== undefined) list.current?.querySelector('.selected')?.scrollIntoView({ block: 'nearest' });
  }, [selected?.index]);
  if (!changes) return null;
  if (entries.length === 0) return changes.total > 0 ? <NothingPasses /> : <p class="hint">No object changes.</p>;

  const select = ({ index, about }: ListedEntry): void => {
    setVisited({ index, edition, page: changes.page, lane: about?.id ?? lane });
    preview.select(about?.id);
  };
  const stop = selected ?? entries[0];
  const moveTo = (position: number) => () => {
    const next = entries[position];
    if (!next) return;
    select(next);
    document.getElementById(entryIdOf(next.index))?.focus();
  };
  const position = stop ? entries.indexOf(stop) : 0;
  const keys = onKeys({
    ArrowUp: moveTo(position - 1),
    ArrowDown: moveTo(position + 1),
    Home: moveTo(0),
    End: moveTo(entries.length - 1),
  });
  const { firstInstall } = summary.verdict;
  return (
    <>
      <div ref={list} class="plan" onKeyDown={keys}>
        {groupsOf(entries, ({ command }) => command?.at).map((group) => {
          const [{ command, index }] = group;
          return (
            <section key={index}>
              <h2>{command ? <code>{command.text}</code> : (firstInstall ?? `Against ${summary.baseline ?? ''}`)}</h2>
              <ul>
                {group.map((entry) => (
                  <Entry
                    key={entry.index}
                    entry={entry}
                    isSelected={entry === selected}
                    isStop={entry === stop}
                    onSelect={select}
                  />
                ))}
              </ul>
            </section>
          );
        })}
      </div>
      {changes.pages > 1 && (
        <div class="footer">
          <Pager {...changes} onTurn={turnTo} />
        </div>
      )}
    </>
  );
}

const isConsequence = ({ type }: PlanEntry): boolean => type === 'harm' || type === 'remark';

interface EntryProps {
  readonly entry: ListedEntry;
  readonly isSelected: boolean;
  /** Tab reaches one entry, and the arrow keys the others. */
  readonly isStop: boolean;
  readonly onSelect: (entry: ListedEntry) => void;
}

function Entry({ entry, isSelected, isStop, onSelect }: EntryProps): VNode {
  const { source, summary } = usePreview();
  const { index, type, about, text, pods, details, place } = entry;
  const object = isConsequence(entry) ? undefined : about;
  const compare = (): void => object && source.send?.({ type: 'compare', entry: index, lane: object.id });
  const tabIndex = isStop ? 0 : -1;
  return (
    <li class={`change type-${type} ${isSelected ? 'selected' : ''}`}>
      <div class="row">
        <button
          id={entryIdOf(index)}
          class="entry"
          tabIndex={tabIndex}
          aria-pressed={isSelected}
          onClick={() => onSelect(entry)}
          onDblClick={compare}
        >
          <Icon name={ICONS[type]} />
          {object ? (
            <span>
              {shortKind(object.kind)} <b>{object.name}</b> {text}
              {summary.namespaces.length > 1 && object.namespace && <span class="tag">{object.namespace}</span>}
              {pods && <span class="pods muted">{pods}</span>}
            </span>
          ) : (
            <Prose text={text} />
          )}
        </button>
        {object && source.send && (
          <IconButton icon="diff" label="Show the difference" tabIndex={tabIndex} onClick={compare} />
        )}
        <SourceButton place={place} tabIndex={tabIndex} />
      </div>
      {details.map((detail, i) =>
        type === 'refuse' ? (
          <p key={i} class="detail">
            <Prose text={detail} />
          </p>
        ) : (
          <pre key={i} class={`detail ${detail.startsWith('  - ') ? 'gone' : detail.startsWith('  + ') ? 'new' : ''}`}>
            {detail}
          </pre>
        ),
      )}
    </li>
  );
}
