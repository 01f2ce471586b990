import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { LaneHeading, OriginLink, Paged, OriginId, Span } from '../../src/timeline';
import { usePreview } from '../preview';
import { STATE_ICONS } from './icons';
import { Icon } from './text';

interface IconButtonProps {
  readonly icon: string;
  readonly label: string;
  readonly onClick: () => void;
  /** Sets `aria-disabled`, not `disabled`, which would lose the focus. */
  readonly isDisabled?: boolean;
  readonly tabIndex?: number;
}

export function IconButton({ icon, label, onClick, isDisabled, tabIndex }: IconButtonProps): VNode {
  return (
    <button
      class="icon"
      tabIndex={tabIndex}
      title={label}
      aria-label={label}
      aria-disabled={isDisabled}
      onClick={isDisabled ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

interface SelectProps<T> {
  readonly label: string;
  readonly value: T;
  readonly options: readonly (readonly [value: T, text: string])[];
  readonly onChange: (value: T) => void;
}

export function Select<T>({ label, value, options, onChange }: SelectProps<T>): VNode {
  const choose = (index: number): void => {
    const option = options[index];
    if (option) onChange(option[0]);
  };
  return (
    <select aria-label={label} title={label} onChange={(event) => choose(event.currentTarget.selectedIndex)}>
      {options.map(([option, text]) => (
        <option key={text} selected={option === value}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A link to a line of YAML. An exported file has no editor, and shows only its name. */
export function SourceLink({ link }: { link: OriginLink | undefined }): VNode | null {
  const { send } = usePreview().source;
  if (!link) return null;
  if (!send) return <span class="source muted">{link.label}</span>;
  return (
    <button class="source link" onClick={() => send({ type: 'reveal', place: link.place })}>
      {link.label}
    </button>
  );
}

/** A button that reveals a line of YAML. An exported file has none. */
export function SourceButton({ place, tabIndex }: { place: OriginId | undefined; tabIndex?: number }): VNode | null {
  const { send } = usePreview().source;
  if (!send || place === undefined) return null;
  return (
    <IconButton
      icon="go-to-file"
      label="Go to the source"
      tabIndex={tabIndex}
      onClick={() => send({ type: 'reveal', place })}
    />
  );
}

/** The page that the user turned to. It is reset when `followed` changes. */
export function usePage(followed: unknown): [number | undefined, (page: number) => void] {
  const [turned, setTurned] = useState<{ page: number; followed: unknown }>();
  return [turned && turned.followed === followed ? turned.page : undefined, (page) => setTurned({ page, followed })];
}

export function Pager({ page, pages, onTurn }: Paged & { onTurn: (page: number) => void }): VNode | null {
  if (pages === 1) return null;
  return (
    <div class="pager row">
      <IconButton icon="chevron-left" label="Previous page" isDisabled={page === 0} onClick={() => onTurn(page - 1)} />
      Page {page + 1} of {pages}
      <IconButton
        icon="chevron-right"
        label="Next page"
        isDisabled={page === pages - 1}
        onClick={() => onTurn(page + 1)}
      />
    </div>
  );
}

export function Status({ span: { state, label } }: { span: Pick<Span, 'state' | 'label'> }): VNode | null {
  if (!label) return null;
  return (
    <span class={`status state-${state}`}>
      {state !== 'present' && <Icon name={STATE_ICONS[state]} />}
      <span class="clip">{label}</span>
    </span>
  );
}

export function Revision({ revision }: Pick<LaneHeading, 'revision'>): VNode | null {
  if (!revision) return null;
  return (
    <span class={`tag ${revision.old ? '' : 'new'}`} title={`Revision ${revision.number}`}>
      {revision.old ? 'old' : 'new'}
    </span>
  );
}
