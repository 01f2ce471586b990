// A deployer that was left behind in a beta version. After the change logs of fluxcd/kustomize-controller and helm-controller.
import { code, memoize } from '../../../base';
import { HELM_RELEASE, KUSTOMIZATION, textAt } from '../../../kube';
import type { Diagnostic } from '../../findings/diagnostic';
import type { SentObject } from '../deployer';
import type { Fleet } from '../fleet';

/** By API version, the first release of Flux that does not serve it, and the version that replaced it. */
const DROPPED = new Map([
  ['kustomize.toolkit.fluxcd.io/v1beta1', ['2.7', 'v1']],
  ['kustomize.toolkit.fluxcd.io/v1beta2', ['2.8', 'v1']],
  ['helm.toolkit.fluxcd.io/v2beta1', ['2.7', 'v2']],
  ['helm.toolkit.fluxcd.io/v2beta2', ['2.8', 'v2']],
]);

const versionOf = ({ body }: SentObject): string => textAt(body, 'apiVersion');

export function droppedVersionOf(deployer: SentObject, fleet: Fleet): Diagnostic[] {
  const [release, successor] = DROPPED.get(versionOf(deployer)) ?? [];
  if (!release || !successor || !hasMovedOn(fleet)) return [];
  const message = `Flux ${release} and later refuse it, since they do not serve ${code(versionOf(deployer))}. Move it to ${code(successor)}.`;
  return [{ rule: 'unknown-kind', severity: 'warning', message, ...deployer.locate(['apiVersion']), related: [] }];
}

/**
 * Files that are mostly in beta versions are for an old Flux. A HelmRelease in `v2` needs Flux 2.3, which serves both
 * successors.
 */
const hasMovedOn = memoize(({ clusters }: Fleet): boolean => {
  const deployers = clusters.flatMap(({ expansions }) => [...expansions.values()].map(({ deployer }) => deployer));
  const own = deployers.filter(({ ref }) => ref.kind === KUSTOMIZATION || ref.kind === HELM_RELEASE).map(versionOf);
  return own.includes('helm.toolkit.fluxcd.io/v2') && own.filter((each) => DROPPED.has(each)).length * 2 <= own.length;
});
