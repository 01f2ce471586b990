import { defaultIngressClass } from './ingress-class';
import { checkDefinition, checkNamespace } from './lifecycle';
import { applyLimitRangeDefaults, checkLimitRanges } from './limit-ranger';
import type { Plugin } from './plugin';
import { checkPodSecurity } from './pod-security';
import { checkDefaultPriority, resolvePriority } from './priority';
import { checkQuota } from './resource-quota';
import { resolveRuntimeClass } from './runtime-class';
import { resolveServiceAccount } from './service-account';
import { checkClaimResize, defaultStorageClass, protectStorage } from './storage';
import { defaultTolerations, taintNewNode } from './taints';
import { copyTopologyLabels } from './topology-labels';

// The default plugins, in the order of AllOrderedPlugins in pkg/kubeapiserver/options/plugins.go.

/** These ask only whether the namespace and the definition take new objects. No cached result skips them. */
export const LIFECYCLE: readonly Plugin[] = [checkDefinition, checkNamespace];

export const MUTATING: readonly Plugin[] = [
  applyLimitRangeDefaults,
  resolveServiceAccount,
  taintNewNode,
  resolvePriority,
  defaultTolerations,
  defaultStorageClass,
  protectStorage,
  copyTopologyLabels,
  resolveRuntimeClass,
  defaultIngressClass,
];

export const VALIDATING: readonly Plugin[] = [
  checkLimitRanges,
  checkPodSecurity,
  checkDefaultPriority,
  checkClaimResize,
];

/** Quota is checked after the admission policies, so that nothing is charged for what they deny. */
export { checkQuota };
