// What a Rollout's spec and status say of an update, for its controller and the analysis alike.

import { code, count, duration, withoutKeys } from '../../../base';
import { parseDuration } from '../../time';
import type { KubeObject, LabelSelector } from '../../types';
import { type ArgoRollout, type CanaryStep, isArgoRollout, type PodMetadata, type RolloutSpec } from './types';

export const ROLLOUT_HASH_LABEL = 'rollouts-pod-template-hash';

/** A selector as it was before a Rollout's controller tied it to one revision. */
export function ofAnyRevision(selector: LabelSelector): LabelSelector {
  if (selector.matchLabels?.[ROLLOUT_HASH_LABEL] === undefined) return selector;
  const matchLabels = withoutKeys(selector.matchLabels, ROLLOUT_HASH_LABEL);
  return Object.keys(matchLabels).length > 0 ? { ...selector, matchLabels } : selector;
}

/** What the pods of the stable revision, and those of the one on trial, carry only while they have that role. */
export function ephemeralMetadataOf({ strategy }: RolloutSpec): Record<'stable' | 'trial', PodMetadata | undefined> {
  const { canary, blueGreen } = strategy ?? {};
  return {
    stable: canary?.stableMetadata ?? blueGreen?.activeMetadata,
    trial: canary?.canaryMetadata ?? blueGreen?.previewMetadata,
  };
}

/** Whether it is a Rollout that its controller does nothing for. */
export function isRejectedRollout(object: KubeObject): boolean {
  return isArgoRollout(object) && !!object.status?.conditions?.some(({ type }) => type === 'InvalidSpec');
}

/** Whether another revision than the stable one is on trial. */
export function isUpdating({ status }: ArgoRollout): boolean {
  return !!status?.stableRS && status.stableRS !== status.currentPodHash;
}

/** `NaN` if it is malformed. Models DurationSeconds() in pkg/apis/rollouts/v1alpha1/types.go. */
export function pauseMsOf(length: string | number): number {
  if (typeof length === 'number' || /^[+-]?\d+$/.test(length)) return 1000 * Number(length);
  return parseDuration(length) ?? NaN;
}

/** A few words, such as `weight 20` or `pause for 10m`. */
export function describeStep(step: CanaryStep): string {
  const { setWeight, pause, setCanaryScale: scale, experiment, analysis, plugin } = step;
  if (pause)
    return pause.duration === undefined ? 'pause until promoted' : `pause for ${duration(pauseMsOf(pause.duration))}`;
  if (scale?.matchTrafficWeight) return 'scale with the traffic';
  if (scale)
    return `scale to ${scale.replicas === undefined ? `weight ${scale.weight ?? 0}` : count(scale.replicas, 'pod')}`;
  if (setWeight !== undefined) return `weight ${setWeight}`;
  if (experiment) return 'experiment';
  if (analysis) return 'analysis';
  if (plugin) return `plugin ${code(plugin.name ?? '')}`;
  return step.setHeaderRoute ? 'header route' : 'mirror route';
}
