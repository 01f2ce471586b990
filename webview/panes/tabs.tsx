import type { FunctionComponent, VNode } from 'preact';
import { usePreview } from '../preview';
import { onKeys } from '../ui/input';
import type { Tab } from '../view';
import { AssumptionsPane } from './assumptions';
import { ClusterPane } from './cluster';
import { DetailsPane } from './details';
import { EventsPane } from './events';
import { NodesPane } from './nodes';
import { WhatIfPane } from './what-if';

const PANES: Record<Tab, { title: string; Pane: FunctionComponent }> = {
  details: { title: 'Details', Pane: DetailsPane },
  cluster: { title: 'Cluster', Pane: ClusterPane },
  nodes: { title: 'Nodes', Pane: NodesPane },
  events: { title: 'Events', Pane: EventsPane },
  'what-if': { title: 'What if', Pane: WhatIfPane },
  assumptions: { title: 'Assumptions', Pane: AssumptionsPane },
};

export function Tabs({ label, tabs: all }: { label: string; tabs: readonly [Tab, ...Tab[]] }): VNode {
  const preview = usePreview();
  const tabs = all.filter((tab) => tab !== 'what-if' || preview.source.send);
  const active = preview.view.tabs.find((tab) => tabs.includes(tab)) ?? all[0];
  const turnTo = (index: number) => () => {
    const tab = tabs.at(index % tabs.length) ?? active;
    preview.open(tab);
    document.getElementById(`tab-${tab}`)?.focus();
  };
  const index = tabs.indexOf(active);
  const keys = onKeys({
    ArrowLeft: turnTo(index - 1),
    ArrowRight: turnTo(index + 1),
    Home: turnTo(0),
    End: turnTo(-1),
  });
  const { Pane } = PANES[active];
  return (
    <div class="tabs">
      <div role="tablist" aria-label={label} onKeyDown={keys}>
        {tabs.map((tab) => (
          <button
            key={tab}
            id={`tab-${tab}`}
            role="tab"
            aria-selected={tab === active}
            tabIndex={tab === active ? 0 : -1}
            onClick={() => preview.open(tab)}
          >
            {PANES[tab].title}
          </button>
        ))}
      </div>
      <div key={active} class={`pane pane-${active}`} role="tabpanel" tabIndex={0} aria-labelledby={`tab-${active}`}>
        <Pane />
      </div>
    </div>
  );
}
