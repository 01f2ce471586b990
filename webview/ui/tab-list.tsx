import type { VNode } from 'preact';
import { onKeys } from './input';
import { Icon } from './text';

interface TabListProps<T extends string> {
  readonly label: string;
  readonly tabs: readonly T[];
  readonly looks: Readonly<Record<T, { readonly title: string; readonly icon?: string }>>;
  readonly active: T;
  /** No tab is selected while their panel is hidden. */
  readonly isClosed?: boolean;
  readonly onOpen: (tab: T) => void;
}

export const tabIdOf = (tab: string): string => `tab-${tab}`;

export function TabList<T extends string>({ label, tabs, looks, active, isClosed, onOpen }: TabListProps<T>): VNode {
  const turnTo = (index: number) => () => {
    const tab = tabs.at(index % tabs.length) ?? active;
    onOpen(tab);
    document.getElementById(tabIdOf(tab))?.focus();
  };
  const index = tabs.indexOf(active);
  const keys = onKeys({
    ArrowLeft: turnTo(index - 1),
    ArrowRight: turnTo(index + 1),
    Home: turnTo(0),
    End: turnTo(-1),
  });
  return (
    <div role="tablist" aria-label={label} onKeyDown={keys}>
      {tabs.map((tab) => {
        const { title, icon } = looks[tab];
        return (
          <button
            key={tab}
            id={tabIdOf(tab)}
            role="tab"
            aria-selected={tab === active && !isClosed}
            tabIndex={tab === active ? 0 : -1}
            onClick={() => onOpen(tab)}
          >
            {icon && <Icon name={icon} />}
            {title}
          </button>
        );
      })}
    </div>
  );
}
