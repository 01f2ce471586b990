// A peer of a NetworkPolicy that nearly selects some pods.

import { code, type FieldPath, memoize, named, own } from '../../base';
import { type Labels, type LabelSelector, meets, NAMESPACE_NAME_LABEL, type NetworkPolicy } from '../../kube';
import { namespaceOf, type Peer, type Pods, type PolicyRule, selectsNamespace, selectsPods } from '../../network';
import { isTypoOf } from '../near-miss/typos';
import { LabelIndex } from '../relations/label-index';
import { pair } from '../reports/phrases';
import type { Scene } from './worlds';

export interface PeerMiss {
  readonly path: FieldPath;
  /** A sentence. */
  readonly text: string;
  /** The one value at `path` that would mend it. */
  readonly meant?: string;
}

export function peerMissOf(scene: Scene, rule: PolicyRule, index: number, pods: Pods): PeerMiss | undefined {
  const { podSelector = {}, namespaceSelector, ipBlock } = rule.peers[index] ?? {};
  const [path, namespace, home] = [[...rule.peersPath, index], namespaceOf(pods), rule.policy.metadata.namespace ?? ''];
  if (ipBlock) return undefined;
  const isInScope = namespaceSelector
    ? selectsNamespace(scene, namespaceSelector, namespace) !== 'no'
    : namespace === home;
  if (isInScope) {
    const miss = slipIn(podSelector, pods.labels);
    const isInUse = scene.podsMatching(namespace, podSelector).length > 0;
    const text =
      miss &&
      `${named(rule.policy)} asks for ${miss.wanted}, but the pods of ${named(pods.object)} have ${miss.found}.`;
    return miss && text && !isInUse
      ? { path: [...path, 'podSelector', ...miss.path], text, meant: miss.meant }
      : undefined;
  }
  if (selectsPods(podSelector, pods) !== 'yes') return undefined;
  if (namespaceSelector) return namespaceMissOf(scene, rule, index, namespace);
  if (Object.keys(podSelector).length === 0 || scene.podsMatching(home, podSelector).length > 0) return undefined;
  const text = `${named(pods.object)} has the labels that ${named(rule.policy)} asks for, but is in namespace ${code(namespace)}, and the peer has no \`namespaceSelector\`.`;
  return { path: [...path, 'podSelector'], text };
}

/** The peer's `namespaceSelector` nearly selects this namespace. */
export function namespaceMissOf(
  scene: Scene,
  rule: PolicyRule,
  index: number,
  namespace: string,
): PeerMiss | undefined {
  const selector = rule.peers[index]?.namespaceSelector ?? {};
  const miss = slipIn(selector, scene.labelsOfNamespace(namespace) ?? { [NAMESPACE_NAME_LABEL]: namespace });
  if (!miss || namespacesOfPeer(scene, selector).length > 0) return undefined;
  const text = `${named(rule.policy)} asks for a namespace with ${miss.wanted}, but ${code(namespace)} has ${miss.found}.`;
  return { path: [...rule.peersPath, index, 'namespaceSelector', ...miss.path], text, meant: miss.meant };
}

/** The one term of a selector that keeps it from matching, if that looks like a slip. */
export interface Slip {
  /** Within the selector. */
  readonly path: FieldPath;
  readonly wanted: string;
  readonly found: string;
  /** The value that was meant, if it is the value that is misspelt. */
  readonly meant?: string;
  /** The key that was meant, if that is wrong. */
  readonly meantKey?: string;
}

/** A misspelt key or value, or the right value under another key. */
export function slipIn({ matchLabels = {}, matchExpressions = [] }: LabelSelector, labels: Labels): Slip | undefined {
  const terms = [
    ...Object.entries(matchLabels).map(([key, value]) => ({
      key,
      operator: 'In',
      values: [value],
      at: () => ['matchLabels', key],
    })),
    ...matchExpressions.map((term, i) => ({
      ...term,
      at: (j?: number) => ['matchExpressions', i, ...(j === undefined ? ['key'] : ['values', j])],
    })),
  ];
  const [term, another] = terms.filter((each) => !meets(each, labels));
  if (term?.operator !== 'In' || another) return undefined;
  const { key, values = [], at } = term;
  const actual = own(labels, key);
  if (actual !== undefined) {
    const j = values.findIndex((value) => isTypoOf(value, actual));
    return j < 0 ? undefined : { path: at(j), wanted: pair(key, values[j]), found: pair(key, actual), meant: actual };
  }
  const [meantKey, value] =
    Object.entries(labels).find(
      ([, each]) => values.includes(each) && !/^(?:true|false|enabled|yes|\d+)$/.test(each),
    ) ??
    Object.entries(labels).find(([other, each]) => values.includes(each) && isTypoOf(key, other)) ??
    [];
  return meantKey === undefined
    ? undefined
    : { path: at(), wanted: pair(key, value), found: pair(meantKey, value), meantKey };
}

/** The first few workloads that a peer surely selects. */
export function podsOfPeer(
  scene: Scene,
  policy: NetworkPolicy,
  { podSelector = {}, namespaceSelector, ipBlock }: Peer,
): Pods[] {
  const namespaces = namespaceSelector ? namespacesOfPeer(scene, namespaceSelector) : [policy.metadata.namespace ?? ''];
  return ipBlock ? [] : namespaces.flatMap((namespace) => scene.podsMatching(namespace, podSelector));
}

/** Bounds the work where a policy in each of thousands of namespaces lets all the others in. */
const NAMESPACES_MAX = 20;

const namespacesIn = memoize((scene: Scene) => {
  const names = new Set(scene.pods.map(namespaceOf));
  return new LabelIndex(
    [...names].map((name) => ({ name, labels: scene.labelsOfNamespace(name) ?? { [NAMESPACE_NAME_LABEL]: name } })),
  );
});

/** Of the namespaces that have pods, the first few that it surely selects. */
export function namespacesOfPeer(scene: Scene, selector: LabelSelector): string[] {
  const found = namespacesIn(scene).matching(selector, NAMESPACES_MAX);
  return found.map(({ name }) => name).filter((name) => selectsNamespace(scene, selector, name) === 'yes');
}
