import { checkClaimResize, defaultStorageClass, protectStorage } from './storage';
import { checkDefinition } from './definition-lifecycle';
import { defaultIngressClass } from './ingress-class';
import { applyLimitRangeDefaults, checkLimitRanges } from './limit-ranger';
import { checkNamespace } from './namespace-lifecycle';
import type { Plugin } from './plugin';
import { checkPodSecurity } from './pod-security';
import { checkDefaultPriority, resolvePriority } from './priority';
import { checkQuota } from './resource-quota';
import { resolveRuntimeClass } from './runtime-class';
import { resolveServiceAccount } from './service-account';
import { defaultTolerations, taintNewNode } from './taints';

// The default plugins of 1.34, in the API server's order.

/** These look only at where an object goes, so they also see a pod that shares a sibling's verdict. */
export const GATES: readonly Plugin[] = [checkDefinition, checkNamespace];

export const MUTATING: readonly Plugin[] = [
  applyLimitRangeDefaults,
  resolveServiceAccount,
  taintNewNode,
  resolvePriority,
  defaultTolerations,
  defaultStorageClass,
  protectStorage,
  resolveRuntimeClass,
  defaultIngressClass,
];

export const VALIDATING: readonly Plugin[] = [
  checkLimitRanges,
  checkPodSecurity,
  checkDefaultPriority,
  checkClaimResize,
  checkQuota,
];
