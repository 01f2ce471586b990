import { ensure, groupBy } from '../../kube/collections';
import { readyIn } from '../../kube/endpoints';
import { own } from '../../kube/json';
import { isKind } from '../../kube/object';
import { hasLabels } from '../../kube/selector';
import { SERVICE_NAME_LABEL } from '../../kube/service';
import type { Ingress, KubeObject, Labels, Service } from '../../kube/types';
import { podSelectorOf, podShapeOf } from '../../kube/workload';
import type { Route, Span, Timeline } from '../../timeline';
import { referencesOf } from '../facts/references';
import { idOf, type History, type Version } from './chronicle';
import { serviceLook } from './looks';
import { spansOf } from './spans';
import type { Branch } from './tree';

/** A Service's spans tell its ready backends, as its EndpointSlices list them. */
export function backendSpansIn(histories: Iterable<History>): (service: History) => Span[] {
  const slices = groupBy(
    [...histories].flatMap(({ about, versions }) => (about.kind === 'EndpointSlice' ? versions : [])),
    ({ object: { metadata } }) =>
      idOf({ kind: 'Service', namespace: metadata.namespace, name: own(metadata.labels, SERVICE_NAME_LABEL) ?? '' }),
  );
  return ({ about, versions }) => {
    const ready = new Map<string, number>();
    let service: Service | undefined;
    let backends = 0;
    const lookAfter = ({ at, object, look }: Version): Parameters<typeof spansOf>[0][number] => {
      if (isKind(object, 'Service')) service = look && object;
      else if (isKind(object, 'EndpointSlice') && object.addressType === (service?.spec.ipFamilies?.[0] ?? 'IPv4')) {
        const now = look ? readyIn(object) : 0;
        backends += now - (ready.get(object.metadata.uid) ?? 0);
        ready.set(object.metadata.uid, now);
      }
      return { at, look: service && serviceLook(service, backends) };
    };
    return spansOf([...versions, ...(slices.get(about.id) ?? [])].sort((a, b) => a.at - b.at).map(lookAfter));
  };
}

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
    for (const { at, object } of history.versions) {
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
    const objects = family.flatMap(({ history: { versions } }) => versions.map(({ object }): KubeObject => object));
    const shared = new Set(objects.map((object) => podShapeOf(object)?.labels));
    for (const labels of new Map([...shared].map((each) => [JSON.stringify(each), each ?? {}])).values())
      for (const label of Object.entries(labels))
        ensure(bearers, labelKey(namespace, label), () => []).push({ root, labels });
  }
  return bearers;
}

function servicesBehind(ingress: Ingress): string[] {
  return referencesOf(ingress).flatMap(({ ref }) => (ref.kind === 'Service' ? idOf(ref) : []));
}
