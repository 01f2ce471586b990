import type { FunctionComponent, VNode } from 'preact';
import { usePreview } from '../preview';
import { IconButton } from '../ui/controls';
import { tabIdOf, TabList } from '../ui/tab-list';
import type { Tab } from '../view';
import { AssumptionsPane } from './assumptions';
import { DetailsPane } from './details';
import { EventsPane } from './events';
import { NodesPane } from './nodes';
import { WhatIfPane } from './what-if';

const PANES: Record<Tab, { title: string; Pane: FunctionComponent }> = {
  details: { title: 'Details', Pane: DetailsPane },
  nodes: { title: 'Nodes', Pane: NodesPane },
  events: { title: 'Events', Pane: EventsPane },
  'what-if': { title: 'What if', Pane: WhatIfPane },
  assumptions: { title: 'Assumptions', Pane: AssumptionsPane },
};
const TABS: readonly Tab[] = ['details', 'nodes', 'events', 'what-if', 'assumptions'];

export function Panes({ isOpen }: { isOpen: boolean }): VNode {
  const preview = usePreview();
  const tabs = TABS.filter((tab) => tab !== 'what-if' || preview.source.send);
  const active = tabs.find((tab) => tab === preview.view.tab) ?? 'details';
  const { Pane } = PANES[active];
  return (
    <>
      <div class="pane-bar">
        <TabList
          label="Panes"
          tabs={tabs}
          looks={PANES}
          active={active}
          isClosed={!isOpen}
          onOpen={(tab) => preview.open(tab)}
        />
        <IconButton
          icon={isOpen ? 'close' : 'chevron-up'}
          label={isOpen ? 'Hide the panes' : 'Show the panes'}
          onClick={() => preview.change(() => ({ arePanesOpen: !isOpen }))}
        />
      </div>
      {isOpen && (
        <div key={active} class={`pane pane-${active}`} role="tabpanel" tabIndex={0} aria-labelledby={tabIdOf(active)}>
          <Pane />
        </div>
      )}
    </>
  );
}
