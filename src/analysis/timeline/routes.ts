import { groupBy, memoize } from '../../base';
import { type Labels, type LabelSelector, podSelectorOf } from '../../kube';
import type { Route, Timeline } from '../../timeline';
import { LabelIndex } from '../relations/label-index';
import { type ObjectHistory, shapesOf } from './history';
import type { OwnerTree, TreeNode } from './owner-trees';

/** Labels that pods under a top owner have or would have. Templates count: a workload with no replicas still has its route. */
interface PodLabels {
  readonly root: string;
  readonly labels: Labels;
}

/** Bounds the work where thousands of Services all select the same thousands of workloads. */
const ROUTES_MAX = 200_000;

export function routesOf(trees: readonly OwnerTree[]): Pick<Timeline, 'routes' | 'selectors'> {
  const shown = trees.flatMap(({ nodes }) => nodes.map(({ history }) => history));
  const services = shown.filter(({ about }) => about.kind === 'Service');
  const byNamespace = groupBy(trees, ({ root }) => root.about.namespace);
  const routes: Route[] = [];
  const selectors: Timeline['selectors'][number][] = [];
  for (const service of services) {
    const { id, namespace } = service.about;
    const roots: string[] = [];
    for (const { at, object, previous } of service.versions) {
      if (object === previous?.object) continue;
      const selector = podSelectorOf(object);
      selectors.push({ lane: id, at, labels: selector?.matchLabels });
      const selected =
        selector && labelsSelectedBy(selector, byNamespace.get(namespace) ?? [], ROUTES_MAX / services.length);
      for (const { root } of selected ?? []) roots.push(root);
    }
    for (const to of new Set(roots)) routes.push({ from: id, to });
  }
  return { routes, selectors };
}

/** Searches what the user wrote first. The far more numerous pods matter only for a label that a controller adds. */
function labelsSelectedBy(selector: LabelSelector, local: readonly OwnerTree[], most: number): PodLabels[] {
  const written = writtenIn(local).matching(selector, most);
  return written.length > 0 ? written : allIn(local).matching(selector, most);
}

const allIn = memoize((trees: readonly OwnerTree[]) => indexOf(trees, () => true));
const writtenIn = memoize((trees: readonly OwnerTree[]) =>
  indexOf(trees, ({ depth, history }) => depth === 0 || history.object.outcomes.length > 0),
);

function indexOf(trees: readonly OwnerTree[], counts: (node: TreeNode) => boolean): LabelIndex<PodLabels> {
  const all: PodLabels[] = [];
  for (const { root, nodes } of trees) {
    for (const { history } of nodes.filter(counts))
      for (const labels of podLabelsIn(history)) all.push({ root: root.about.id, labels });
  }
  return new LabelIndex(all);
}

function podLabelsIn(history: ObjectHistory): Iterable<Labels> {
  return history.about.kind === 'Pod'
    ? new Set(history.versions.map(({ object }) => object.metadata.labels ?? {}))
    : shapesOf(history).map(({ labels }) => labels);
}
