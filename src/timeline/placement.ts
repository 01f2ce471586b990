import { ensure, groupBy, memoize } from '../base';
import type { Moment, Span } from './model';
import { type Paged, pageNear, paginate } from './pages';
import { spanAt } from './search';
import { podGridOf, cellsAt, type PodGrid, type PodCells, type GridPod } from './pod-grid';
import type { Timeline } from './timeline';

export interface PlacementQuery {
  readonly at: Moment;
  readonly lane?: string;
  /** By default, the page that holds the lane. */
  readonly page?: number;
}

export interface NodePods extends PodCells {
  /** Missing for the pods that are on no node. */
  readonly node?: string;
  readonly span?: Span;
}

export interface Placement extends Paged {
  readonly nodes: readonly NodePods[];
}

interface NodeLayout {
  readonly node?: string;
  readonly spans: readonly Span[];
  readonly grid: PodGrid;
  readonly pods: ReadonlySet<string | undefined>;
}

const NODE_WEIGHT = 10;
const PAGE_WEIGHT_MAX = 400;

/** Pods on their nodes. */
export function placementOf(timeline: Timeline, { at, lane, page: asked }: PlacementQuery): Placement {
  const pages = pagesOf(timeline);
  const holding = pages.findIndex((layouts) => layouts.some(({ pods }) => pods.has(lane)));
  const paged = pageNear(asked ?? holding, pages.length);
  const shown = (pages[paged.page] ?? []).map(({ node, spans, grid }) => ({
    node,
    span: spanAt(spans, at),
    ...cellsAt(grid, at),
  }));
  return { ...paged, nodes: shown };
}

const pagesOf = memoize(({ lanes, nodes }: Timeline): NodeLayout[][] => {
  const podsByNode = new Map<string | undefined, GridPod[]>(nodes.map(({ name }) => [name, []]));
  for (const lane of lanes.filter(({ kind }) => kind === 'Pod'))
    for (const [node, spans] of groupBy(lane.spans, (span) => span.node))
      ensure(podsByNode, node, () => []).push({ lane, spans });
  const spansOf = new Map<string | undefined, readonly Span[]>(nodes.map(({ name, spans }) => [name, spans]));
  const layouts = [...podsByNode].map(([node, held]) => ({
    node,
    spans: spansOf.get(node) ?? [],
    grid: podGridOf(held),
    pods: new Set(held.map(({ lane }) => lane.id)),
  }));
  return paginate(layouts, ({ grid }) => NODE_WEIGHT + grid.cells.length, PAGE_WEIGHT_MAX);
});
