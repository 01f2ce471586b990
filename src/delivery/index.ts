export { waveOf } from './argocd/annotations';
export { applicationDelivery, syncMethodOf } from './argocd/application';
export { deliver } from './deliver';
export {
  APPLY_MEANINGS,
  APPLY_VALUES,
  type ApplyValue,
  applyValueOf,
  type Delivery,
  type DeployerSettings,
  type HelmMajor,
  isFallbackNamespace,
} from './delivery';
export { deletedWith } from './deployers';
export { ignoredSwitchesOf, isExcluded, isMerged, isOnlyCreated } from './flux/annotations';
export {
  fluxReleaseNameOf,
  helmReleaseDelivery,
  mayApplyOnClient,
  namespaceCreatedOnInstall,
} from './flux/helm-release';
export { kustomizationDelivery, staysEncrypted } from './flux/kustomization';
export { install, type RenderedRelease, rollback, uninstall, upgrade } from './helm/actions';
export { lastRevisionIn, type Rendered } from './helm/history';
export { hasDeletePolicy, hookEventsOf } from './helm/hooks';
export { releaseNamedIn } from './helm/ownership';
export { type HelmOptions, HelmRelease } from './helm/release';
export { applierOf, withInferredTool } from './tools';
