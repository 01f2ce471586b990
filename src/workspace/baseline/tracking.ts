// A set that Flux or Argo CD deploys, on a snapshot.
import type { SimulationInput } from '../../analysis';
import { shortKind } from '../../base';
import { hasPlaceholder, textAt } from '../../kube';
import type { Content } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import type { SentObject } from '../gitops/deployer';

/** Names the deployer whose marks the set's objects have in the snapshot, so that those which it has dropped are pruned. */
export function withTracking(input: SimulationInput, { deployer }: ApplySet, content: Content): SimulationInput {
  const { baseline, delivery } = input;
  if (baseline.type !== 'snapshot' || !deployer) return input;
  const { kind, namespace = '', name } = deployer.ref;
  const prune = delivery.prune && isAllThatItSends(deployer, content);
  return { ...input, delivery: { ...delivery, prune, trackedBy: { kind: shortKind(kind), namespace, name } } };
}

/** Otherwise an object that seems to have left may come from another source, or from what could not be read. */
function isAllThatItSends({ set, key }: SentObject, { manifests = [], diagnostics, chart }: Content): boolean {
  const { sets = [], notSimulated = [] } = set.cluster?.expansions.get(key) ?? {};
  const isNameUnknown = manifests.some(({ body }) =>
    ['name', 'namespace'].some((field) => hasPlaceholder(textAt(body, 'metadata', field))),
  );
  const isPartial = !!chart && chart.missing.length + chart.leftOut.length > 0;
  const isBroken = diagnostics.some(({ severity }) => severity === 'error');
  return sets.length === 1 && notSimulated.length === 0 && !isNameUnknown && !isPartial && !isBroken;
}
