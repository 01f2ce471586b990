import type { Baseline, SimulationInput } from '../analysis';
import type { Caches } from '../base';
import type { Manifest, Release } from '../kube';
import { type Content, homeOf, isPartialChart } from './content';
import { deliveryOf, isDeliveryDeclared } from './delivery';
import type { ApplySet } from './discovery/apply-set';
import type { InstalledHelm } from './helm/release';
import { isNamespaced } from './identity';
import { sourceOfSet } from './siblings/sent-set';
import type { Surroundings } from './siblings/surroundings';

/** What a set's own files and settings do not tell. */
export interface InputContext {
  readonly baseline: Baseline;
  readonly isBaselineDeclared: boolean;
  readonly release: Release;
  readonly exact: boolean;
  readonly caches: Caches;
  readonly surroundings: Surroundings;
  /** As it is when it is called: an input outlives changes to other sets. */
  readonly elsewhere: () => readonly Manifest[];
}

export function inputFor(set: ApplySet, manifests: readonly Manifest[], context: InputContext): SimulationInput {
  const { baseline, isBaselineDeclared, release, exact, caches, surroundings, elsewhere } = context;
  const delivery = deliveryOf(set);
  return {
    label: set.label,
    files: set.cluster ? [...set.files, sourceOfSet(set.id)] : set.files,
    manifests,
    delivery: set.removal ? { ...delivery, isRemoved: true } : delivery,
    removal: set.removal?.cause,
    baseline,
    declared: { baseline: isBaselineDeclared, delivery: isDeliveryDeclared(set) },
    release,
    exact,
    caches,
    elsewhere,
    ...surroundings,
    nodes: set.config.nodes,
    existing: set.config.existing.map((ref) =>
      isNamespaced(ref.kind) ? { ...ref, namespace: ref.namespace ?? delivery.namespace } : ref,
    ),
    imageRules: set.config.imageRules,
  };
}

/** With what is known of Helm only once the set has rendered. */
export function withHelm(
  input: SimulationInput,
  set: ApplySet,
  content: Content,
  helm: InstalledHelm,
): SimulationInput {
  const { delivery, baseline } = input;
  // A snapshot does not say which objects come from a remote base.
  if (content.unbuilt && baseline.type === 'snapshot') return { ...input, delivery: { ...delivery, prune: false } };
  if (delivery.method !== 'helm') return input;
  // A snapshot does not say which of a release's objects come from the templates that could not be rendered.
  const isPartial = baseline.type === 'snapshot' && isPartialChart(content);
  return {
    ...input,
    delivery: {
      ...delivery,
      helmMajor: delivery.helmMajor ?? helm.majorIn(homeOf(set)),
      prune: delivery.prune && !isPartial,
    },
  };
}
