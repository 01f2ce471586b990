import { admissionDenied } from './admission-denied';
import { admissionWarning } from './admission-warning';
import { apiBackendMissing } from './api-backend-missing';
import { autoscalerTargetMissing } from './autoscaler-target-missing';
import { backendMissing } from './backend-missing';
import { bindingRoleMissing } from './binding-role-missing';
import { bindingSubjectMissing } from './binding-subject-missing';
import { budgetBlocksDrain } from './budget-blocks-drain';
import { claimNeverBinds } from './claim-never-binds';
import { configRestartsNothing } from './config-restarts-nothing';
import { configUnparsable } from './config-unparsable';
import { connectionBlocked } from './connection-blocked';
import { crdsNotUpgraded } from './crds-not-upgraded';
import { createdTooLate } from './created-too-late';
import { cutShort } from './cut-short';
import { daemonSetSkipsNodes } from './daemon-set-skips-nodes';
import { dataDeleted } from './data-deleted';
import { definitionPruned } from './definition-pruned';
import { deploymentPaused } from './deployment-paused';
import { droppedField } from './dropped-field';
import { foreignBackend } from './foreign-backend';
import { governingServiceMissing } from './governing-service-missing';
import { healthCheckMisspelt } from './health-check-misspelt';
import { hostPortMissing } from './host-port-missing';
import { hostUnresolved } from './host-unresolved';
import { immutableField } from './immutable-field';
import { invalidField } from './invalid-field';
import { jobOvershootsBackoff } from './job-overshoots-backoff';
import { labelOrAnnotation } from './label-or-annotation';
import { leftBehind } from './left-behind';
import { mergeRefused } from './merge-refused';
import { mergeSurprise } from './merge-surprise';
import { missingKey } from './missing-key';
import { missingObject } from './missing-object';
import { monitorScrapesNothing } from './monitor-scrapes-nothing';
import { mountedFileMissing } from './mounted-file-missing';
import { namespaceMisspelt } from './namespace-misspelt';
import { needsFeatureGate } from './needs-feature-gate';
import { neverSettles } from './never-settles';
import { newerKubernetes } from './newer-kubernetes';
import { notOwnedByRelease } from './not-owned-by-release';
import { objectRefused } from './object-refused';
import { objectRepeated } from './object-repeated';
import { objectsPruned } from './objects-pruned';
import { orphansKeepRunning } from './orphans-keep-running';
import { peersHidden } from './peers-hidden';
import { permissionsLost } from './permissions-lost';
import { podAdopted } from './pod-adopted';
import { podNeverReady } from './pod-never-ready';
import { podNotAdopted } from './pod-not-adopted';
import { podPreempted } from './pod-preempted';
import { podUnschedulable } from './pod-unschedulable';
import { podsRefused } from './pods-refused';
import { policyBlocksDns } from './policy-blocks-dns';
import { policyOpensServicePort } from './policy-opens-service-port';
import { policySelectsNothing } from './policy-selects-nothing';
import { probeKillsSlowStart } from './probe-kills-slow-start';
import { probePortMissing } from './probe-port-missing';
import { probePortUndeclared } from './probe-port-undeclared';
import { redrawnOnUpgrade } from './redrawn-on-upgrade';
import { referenceNotGranted } from './reference-not-granted';
import { removedApi } from './removed-api';
import { replicasDropped } from './replicas-dropped';
import { replicasFightAutoscaler } from './replicas-fight-autoscaler';
import { rolloutInvalid } from './rollout-invalid';
import { rolloutNeedsNode } from './rollout-needs-node';
import { rolloutOutage } from './rollout-outage';
import { rolloutStalls } from './rollout-stalls';
import { routeUnattached } from './route-unattached';
import type { Rule } from './rule';
import { ruleGrantsNothing } from './rule-grants-nothing';
import { runningPodsNoncompliant } from './running-pods-noncompliant';
import { secretTemplateMismatch } from './secret-template-mismatch';
import { selectorNearlyMatches } from './selector-nearly-matches';
import { selectorsOverlap } from './selectors-overlap';
import { serviceSelectsNothing } from './service-selects-nothing';
import { serviceVariableAbsent } from './service-variable-absent';
import { serviceWithoutSelector } from './service-without-selector';
import { stageNeverHealthy } from './stage-never-healthy';
import { suspectValue } from './suspect-value';
import { syncSettingIgnored } from './sync-setting-ignored';
import { targetPortMissing } from './target-port-missing';
import { targetPortUndeclared } from './target-port-undeclared';
import { tooLargeForClientSide } from './too-large-for-client-side';
import { unknownField } from './unknown-field';
import { unknownKind } from './unknown-kind';
import { variableNotExpanded } from './variable-not-expanded';
import { webhookBlocksOwnPods } from './webhook-blocks-own-pods';
import { wrongType } from './wrong-type';

export const RULES: readonly Rule[] = [
  admissionDenied,
  admissionWarning,
  apiBackendMissing,
  autoscalerTargetMissing,
  backendMissing,
  bindingRoleMissing,
  bindingSubjectMissing,
  budgetBlocksDrain,
  claimNeverBinds,
  configRestartsNothing,
  configUnparsable,
  redrawnOnUpgrade,
  connectionBlocked,
  crdsNotUpgraded,
  createdTooLate,
  cutShort,
  daemonSetSkipsNodes,
  dataDeleted,
  definitionPruned,
  deploymentPaused,
  foreignBackend,
  governingServiceMissing,
  healthCheckMisspelt,
  hostPortMissing,
  hostUnresolved,
  immutableField,
  invalidField,
  jobOvershootsBackoff,
  labelOrAnnotation,
  leftBehind,
  mergeRefused,
  mergeSurprise,
  missingKey,
  missingObject,
  monitorScrapesNothing,
  mountedFileMissing,
  namespaceMisspelt,
  needsFeatureGate,
  neverSettles,
  newerKubernetes,
  droppedField,
  notOwnedByRelease,
  objectRefused,
  objectRepeated,
  objectsPruned,
  orphansKeepRunning,
  peersHidden,
  permissionsLost,
  podAdopted,
  podNeverReady,
  podNotAdopted,
  podPreempted,
  podUnschedulable,
  podsRefused,
  policyBlocksDns,
  policyOpensServicePort,
  policySelectsNothing,
  probeKillsSlowStart,
  probePortMissing,
  probePortUndeclared,
  referenceNotGranted,
  removedApi,
  replicasDropped,
  replicasFightAutoscaler,
  rolloutInvalid,
  rolloutNeedsNode,
  rolloutOutage,
  rolloutStalls,
  routeUnattached,
  ruleGrantsNothing,
  runningPodsNoncompliant,
  secretTemplateMismatch,
  selectorNearlyMatches,
  selectorsOverlap,
  serviceSelectsNothing,
  serviceVariableAbsent,
  serviceWithoutSelector,
  stageNeverHealthy,
  suspectValue,
  syncSettingIgnored,
  targetPortMissing,
  targetPortUndeclared,
  tooLargeForClientSide,
  unknownField,
  unknownKind,
  variableNotExpanded,
  webhookBlocksOwnPods,
  wrongType,
];

/** For a set that is removed as a whole: only what goes and what stays is of interest. */
export const REMOVAL_RULES: readonly Rule[] = [
  admissionDenied,
  cutShort,
  dataDeleted,
  definitionPruned,
  leftBehind,
  objectsPruned,
  permissionsLost,
];
