// A set that Flux or Argo CD deploys, on a snapshot.
import { posix } from 'node:path';
import type { SimulationInput } from '../../analysis';
import { type JsonObject, shortKind } from '../../base';
import { hasPlaceholder, textAt } from '../../kube';
import { type Content, isPartialChart } from '../content';
import type { ApplySet } from '../discovery/apply-set';
import type { SentObject } from '../gitops/deployer';
import { objectIn, type SnapshotBaseline } from './snapshot';

/** Names the deployer whose marks the set's objects have in the snapshot, so that those which it has dropped are pruned. */
export function withTracking(input: SimulationInput, { deployer }: ApplySet, content: Content): SimulationInput {
  const { baseline, delivery } = input;
  if (baseline.type !== 'snapshot' || !deployer) return input;
  const { kind, namespace, name } = deployer.ref;
  const prune = delivery.prune && !isOfOtherCluster(baseline, deployer) && isAllThatItSends(deployer, content);
  return { ...input, delivery: { ...delivery, prune, trackedBy: { kind: shortKind(kind), namespace, name } } };
}

/** Clusters give their deployers the same names. The outermost one tells them apart, by the folder that it deploys. */
function isOfOtherCluster(snapshot: SnapshotBaseline, deployer: SentObject): boolean {
  if (deployer.set.deployer) return isOfOtherCluster(snapshot, deployer.set.deployer);
  const folderOf = (body: JsonObject): string =>
    posix.resolve('/', textAt(body, 'spec', 'path') || textAt(body, 'spec', 'source', 'path'));
  const running = objectIn(snapshot, deployer.key);
  // Of a sync that is only implied, just the last step of the path is known.
  return !!running && !folderOf(running).endsWith(folderOf(deployer.body));
}

/** Otherwise an object that seems to have left may come from another source, or from what could not be read. */
function isAllThatItSends({ set, key }: SentObject, content: Content): boolean {
  const { manifests = [], diagnostics } = content;
  const { sets = [], notSimulated = [] } = set.cluster?.expansions.get(key) ?? {};
  const isNameUnknown = manifests.some(({ body }) =>
    ['name', 'namespace'].some((field) => hasPlaceholder(textAt(body, 'metadata', field))),
  );
  const isBroken = diagnostics.some(({ severity }) => severity === 'error');
  return sets.length === 1 && notSimulated.length === 0 && !isNameUnknown && !isPartialChart(content) && !isBroken;
}
