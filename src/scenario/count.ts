import { duration, named, sum } from '../base';
import { byOwner, type Change, controlledBy, type Objects, podsByNode, selected, slicesOf } from '../cluster';
import {
  availabilityOf,
  controllerOf,
  Gauge,
  isActive,
  isKind,
  isTerminating,
  isWorkload,
  type KubeObject,
  type LabelSelector,
  matches,
  type Pod,
  podSelectorOf,
  podShapeOf,
  podSummaryOf,
  readyIn,
  type Sample,
  servedBy,
} from '../kube';
import { CommandError, type Terminal } from '../kubectl';
import type { AssertionOf, Measure } from './expect';
import type { PlayedSteps } from './played-steps';

/** Whose pods or backends are counted. Without a subject, those of the namespace. */
interface CountScope {
  readonly subject: KubeObject | undefined;
  readonly namespace: string;
  readonly selector: LabelSelector | undefined;
}

/** The stored objects that may count, and how much any version of an object adds to the count. */
interface Tally {
  readonly candidates: readonly KubeObject[];
  readonly weigh: (object: KubeObject | undefined) => number;
}

export function verifyCount(
  assertion: AssertionOf<'count'>,
  scope: CountScope,
  { cluster, budget }: Terminal,
  played: PlayedSteps,
): void {
  const { least, most, measure, always } = assertion;
  const changes = always ? budget.search(played.recentChanges()) : [];
  const { candidates, weigh } =
    measure === 'backends' ? backendTally(scope, cluster.store) : podTally(measure, scope, cluster.store, changes);
  if (always && played.wasCutShort) throw new CommandError('The run was cut short, so this cannot be known.');

  const deltaOf = ({ type, object, before }: Change): number =>
    (type === 'DELETED' ? 0 : weigh(object)) - weigh(before);
  const now = sum(budget.search(candidates), weigh);
  const gauge = new Gauge(now - sum(changes, deltaOf), changes[0]?.atMs ?? cluster.nowMs);
  for (const change of changes) gauge.add(deltaOf(change), change.atMs);
  const excess = ({ value }: Sample): number => Math.max(least - value, value - most);
  const worst = excess(gauge.least) > excess(gauge.most) ? gauge.least : gauge.most;
  if (excess(worst) <= 0) return;

  const found = `${worst.value} ${worst.value === 1 ? measure.replace(/s$/, '') : measure}`;
  const moment = duration(worst.at - (played.steps[0]?.startMs ?? worst.at));
  throw new CommandError(always ? `Found ${found} at ${moment}.` : `Found ${found}.`);
}

function backendTally({ subject }: CountScope, store: Objects): Tally {
  if (!isKind(subject, 'Service')) throw new CommandError('Only a Service has backends.');
  const { name, namespace } = subject.metadata;
  const feedsIt = (slice: KubeObject): boolean =>
    slice.metadata.namespace === namespace && servedBy(slice)?.name === name;
  return {
    candidates: slicesOf(store, subject),
    weigh: (slice) => (isKind(slice, 'EndpointSlice') && feedsIt(slice) ? readyIn(slice) : 0),
  };
}

const POD_WEIGHTS: Record<Exclude<Measure, 'backends'>, (pod: Pod) => boolean | number> = {
  ready: (pod) => availabilityOf(pod) === 'ready',
  pending: (pod) => isActive(pod) && pod.status?.phase === 'Pending',
  terminating: isTerminating,
  pods: isActive,
  restarts: (pod) => podSummaryOf(pod).restarts,
};

function podTally(
  measure: keyof typeof POD_WEIGHTS,
  scope: CountScope,
  store: Objects,
  changes: readonly Change[],
): Tally {
  const { subject, namespace, selector = {} } = scope;
  const { candidates, has } = subject ? podsOf(subject, store, changes) : podsIn(namespace, selector, store);
  const counts = (pod: Pod): boolean => matches(selector, pod.metadata.labels) && has(pod);
  return { candidates, weigh: (pod) => (isKind(pod, 'Pod') && counts(pod) ? Number(POD_WEIGHTS[measure](pod)) : 0) };
}

interface PodSet extends Pick<Tally, 'candidates'> {
  readonly has: (pod: Pod) => boolean;
}

function podsIn(namespace: string | undefined, selector: LabelSelector, store: Objects): PodSet {
  return {
    candidates: selected(store, 'Pod', namespace, { matchLabels: selector.matchLabels }),
    has: ({ metadata }) => metadata.namespace === namespace && matches(selector, metadata.labels),
  };
}

/** The pods that a workload owns, that a Service or budget selects, or that are on a node or in a namespace. */
function podsOf(subject: KubeObject, store: Objects, changes: readonly Change[]): PodSet {
  const { name, namespace } = subject.metadata;
  if (isKind(subject, 'Node'))
    return { candidates: podsByNode.get(store, name), has: ({ spec }) => spec.nodeName === name };
  if (isKind(subject, 'Namespace')) return podsIn(name, {}, store);
  if (podShapeOf(subject) ?? isWorkload(subject)) return podsUnder(subject, store, changes);
  const selector = podSelectorOf(subject);
  if (!selector) throw new CommandError(`${named(subject)} has no pods to count.`);
  return podsIn(namespace, selector, store);
}

/** A pod itself, or those that a workload controls, directly or through a ReplicaSet or Job, which may be gone by now. */
function podsUnder(top: KubeObject, store: Objects, changes: readonly Change[]): PodSet {
  const { uid } = top.metadata;
  const middle = [...byOwner.get(store, uid), ...changes.map(({ object }) => object)].filter(
    (object) => !isKind(object, 'Pod') && controllerOf(object)?.uid === uid,
  );
  const parents = new Map([top, ...middle].map((parent) => [parent.metadata.uid, parent]));
  return {
    candidates: [top, ...[...parents.values()].flatMap((parent) => controlledBy(store, 'Pod', parent))],
    has: (pod) => pod.metadata.uid === uid || parents.has(controllerOf(pod)?.uid ?? ''),
  };
}
