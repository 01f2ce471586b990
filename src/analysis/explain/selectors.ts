import { code, count, ensure, groupBy, memoize, named, own } from '../../base';
import { selected } from '../../cluster';
import {
  availabilityOf,
  controllerOf,
  isFinished,
  isKind,
  kindOf,
  type KubeObject,
  type Labels,
  matches,
  ofAnyRevision,
  type Pod,
  type PodSelector,
  podSelectorsOf,
  podShapeOf,
  type SelectorRole,
  type Service,
} from '../../kube';
import { nearMissOf } from '../near-miss/selector';
import { namespacesOf, podsCapturedBy } from '../relations/selectors';
import { names, pair } from '../reports/phrases';
import type { Trial } from '../trial';
import { HASH_LABELS } from '../workloads/rollouts';
import { bullets, ownersOf, paragraphs, podList, type FieldHover } from './text';

const VERBS: Record<SelectorRole, string> = {
  service: 'Captures',
  controller: 'Owns',
  budget: 'Protects',
  policy: 'Applies to',
  peer: 'Allows',
  affinity: 'Seeks to be near',
  'anti-affinity': 'Keeps away from',
  spread: 'Spreads',
  monitor: 'Scrapes',
  mesh: 'Configures',
};

export function* selectorHovers(trial: Trial, object: KubeObject): Iterable<FieldHover> {
  for (const selector of podSelectorsOf(object)) {
    const { path, labelsPath } = selector;
    const { matchLabels = {}, matchExpressions = [] } = selector.selector;
    const markdown = selector.role === 'controller' ? describeOwned(trial, selector) : describeOnce(trial, selector);
    const expressions = matchExpressions.flatMap((_, i) =>
      ['key', 'operator', 'values'].map((field) => [...path, 'matchExpressions', i, field]),
    );
    const parts = [
      labelsPath,
      ...Object.keys(matchLabels).map((key) => [...labelsPath, key]),
      [...path, 'matchExpressions'],
      ...expressions,
    ];
    for (const part of new Set([path, ...parts])) yield { path: part, markdown };
  }
}

const descriptionsIn = memoize<Trial, Map<string, string>>(() => new Map());

/** Equal selectors share a description, since thousands of workloads may have the same anti-affinity. */
function describeOnce(trial: Trial, selector: PodSelector): string {
  const { role, holder, path, labelsPath, ...scope } = selector;
  if (role === 'service') return describeCaptured(trial, selector);
  const key = JSON.stringify([role, holder.metadata.namespace, scope]);
  return ensure(descriptionsIn(trial), key, () => describeCaptured(trial, selector));
}

function describeCaptured(trial: Trial, selector: PodSelector): string {
  const { role, holder } = selector;
  const pods = podsCapturedBy(trial.store, selector).filter((pod) => !isFinished(pod));
  if (pods.length === 0) return paragraphs(`**${VERBS[role]} no pod**`, whyNone(trial, selector));
  return paragraphs(
    `**${VERBS[role]} ${count(pods.length, 'pod')}**`,
    podList(trial.store, pods),
    isKind(holder, 'Service') && describeTraffic(holder, pods.filter((pod) => availabilityOf(pod) === 'ready').length),
  );
}

function describeTraffic({ spec }: Service, ready: number): string {
  if (spec.clusterIP === 'None') {
    return spec.publishNotReadyAddresses
      ? 'DNS lists every pod, ready or not.'
      : 'DNS lists only ready pods, so members cannot find each other before they are ready. `publishNotReadyAddresses` lists them all.';
  }
  if (ready === 0) return 'None is ready, so the Service has no backends.';
  return ready === 1 ? 'All traffic goes to the one ready pod.' : `Traffic is balanced over the ${ready} ready pods.`;
}

function whyNone(trial: Trial, selector: PodSelector): string {
  const { namespace } = selector.holder.metadata;
  const { matchLabels } = selector.selector;
  const idle = namespacesOf(trial.store, selector).flatMap((each) => trial.sources.capturedBy(each, selector.selector));
  if (idle.length > 0) return `It matches the pods of ${names(idle.map(({ object }) => object))}, but none is running.`;
  const operated = namespacesOf(trial.store, selector).flatMap((each) =>
    trial.sources.operatedIn(each, selector.selector),
  );
  if (operated.length > 0)
    return `It matches the pods that an operator runs for ${names(operated)}, which are not simulated.`;
  if (trial.sources.capturesUnseen(namespace, selector.selector))
    return 'It matches pods that are described in the workspace but are not part of this run.';
  const miss = matchLabels && nearMissOf(trial, selector.holder, matchLabels);
  if (miss) return miss.text;
  return trial.knowsAll('Pod', namespace)
    ? 'No pod has these labels.'
    : 'No pod in the workspace has these labels. Drydock assumes that an operator or another apply makes them.';
}

