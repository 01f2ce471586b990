import { own } from '../../../base';

/** Widely used kinds that have no namespace, of products that Drydock knows nothing else of. By group. */
const CLUSTER_SCOPED: Readonly<Record<string, string>> = {
  'apiextensions.crossplane.io': 'CompositeResourceDefinition Composition',
  'argoproj.io': 'ClusterAnalysisTemplate ClusterWorkflowTemplate',
  'cilium.io': 'CiliumClusterwideNetworkPolicy CiliumLoadBalancerIPPool',
  'karpenter.k8s.aws': 'EC2NodeClass',
  'karpenter.sh': 'NodePool',
  'kyverno.io': 'ClusterCleanupPolicy ClusterPolicy',
  'pkg.crossplane.io': 'Configuration Function Provider',
  'snapshot.storage.k8s.io': 'VolumeSnapshotClass VolumeSnapshotContent',
  'templates.gatekeeper.sh': 'ConstraintTemplate',
};

/** Without its definition, a kind counts as namespaced unless it is known not to be. */
export function seemsNamespaced(group: string, kind: string): boolean {
  return group !== 'constraints.gatekeeper.sh' && !own(CLUSTER_SCOPED, group)?.split(' ').includes(kind);
}

/** The English plural in lower case, which most definitions and every built-in kind but Endpoints use. */
export function likelyPlural(kind: string): string {
  return `${kind
    .toLowerCase()
    .replace(/s$/, 'se')
    .replace(/(?<![aeiou])y$/, 'ie')}s`;
}
