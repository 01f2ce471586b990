import type { FunctionComponent, VNode } from 'preact';
import type { MainView } from '../src/timeline';
import { ChangesView } from './changes/changes';
import { ClusterView } from './cluster/cluster';
import { FilterControls } from './filter';
import { usePreview } from './preview';
import { TimelineActions } from './timeline/actions';
import { TimelineView } from './timeline/timeline';
import { tabIdOf, TabList } from './ui/tab-list';

const VIEWS: Record<MainView, { title: string; icon: string; View: FunctionComponent }> = {
  changes: { title: 'Changes', icon: 'diff', View: ChangesView },
  timeline: { title: 'Timeline', icon: 'history', View: TimelineView },
  cluster: { title: 'Cluster', icon: 'type-hierarchy-sub', View: ClusterView },
};
const ORDER: readonly MainView[] = ['changes', 'timeline', 'cluster'];

/** The three views, of which one fills the room. */
export function Views(): VNode {
  const { main, change } = usePreview();
  const { View } = VIEWS[main];
  return (
    <div class="views">
      <div class="view-bar">
        <TabList
          label="Views"
          tabs={ORDER}
          looks={VIEWS}
          active={main}
          onOpen={(tab) => change(() => ({ main: tab }))}
        />
        <div class="toolbar">
          <FilterControls />
          {main === 'timeline' && <TimelineActions />}
        </div>
      </div>
      <div key={main} class={`view view-${main}`} role="tabpanel" aria-labelledby={tabIdOf(main)}>
        <View />
      </div>
    </div>
  );
}
