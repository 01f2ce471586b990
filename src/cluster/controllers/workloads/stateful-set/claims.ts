import { code, named, unlessEmpty } from '../../../../base';
import {
  controllerOf,
  controllerReferenceTo,
  type core,
  isDeleting,
  type PersistentVolumeClaim,
  type Pod,
  refOf,
  type StatefulSet,
} from '../../../../kube';
import type { Api } from '../../../api/controller-api';
import type { Creation } from '../creation';
import { isWithin, ordinalIn, rangeOf } from './pods';

const POLICY = ['spec', 'persistentVolumeClaimRetentionPolicy'];

type ClaimTemplate = NonNullable<StatefulSet['spec']['volumeClaimTemplates']>[number];

const claimName = ({ metadata }: ClaimTemplate, podName: string): string => `${metadata?.name ?? ''}-${podName}`;

function storedClaimsOf({ store }: Api, { metadata, spec }: StatefulSet, podName: string): PersistentVolumeClaim[] {
  return (spec.volumeClaimTemplates ?? []).flatMap(
    (template) => store.get('PersistentVolumeClaim', metadata.namespace, claimName(template, podName)) ?? [],
  );
}

/**
 * A claim template takes the place of the pod template's volume of the same name.
 * Models updateStorage() in pkg/controller/statefulset/stateful_set_utils.go.
 */
export function volumesWithClaims(
  { spec }: StatefulSet,
  podName: string,
  volumes?: core.IVolume[],
): core.IVolume[] | undefined {
  const claimed = (spec.volumeClaimTemplates ?? []).map((template) => ({
    name: template.metadata?.name ?? '',
    persistentVolumeClaim: { claimName: claimName(template, podName) },
  }));
  if (claimed.length === 0) return volumes;
  return [...claimed, ...(volumes ?? []).filter(({ name }) => !claimed.some((volume) => volume.name === name))];
}

/**
 * A claim that the next pod of this name must not use: it is being deleted, or an earlier pod of that name owns it.
 * Models PodClaimIsStale() in pkg/controller/statefulset/stateful_pod_control.go.
 */
export function staleClaim(api: Api, set: StatefulSet, podName: string): PersistentVolumeClaim | undefined {
  return storedClaimsOf(api, set, podName).find((claim) => {
    const owner = controllerOf(claim);
    return isDeleting(claim) || (owner?.kind === 'Pod' && owner.name === podName);
  });
}

/** Models createPersistentVolumeClaims() in pkg/controller/statefulset/stateful_pod_control.go. */
export function createClaims(api: Api, set: StatefulSet, podName: string, creation: Creation): void {
  const { namespace } = set.metadata;
  set.spec.volumeClaimTemplates?.forEach((template, i) => {
    const name = claimName(template, podName);
    if (api.store.get('PersistentVolumeClaim', namespace, name)) return;
    const labels = { ...template.metadata?.labels, ...set.spec.selector.matchLabels };
    const from = ['spec', 'volumeClaimTemplates', i];
    const claim = creation.create<PersistentVolumeClaim>(
      {
        apiVersion: 'v1',
        kind: 'PersistentVolumeClaim',
        metadata: { ...template.metadata, name, namespace, labels },
        spec: template.spec ?? {},
      },
      {
        reason: 'claim-template',
        text: `Pod ${code(podName)} of ${named(set)} needs a claim of its own.`,
        field: from,
      },
      from,
    );
    if (claim) api.event('Normal', 'SuccessfulCreate', `Created claim ${name} for pod ${podName}.`);
  });
}

/**
 * The retention policy works through ownership: a claim goes when the pod or the set that owns it does.
 * Models UpdatePodClaimForRetentionPolicy() in pkg/controller/statefulset/stateful_pod_control.go.
 */
export function applyRetention(api: Api, set: StatefulSet, pod: Pod): void {
  const { whenDeleted, whenScaled } = set.spec.persistentVolumeClaimRetentionPolicy ?? {};
  const goesWithPod = whenScaled === 'Delete' && !isWithin(rangeOf(set), ordinalIn(set.metadata.name, pod));
  const newOwner = goesWithPod ? pod : whenDeleted === 'Delete' ? set : undefined;
  const ours = [set.metadata.uid, pod.metadata.uid];
  for (const claim of storedClaimsOf(api, set, pod.metadata.name)) {
    const uid = controllerOf(claim)?.uid;
    if (uid === newOwner?.metadata.uid || (uid !== undefined && !ours.includes(uid))) continue;
    const owners = (claim.metadata.ownerReferences ?? []).filter((owner) => !ours.includes(owner.uid));
    if (newOwner) owners.push(controllerReferenceTo(newOwner));
    const path = newOwner ? [...POLICY, goesWithPod ? 'whenScaled' : 'whenDeleted'] : POLICY;
    const text = `${named(claim)} ${newOwner ? `will be deleted with ${named(newOwner)}` : 'will be kept'}, as the retention policy says.`;
    const metadata = { ...claim.metadata, ownerReferences: unlessEmpty(owners) };
    api.update({ ...claim, metadata }, { reason: 'claim-retention', text, field: path });
    if (goesWithPod) api.report({ reason: 'claim-condemned', ref: refOf(claim), text, path });
  }
}
