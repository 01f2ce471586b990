import { code, sum } from '../../base';
import {
  controllerOf,
  type core,
  HOSTNAME_LABEL,
  isEmptySelector,
  type Labels,
  type LabelSelector,
  matches,
  type Node,
  selectsNode,
  untoleratedTaint,
  ZONE_LABEL,
} from '../../kube';
import { allOf, selectorOf } from './affinity-terms';
import type { NodeInfo } from './cache';
import { byDomain, domainOf, type Filter, type FilterFailure, type SchedulingCycle, type Scorer } from './cycle';

type Constraint = core.ITopologySpreadConstraint;

interface Spread {
  readonly topologyKey: string;
  readonly maxSkew: number;
  readonly counts: ReadonlyMap<string | undefined, number>;
}

function hasKeys(node: Node, constraints: readonly { topologyKey: string }[]): boolean {
  return constraints.every(({ topologyKey }) => domainOf(node, topologyKey) !== undefined);
}

/** Until 1.34, `matchLabelKeys` are left to the scheduler. Later they are in the selector already, and add nothing. */
function withOwnLabels(constraint: Constraint, labels: Labels = {}): LabelSelector {
  const { matchLabelKeys } = constraint;
  if (!matchLabelKeys) return selectorOf(constraint);
  const matchLabels = Object.fromEntries(Object.entries(labels).filter(([key]) => matchLabelKeys.includes(key)));
  return allOf([selectorOf(constraint), { matchLabels }]);
}

/** Every eligible domain with its matching pods. By default a tainted node is eligible, though no pod may go there. */
function countsOf(cycle: SchedulingCycle, constraint: Constraint, peers: readonly Constraint[]): Spread['counts'] {
  const { pod, cache, store } = cycle;
  const selector = withOwnLabels(constraint, pod.metadata.labels);
  const countByNode = isEmptySelector(selector)
    ? undefined
    : cache.podsMatching(store, pod.metadata.namespace ?? '', selector, false);
  const counts = new Map<string | undefined, number>();
  for (const { node } of cycle.nodeInfos) {
    if (!hasKeys(node, peers)) continue;
    if (constraint.nodeAffinityPolicy !== 'Ignore' && !selectsNode(pod.spec, node)) continue;
    if (constraint.nodeTaintsPolicy === 'Honor' && untoleratedTaint(pod.spec, node)) continue;
    const domain = domainOf(node, constraint.topologyKey);
    counts.set(domain, (counts.get(domain) ?? 0) + (countByNode?.get(node.metadata.name) ?? 0));
  }
  return counts;
}

/** Models Filter() in pkg/scheduler/framework/plugins/podtopologyspread/filtering.go. */
export function spreadFilters(cycle: SchedulingCycle): Filter[] {
  const { metadata, spec } = cycle.pod;
  const all = spec.topologySpreadConstraints ?? [];
  const strict = all.filter(({ whenUnsatisfiable }) => whenUnsatisfiable === 'DoNotSchedule');
  return strict.map((constraint) => {
    const { topologyKey, maxSkew, minDomains = 1 } = constraint;
    const counts = countsOf(cycle, constraint, strict);
    const fewest = counts.size < minDomains ? 0 : Math.min(...counts.values());
    const itself = matches(constraint.labelSelector, metadata.labels) ? 1 : 0;
    const failureAt = (field: string, text: string): FilterFailure => ({
      reason: 'spread',
      text,
      path: ['spec', 'topologySpreadConstraints', all.indexOf(constraint), field],
    });
    const unlabelled = failureAt('topologyKey', `no ${code(topologyKey)} label to spread over`);
    const skewed = failureAt('maxSkew', `too many of its kind for a skew of ${maxSkew} over ${code(topologyKey)}`);
    return ({ node }) => {
      const domain = domainOf(node, topologyKey);
      if (domain === undefined) return unlabelled;
      return (counts.get(domain) ?? 0) + itself - fewest > maxSkew ? skewed : undefined;
    };
  });
}

const SPREAD_OWNERS = ['ReplicaSet', 'ReplicationController', 'StatefulSet'];
const DEFAULT_SPREADS = [
  { topologyKey: HOSTNAME_LABEL, maxSkew: 3 },
  { topologyKey: ZONE_LABEL, maxSkew: 5 },
];

/**
 * The `ScheduleAnyway` constraints. A pod with no constraints gets the default ones, over the pods of its controller.
 * Models buildDefaultConstraints() in pkg/scheduler/framework/plugins/podtopologyspread/common.go.
 */
function softSpreadsOf(cycle: SchedulingCycle): Spread[] {
  const { pod, cache, store } = cycle;
  const own = pod.spec.topologySpreadConstraints ?? [];
  if (own.length > 0) {
    const soft = own.filter(({ whenUnsatisfiable }) => whenUnsatisfiable === 'ScheduleAnyway');
    return soft.map((constraint) => ({ ...constraint, counts: countsOf(cycle, constraint, soft) }));
  }
  const owner = controllerOf(pod);
  const siblings = owner && SPREAD_OWNERS.includes(owner.kind) ? cache.siblingsOf(owner.uid) : undefined;
  if (!siblings?.size) return [];
  return DEFAULT_SPREADS.map(({ topologyKey, maxSkew }) => ({
    topologyKey,
    maxSkew,
    counts: byDomain(store, [siblings], topologyKey),
  }));
}

/**
 * Lower is better. A node that lacks one of the pod's topology keys scores `NaN`.
 * Models Score() in pkg/scheduler/framework/plugins/podtopologyspread/scoring.go.
 */
export function spreadScorer(cycle: SchedulingCycle, feasible: readonly NodeInfo[]): Scorer | undefined {
  const spreads = softSpreadsOf(cycle).map(({ topologyKey, maxSkew, counts }) => {
    const domains =
      topologyKey === HOSTNAME_LABEL
        ? feasible.length
        : new Set(feasible.map(({ node }) => domainOf(node, topologyKey))).size;
    return { topologyKey, maxSkew, counts, weight: Math.log(domains + 2) };
  });
  if (spreads.length === 0) return undefined;
  const outside = cycle.pod.spec.topologySpreadConstraints?.length ? NaN : 0;
  return ({ node }) =>
    Math.round(
      sum(spreads, ({ topologyKey, maxSkew, counts, weight }) => {
        const domain = domainOf(node, topologyKey);
        return domain === undefined ? outside : (counts.get(domain) ?? 0) * weight + maxSkew - 1;
      }),
    );
}
