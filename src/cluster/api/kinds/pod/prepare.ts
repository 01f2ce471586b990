import { own } from '../../../../base';
import { type core, type Draft, type Labels, qosClassOf, type Release } from '../../../../kube';
import type { Metadata } from '../../validation/metadata';
import { allContainers, type DraftOf, isEmpty, podAffinityTermsOf, type PodSpec } from '../drafts';
import { APP_ARMOR_ANNOTATION, appArmorAnnotationOf, appArmorProfileOf } from '../pod-spec/app-armor';
import { mirrorServiceAccount } from '../pod-spec/defaults';

export function preparePod(pod: DraftOf<'Pod'>, old: DraftOf<'Pod'> | undefined, release: Release): void {
  const { spec = {}, metadata } = pod;
  mirrorServiceAccount(spec);
  if (old) return;
  pod.status = { phase: 'Pending', qosClass: qosClassOf(spec) };
  if (!isEmpty(spec.schedulingGates)) {
    const message = 'The pod has scheduling gates, and waits until they are removed.';
    pod.status.conditions = [{ type: 'PodScheduled', status: 'False', reason: 'SchedulingGated', message }];
  }
  const mergesSpread = release.enables('MatchLabelKeysInPodTopologySpreadSelectorMerge');
  for (const term of [
    ...podAffinityTermsOf(spec),
    ...((mergesSpread ? spec.topologySpreadConstraints : undefined) ?? []),
  ])
    selectByOwnLabels(term, metadata?.labels);
  if (!metadata || spec.os?.name === 'windows') return;
  if (!release.atLeast(34)) annotateAppArmorProfiles(spec, metadata);
  if (metadata.annotations) adoptAppArmorAnnotations(spec, metadata.annotations);
}

type Term = Draft<core.IPodAffinityTerm>;

/** `matchLabelKeys` and `mismatchLabelKeys` become plain requirements, with the values that the pod has now. */
function selectByOwnLabels({ labelSelector, matchLabelKeys, mismatchLabelKeys }: Term, labels?: Labels): void {
  if (!labelSelector) return;
  const add = (operator: string, key: string): void => {
    const value = own(labels, key);
    if (value !== undefined) (labelSelector.matchExpressions ??= []).push({ key, operator, values: [value] });
  };
  matchLabelKeys?.forEach((key) => add('In', key));
  mismatchLabelKeys?.forEach((key) => add('NotIn', key));
}

/** Until 1.34 each profile is also written as an annotation, for kubelets that know only those. */
function annotateAppArmorProfiles(spec: PodSpec, metadata: Metadata): void {
  for (const { name = '', securityContext } of allContainers(spec)) {
    const annotation = appArmorAnnotationOf(securityContext?.appArmorProfile ?? spec.securityContext?.appArmorProfile);
    if (annotation) metadata.annotations = { [APP_ARMOR_ANNOTATION + name]: annotation, ...metadata.annotations };
  }
}

function adoptAppArmorAnnotations(spec: PodSpec, annotations: Labels): void {
  const shared = spec.securityContext?.appArmorProfile;
  for (const container of allContainers(spec)) {
    const profile = appArmorProfileOf(own(annotations, APP_ARMOR_ANNOTATION + (container.name ?? '')));
    if (!profile || (profile.type === shared?.type && profile.localhostProfile === shared?.localhostProfile)) continue;
    (container.securityContext ??= {}).appArmorProfile ??= profile;
  }
}
