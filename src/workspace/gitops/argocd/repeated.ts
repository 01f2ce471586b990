// Of an object that several of an Application's sources hold, the last is synced.
// Models NormalizeTargetObjects() in controller/state.go of argoproj/argo-cd.
import { APPLICATION, type Manifest, writtenNameOf } from '../../../kube';
import type { Content } from '../../content';
import { deliveryOf } from '../../delivery';
import type { ApplySet } from '../../discovery/apply-set';
import { manifestKey } from '../../identity';
import { setsDeployedBy } from '../cluster';

/** The sets of the sources that come after this one's. */
export function laterSourcesOf({ id, deployer, cluster }: ApplySet): readonly ApplySet[] {
  if (deployer?.ref.kind !== APPLICATION) return [];
  const sets = setsDeployedBy(deployer);
  const index = sets.findIndex((each) => each.id === id);
  return index < 0 ? [] : sets.slice(index + 1).filter((each) => each.cluster === cluster);
}

export function withoutRepeated(set: ApplySet, content: Content, later: readonly Content[]): Content {
  if (later.length === 0 || !content.manifests) return content;
  const { namespace } = deliveryOf(set);
  const keyOf = (manifest: Manifest): string => manifestKey(manifest, namespace);
  const repeated = new Set(later.flatMap(({ manifests = [] }) => manifests.map(keyOf)));
  const manifests = content.manifests.filter((each) => writtenNameOf(each.body) === '' || !repeated.has(keyOf(each)));
  return manifests.length === content.manifests.length ? content : { ...content, manifests };
}
