import { groupOf, isBuiltInGroup, kindOf, type ObjectRef } from './object';
import type { HorizontalPodAutoscaler } from './types';

export const SCALABLE_KINDS = ['Deployment', 'ReplicaSet', 'ReplicationController', 'StatefulSet'] as const;

export const SCALE_TARGET_PATH = ['spec', 'scaleTargetRef'];

export function scaleTargetOf({ metadata, spec: { scaleTargetRef } }: HorizontalPodAutoscaler): ObjectRef {
  const { apiVersion = '', kind: written, name } = scaleTargetRef;
  // Discovery knows each kind in lower case too.
  const kind =
    SCALABLE_KINDS.find((each) => each.toLowerCase() === written && isBuiltInGroup(groupOf(apiVersion))) ?? written;
  return { kind: kindOf({ apiVersion, kind }), name, namespace: metadata.namespace };
}

/** The `apiVersion` that it should have given, if it seeks its target in the wrong group. The version does not matter. */
export function missedApiVersionOf(autoscaler: HorizontalPodAutoscaler): string | undefined {
  const { kind } = scaleTargetOf(autoscaler);
  if (!SCALABLE_KINDS.some((each) => each === kind)) return undefined;
  const home = kind === 'ReplicationController' ? 'v1' : 'apps/v1';
  return groupOf(autoscaler.spec.scaleTargetRef.apiVersion ?? '') === groupOf(home) ? undefined : home;
}
