import { named } from '../../base';
import { APPLICATION, APPLICATION_SET, ARTIFACT_GENERATOR, HELM_RELEASE, KUSTOMIZATION } from '../../kube';
import { internalFault, notice } from '../findings/diagnostic';
import { expandApplication } from './argocd/application';
import { expandApplicationSet } from './argocd/application-set/expand';
import type { SentObject } from './deployer';
import { FLUX_INSTANCE } from './deployer';
import { cutShort, type Expander, type Expansion, type ExpansionContext } from './expansion';
import { expandGenerator } from './flux/artifacts';
import { expandHelmRelease } from './flux/helm-release';
import { expandInstance } from './flux/instance';
import { expandKustomization } from './flux/kustomization';

/** By the deployer's kind. */
const EXPANDERS: ReadonlyMap<string, Expander> = new Map([
  [KUSTOMIZATION, expandKustomization],
  [HELM_RELEASE, expandHelmRelease],
  [FLUX_INSTANCE, expandInstance],
  [ARTIFACT_GENERATOR, expandGenerator],
  [APPLICATION, expandApplication],
  [APPLICATION_SET, expandApplicationSet],
]);

export function isExpanded(kind: string): boolean {
  return EXPANDERS.has(kind);
}

/** An internal error must not keep the other deployers from being followed. */
export function expand(deployer: SentObject, context: ExpansionContext): Expansion {
  try {
    return EXPANDERS.get(deployer.ref.kind)?.(deployer, context) ?? {};
  } catch (error) {
    return cutShort(deployer, internalFault(`What ${named(deployer.ref)} deploys`, error, deployer.locate([])));
  }
}

/** The message names no deployer, so that all which are written in one place share one finding. */
export function pastLimit(deployer: SentObject, limit: string): Expansion {
  const message = `What this deploys was not checked: it is past Drydock's limit of ${limit}.`;
  return cutShort(deployer, notice('input-limit', 'warning', message, deployer.locate(['kind'])));
}
