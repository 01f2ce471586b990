import { selected } from '../../cluster/store/indexes';
import type { Objects } from '../../cluster/store/store';
import { memoize } from '../../kube/collections';
import type { FieldPath } from '../../kube/json';
import { isKind } from '../../kube/object';
import { matches } from '../../kube/selector';
import type { core, KubeObject, LabelSelector, Pod } from '../../kube/types';
import { podSelectorOf, podShapeOf } from '../../kube/workload';

export type SelectorRole =
  'service' | 'controller' | 'budget' | 'policy' | 'peer' | 'affinity' | 'anti-affinity' | 'spread';

/** A field that selects pods. */
export interface PodSelector {
  readonly holder: KubeObject;
  readonly role: SelectorRole;
  readonly path: FieldPath;
  /** Of the map of labels: the selector itself in a Service, else its `matchLabels`. */
  readonly labelsPath: FieldPath;
  readonly selector: LabelSelector;
  /** Other namespaces than its own, by name or by label. */
  readonly namespaces?: readonly string[];
  readonly namespaceSelector?: LabelSelector;
}

export const podSelectorsOf: (holder: KubeObject) => readonly PodSelector[] = memoize((holder) => {
  const found: PodSelector[] = [];
  const add = (
    role: SelectorRole,
    path: FieldPath,
    selector: LabelSelector | undefined,
    scope: Pick<PodSelector, 'namespaces' | 'namespaceSelector'> = {},
  ): void => {
    const isBare = path.length === 2 && (isKind(holder, 'Service') || isKind(holder, 'ReplicationController'));
    const { namespaces, namespaceSelector } = scope;
    if (selector)
      found.push({
        holder,
        role,
        path,
        labelsPath: isBare ? path : [...path, 'matchLabels'],
        selector,
        namespaces,
        namespaceSelector,
      });
  };
  add(
    isKind(holder, 'Service') ? 'service' : isKind(holder, 'PodDisruptionBudget') ? 'budget' : 'controller',
    ['spec', 'selector'],
    podSelectorOf(holder),
  );
  if (isKind(holder, 'NetworkPolicy')) {
    const { podSelector = {}, ingress = [], egress = [] } = holder.spec;
    add('policy', ['spec', 'podSelector'], podSelector);
    const rules = [
      ...ingress.map(({ from }, i) => ({ peers: from, path: ['ingress', i, 'from'] })),
      ...egress.map(({ to }, i) => ({ peers: to, path: ['egress', i, 'to'] })),
    ];
    for (const { peers = [], path } of rules) {
      for (const [i, peer] of peers.entries()) {
        add('peer', ['spec', ...path, i, 'podSelector'], peer.podSelector, peer);
        add(
          'peer',
          ['spec', ...path, i, 'namespaceSelector'],
          peer.namespaceSelector && (peer.podSelector ?? {}),
          peer,
        );
      }
    }
  }
  const shape = podShapeOf(holder);
  const { affinity, topologySpreadConstraints = [] } = shape?.spec ?? {};
  const spec = [...(shape?.path ?? []), 'spec'];
  for (const [field, role] of [
    ['podAffinity', 'affinity'],
    ['podAntiAffinity', 'anti-affinity'],
  ] as const) {
    const addTerm = (path: FieldPath, term: core.IPodAffinityTerm): void =>
      add(role, [...spec, 'affinity', field, ...path, 'labelSelector'], term.labelSelector, term);
    const [required, preferred] = [
      'requiredDuringSchedulingIgnoredDuringExecution',
      'preferredDuringSchedulingIgnoredDuringExecution',
    ] as const;
    affinity?.[field]?.[required]?.forEach((term, i) => addTerm([required, i], term));
    affinity?.[field]?.[preferred]?.forEach(({ podAffinityTerm }, i) =>
      addTerm([preferred, i, 'podAffinityTerm'], podAffinityTerm),
    );
  }
  topologySpreadConstraints.forEach(({ labelSelector }, i) =>
    add('spread', [...spec, 'topologySpreadConstraints', i, 'labelSelector'], labelSelector),
  );
  return found;
});

export function namespacesOf(store: Objects, { holder, namespaces = [], namespaceSelector }: PodSelector): string[] {
  if (!namespaceSelector && namespaces.length === 0) return [holder.metadata.namespace ?? ''];
  const labelled = store.list('Namespace').filter(({ metadata }) => matches(namespaceSelector, metadata.labels));
  return [...new Set([...namespaces, ...labelled.map(({ metadata }) => metadata.name)])];
}

export function podsCapturedBy(store: Objects, selector: PodSelector): Pod[] {
  return namespacesOf(store, selector).flatMap((namespace) => selected(store, 'Pod', namespace, selector.selector));
}
