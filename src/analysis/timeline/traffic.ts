import { ensure } from '../../kube/collections';
import { isKind } from '../../kube/object';
import { hasLabels } from '../../kube/selector';
import type { Ingress, Labels } from '../../kube/types';
import { podSelectorOf, podShapeOf } from '../../kube/workload';
import type { Route, Timeline } from '../../timeline';
import { referencesOf } from '../facts/references';
import { idOf } from './chronicle';
import type { Branch } from './tree';

interface Bearer {
  readonly root: string;
  readonly labels: Labels;
}

export function wiringOf(roots: readonly Branch[]): Pick<Timeline, 'routes' | 'selectors' | 'dangling'> {
  const bearers = bearersByLabel(roots);
  const rootsSelectedBy = (namespace: string | undefined, selector: Labels): string[] => {
    const candidates = Object.entries(selector).map((label) => bearers.get(labelKey(namespace, label)) ?? []);
    const fewest = candidates.reduce((a, b) => (a.length <= b.length ? a : b));
    return fewest.filter(({ labels }) => hasLabels(selector, labels)).map(({ root }) => root);
  };
  const routes: Route[] = [];
  const selectors: Timeline['selectors'][number][] = [];
  const dangling: string[] = [];
  for (const { history } of roots.flatMap(({ family }) => family)) {
    const { id, namespace, kind } = history.about;
    if (kind !== 'Service' && kind !== 'Ingress') continue;
    const targets = new Set<string>();
    let selected: string[] | undefined;
    for (const [i, { at, object }] of history.versions.entries()) {
      if (object === history.versions[i - 1]?.object) continue;
      const labels = podSelectorOf(object)?.matchLabels;
      selected = labels && rootsSelectedBy(namespace, labels);
      if (isKind(object, 'Service')) selectors.push({ lane: id, at, labels });
      for (const target of isKind(object, 'Ingress') ? servicesBehind(object) : (selected ?? [])) targets.add(target);
    }
    if (selected?.length === 0) dangling.push(id);
    for (const to of targets) routes.push({ from: id, to });
  }
  return { routes, selectors, dangling };
}

const labelKey = (namespace = '', [key, value]: [string, string]): string => `${namespace} ${key}=${value}`;

/** Templates count, so a Service whose workload has no replica does not dangle. */
function bearersByLabel(roots: readonly Branch[]): Map<string, Bearer[]> {
  const bearers = new Map<string, Bearer[]>();
  for (const { history, family } of roots) {
    const { id: root, namespace } = history.about;
    const shared = new Set<Labels | undefined>();
    for (const {
      history: { versions },
    } of family) {
      for (const { object } of versions)
        shared.add(object.kind === 'Pod' ? object.metadata.labels : podShapeOf(object)?.labels);
    }
    for (const labels of new Map([...shared].map((each) => [JSON.stringify(each), each ?? {}])).values())
      for (const label of Object.entries(labels))
        ensure(bearers, labelKey(namespace, label), () => []).push({ root, labels });
  }
  return bearers;
}

function servicesBehind(ingress: Ingress): string[] {
  return referencesOf(ingress).flatMap(({ ref }) => (ref.kind === 'Service' ? idOf(ref) : []));
}
