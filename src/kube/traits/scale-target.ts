import { own } from '../../base';
import { ROLLOUT_API_VERSION } from '../add-ons/argo-rollouts/types';
import { groupOf, isBuiltInGroup, kindOf, type ObjectRef } from '../object';
import type { HorizontalPodAutoscaler } from '../types';
import type { Traits } from './traits';
import { SCALABLE_KINDS, WORKLOADS } from './workloads';

export const SCALE_TARGET_PATH = ['spec', 'scaleTargetRef'];

export function scaleTargetOf({ metadata, spec: { scaleTargetRef } }: HorizontalPodAutoscaler): ObjectRef {
  const { apiVersion = '', kind: written, name } = scaleTargetRef;
  // Discovery knows each kind in lower case too.
  const kind =
    SCALABLE_KINDS.find((each) => each.toLowerCase() === written && isBuiltInGroup(groupOf(apiVersion))) ?? written;
  return { kind: kindOf({ apiVersion, kind }), name, namespace: metadata.namespace };
}

/** The right `apiVersion`, if the autoscaler seeks its target in the wrong group. The version does not matter. */
export function missedApiVersionOf(autoscaler: HorizontalPodAutoscaler): string | undefined {
  const { kind } = scaleTargetOf(autoscaler);
  // No built-in group has a Rollout, so its `apiVersion` is left over from a Deployment.
  const right = kind === 'Rollout' ? ROLLOUT_API_VERSION : own<Traits>(WORKLOADS, kind)?.scale?.apiVersion;
  return right && groupOf(autoscaler.spec.scaleTargetRef.apiVersion ?? '') !== groupOf(right) ? right : undefined;
}
