// What the controller adds to a revision's template for its role: ephemeral metadata, and anti-affinity to the stable
// pods. Models rollout/ephemeralmetadata.go and GenerateReplicaSetAffinity() of argoproj/argo-rollouts.

import { deepEqual, named, withoutKeys } from '../../../base';
import {
  asJson,
  type core,
  ephemeralMetadataOf,
  HOSTNAME_LABEL,
  isDeleting,
  type Labels,
  labelsAt,
  type PodMetadata,
  type PodTemplateSpec,
  PREFERRED,
  type ReplicaSet,
  REQUIRED,
  ROLLOUT_HASH_LABEL,
} from '../../../kube';
import { parseAnnotation } from '../../api/decode/annotations';
import { isEmpty } from '../../api/kinds/drafts';
import { controlledBy } from '../../store/indexes';
import type { Update } from './update';

/** Says which of a template's labels and annotations the controller added. */
const EPHEMERAL_ANNOTATION = 'rollout.argoproj.io/ephemeral-metadata';
const STRATEGY = ['spec', 'strategy'];

/** A ReplicaSet's template without what was added to it. */
export function plainTemplateOf(set: ReplicaSet): PodTemplateSpec {
  const { metadata = {}, spec } = set.spec.template ?? {};
  const { podAntiAffinity: { [REQUIRED]: required = [], [PREFERRED]: preferred = [] } = {}, ...others } =
    spec?.affinity ?? {};
  const own = {
    [REQUIRED]: required.filter((term) => !isInjected(term)),
    [PREFERRED]: preferred.filter(({ podAffinityTerm }) => !isInjected(podAffinityTerm)),
  };
  const ownCount = own[REQUIRED].length + own[PREFERRED].length;
  const affinity = ownCount > 0 ? { ...others, podAntiAffinity: own } : isEmpty(others) ? undefined : others;
  return {
    metadata: exchanged(metadata, addedTo(set), {}),
    spec: spec && ownCount < required.length + preferred.length ? { ...spec, affinity } : spec,
  };
}

function isInjected({ labelSelector }: core.IPodAffinityTerm): boolean {
  return labelSelector?.matchExpressions?.[0]?.key === ROLLOUT_HASH_LABEL;
}

/** Keeps the pods of the new revision off the nodes of the stable one, if the strategy asks for that. */
export function injectAntiAffinity(update: Update): void {
  const { newSet, owner, status } = update;
  const { canary, blueGreen } = owner.spec.strategy ?? {};
  const { antiAffinity } = canary ?? blueGreen ?? {};
  const { spec } = owner.spec.template;
  if (!antiAffinity || !newSet || !spec || !status.stableRS || update.isPromoted) return;
  const term = {
    labelSelector: { matchExpressions: [{ key: ROLLOUT_HASH_LABEL, operator: 'In', values: [status.stableRS] }] },
    namespaces: [owner.metadata.namespace ?? ''],
    topologyKey: HOSTNAME_LABEL,
  };
  const terms = spec.affinity?.podAntiAffinity;
  const weight = antiAffinity[PREFERRED]?.weight;
  const podAntiAffinity =
    weight === undefined
      ? { ...terms, [REQUIRED]: [...(terms?.[REQUIRED] ?? []), term] }
      : { ...terms, [PREFERRED]: [...(terms?.[PREFERRED] ?? []), { weight, podAffinityTerm: term }] };
  const template = { ...newSet.spec.template, spec: { ...spec, affinity: { ...spec.affinity, podAntiAffinity } } };
  const text = `\`antiAffinity\` keeps the pods of ${named(newSet)} away from those of the stable revision.`;
  update.write({ ...newSet, spec: { ...newSet.spec, template } }, { reason: 'anti-affinity', text, field: STRATEGY });
}

/** Relabels each revision and its running pods for the role that it has now. No pod restarts. */
export function syncEphemeralMetadata(update: Update): void {
  const { api, owner, newSet } = update;
  const { stable, trial } = ephemeralMetadataOf(owner.spec);
  if (!stable && !trial) return;
  const stableSet = update.stableSet ?? newSet;
  for (const set of update.sets) {
    const [role, wanted = {}] =
      set === stableSet ? ['stable', stable] : set === newSet ? ['on trial', trial] : ['retired', undefined];
    const added = addedTo(set);
    if (deepEqual(added, { labels: wanted.labels ?? {}, annotations: wanted.annotations ?? {} })) continue;
    const text = `${named(set)} is ${role} now, so its pods get the labels and annotations of that role.`;
    const why = { reason: 'ephemeral-metadata', text, field: STRATEGY };
    const annotations = withoutKeys(set.metadata.annotations, EPHEMERAL_ANNOTATION);
    if (!isEmpty(wanted)) annotations[EPHEMERAL_ANNOTATION] = JSON.stringify(wanted);
    const template = { ...set.spec.template, metadata: exchanged(set.spec.template?.metadata ?? {}, added, wanted) };
    update.write({ ...set, metadata: { ...set.metadata, annotations }, spec: { ...set.spec, template } }, why);
    for (const pod of controlledBy(api.store, 'Pod', set))
      if (!isDeleting(pod)) api.update({ ...pod, metadata: exchanged(pod.metadata, added, wanted) }, why);
  }
}

function addedTo(set: ReplicaSet): PodMetadata {
  const added = parseAnnotation(asJson(set), EPHEMERAL_ANNOTATION);
  return { labels: labelsAt(added, 'labels'), annotations: labelsAt(added, 'annotations') };
}

function exchanged<T extends PodMetadata>(metadata: T, old: PodMetadata, wanted: PodMetadata): T {
  const mapOf = (field: keyof PodMetadata): Labels | undefined => {
    const map = { ...withoutKeys(metadata[field], ...Object.keys(old[field] ?? {})), ...wanted[field] };
    return isEmpty(map) ? undefined : map;
  };
  return { ...metadata, labels: mapOf('labels'), annotations: mapOf('annotations') };
}