function describeOwned(trial: Trial, selector: PodSelector): string {
  const { store } = trial;
  const { uid } = selector.holder.metadata;
  const isOwn = (pod: Pod): boolean => ownersOf(store, pod).some((owner) => owner.uid === uid);
  const pods = groupBy(podsCapturedBy(store, selector), isOwn);
  const [mine, others] = [pods.get(true) ?? [], pods.get(false) ?? []];
  const whyNot = (pod: Pod): string => {
    const owner = ownersOf(store, pod).at(-1);
    if (owner) return `${named(owner)} controls it, and a pod has only one controller`;
    const hashLabel = own(HASH_LABELS, kindOf(selector.holder));
    if (hashLabel) return `no owner, but it lacks the ${code(hashLabel)} that the ReplicaSet also selects`;
    return isKind(selector.holder, 'StatefulSet')
      ? 'no owner, but it is not named as a member'
      : 'no owner, but it has finished or is being deleted';
  };
  return paragraphs(
    `**Owns ${mine.length > 0 ? count(mine.length, 'pod') : 'no pod'}**`,
    podList(store, mine, (pod) => named(controllerOf(pod) ?? selector.holder)),
    others.length > 0 && `**Matches ${count(others.length, 'pod')} that it does not own**`,
    podList(store, others, whyNot),
  );
}

/** Every selector of the set, under the label that the fewest others ask for, or under `''` if it has only expressions. */
const selectorsByLabel = memoize((trial: Trial) => {
  const selectors = trial.objects.flatMap(podSelectorsOf);
  const keysOf = (each: PodSelector): string[] =>
    labelKeysOf(
      (each.namespaces ?? each.namespaceSelector) ? '' : each.holder.metadata.namespace,
      ofAnyRevision(each.selector).matchLabels,
    );
  const uses = groupBy(selectors.flatMap(keysOf), String);
  const usesOf = (key: string): number => uses.get(key)?.length ?? 0;
  return groupBy(selectors, (each) => keysOf(each).sort((a, b) => usesOf(a) - usesOf(b))[0] ?? '');
});

/** A selector that reaches beyond its own namespace is indexed under the empty namespace. */
function labelKeysOf(namespace = '', labels: Labels = {}): string[] {
  return Object.entries(labels).map(([key, value]) => `${namespace} ${key}=${value}`);
}

export function* labelHovers(trial: Trial, object: KubeObject): Iterable<FieldHover> {
  const shape = podShapeOf(object);
  if (!shape) return;
  const { labels } = shape;
  const { namespace = '' } = object.metadata;
  const selectors = ['', ...labelKeysOf(namespace, labels), ...labelKeysOf('', labels)]
    .flatMap((key) => selectorsByLabel(trial).get(key) ?? [])
    .filter(
      (each) => matches(ofAnyRevision(each.selector), labels) && namespacesOf(trial.store, each).includes(namespace),
    );
  const describe = (subject: string, users: readonly PodSelector[]): string => {
    const lines = [
      ...new Set(users.map(({ holder, role }) => `${named(holder)} · ${VERBS[role].toLowerCase()} these pods`)),
    ];
    return lines.length > 0
      ? paragraphs(`**Who selects ${subject}**`, bullets(lines, String))
      : `**Nothing selects ${subject}**`;
  };
  const path = [...shape.path, 'metadata', 'labels'];
  yield { path, markdown: describe('these labels', selectors) };
  for (const [key, value] of Object.entries(labels)) {
    const users = selectors.filter(
      ({ selector }) =>
        own(selector.matchLabels, key) !== undefined || selector.matchExpressions?.some((term) => term.key === key),
    );
    yield { path: [...path, key], markdown: describe(pair(key, value), users) };
  }
}

export function* nodeSelectorHovers({ store, cluster }: Trial, object: KubeObject): Iterable<FieldHover> {
  const shape = podShapeOf(object);
  const matchLabels = shape?.spec.nodeSelector;
  if (!matchLabels) return;
  const nodes = selected(store, 'Node', undefined, { matchLabels });
  const markdown = cluster.knowledge.knowsAll('Node')
    ? paragraphs(
        `**Matches ${count(nodes.length, 'node')}**`,
        bullets(nodes, ({ metadata }) => code(metadata.name)),
      )
    : "The cluster's nodes are unknown. Drydock assumes that some have these labels.";
  const path = [...shape.path, 'spec', 'nodeSelector'];
  for (const part of [path, ...Object.keys(matchLabels).map((key) => [...path, key])]) yield { path: part, markdown };
}
