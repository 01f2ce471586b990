// The policies of network plugins. Drydock does not read their rules, so one that covers a pod may allow anything.

import { type KubeObject, labelsAt } from '../kube';
import { allIn, namespaceOf, type Pods, type World } from './world';

const NAMESPACED = [
  'CiliumNetworkPolicy.cilium.io',
  'NetworkPolicy.projectcalico.org',
  'NetworkPolicy.crd.projectcalico.org',
  'NetworkPolicy.crd.antrea.io',
  'FQDNNetworkPolicy.networking.gke.io',
  'ApplicationNetworkPolicy.networking.k8s.aws',
];

const CLUSTER_WIDE = [
  'CiliumClusterwideNetworkPolicy.cilium.io',
  'GlobalNetworkPolicy.projectcalico.org',
  'GlobalNetworkPolicy.crd.projectcalico.org',
  'ClusterNetworkPolicy.crd.antrea.io',
  'ClusterNetworkPolicy.networking.k8s.aws',
  'AdminNetworkPolicy.policy.networking.k8s.io',
  'ClusterNetworkPolicy.policy.networking.k8s.io',
];

export const isForeignPolicy = (kind: string): boolean => NAMESPACED.includes(kind) || CLUSTER_WIDE.includes(kind);

export function foreignPolicyOn(world: World, pods: Pods): KubeObject | undefined {
  return [
    ...NAMESPACED.flatMap((kind) => allIn(world, kind, namespaceOf(pods))),
    ...CLUSTER_WIDE.flatMap((kind) => allIn(world, kind)),
  ].find((policy) => mayCover(policy, pods));
}

/** Cilium's own labels, such as `k8s:io.kubernetes.pod.namespace`, are on no pod's manifest. */
function mayCover(policy: KubeObject, { labels }: Pods): boolean {
  const wanted = Object.entries(labelsAt(policy, 'spec', 'endpointSelector', 'matchLabels'));
  return wanted.every(([key, value]) => /:|^io\./.test(key) || labels[key] === value);
}
