import { code, named, own } from '../../../base';
import { isDeleting, NO_PROVISIONER, type PersistentVolume, type PersistentVolumeClaim } from '../../../kube';
import { classNameOf, defaultStorageClassIn } from '../../api/admission/storage';
import type { Api } from '../../api/controller-api';
import { controller, watch } from '../../controller';
import type { Why } from '../../journal/journal';
import { SELECTED_NODE } from '../../store/claims';
import { index } from '../../store/indexes';
import { isProvisioned, provision, waitForVolume } from './provisioning';
import {
  bindVolumeToClaim,
  BOUND_BY_CONTROLLER,
  capacityOf,
  CLASS_PATH,
  classOf,
  isReservedFor,
  mismatchOf,
  requestOf,
  volumesFor,
} from './volume-match';

const VOLUME_PATH = ['spec', 'volumeName'];

/** By the volume that a claim names; those that name none are under `''`. */
const claimsByVolume = index(
  'PersistentVolumeClaim',
  ({ spec }) => spec.volumeName,
  (name) => [name ?? ''],
);

/** Models syncUnboundClaim() and syncBoundClaim() in pkg/controller/volume/persistentvolume/pv_controller.go. */
export const claimBinder = controller(
  'claim-binder',
  {
    kind: 'PersistentVolumeClaim',
    wakesOn: [
      watch('PersistentVolume', ({ object: { metadata, spec }, after }, store) => [
        ...claimsByVolume.get(store, metadata.name),
        ...(after && !spec.claimRef ? claimsByVolume.get(store, '') : []),
        spec.claimRef && store.get('PersistentVolumeClaim', spec.claimRef.namespace, spec.claimRef.name ?? ''),
      ]),
      watch('StorageClass', (_, store) => claimsByVolume.get(store, '')),
    ],
  },
  (claim, api) => {
    const { volumeName } = claim.spec;
    if (volumeName) {
      syncClaimWithVolume(claim, volumeName, api);
      return undefined;
    }
    if (isDeleting(claim)) return undefined;
    const storageClass = classOf(claim, api);
    const isDelayed = storageClass.object?.volumeBindingMode === 'WaitForFirstConsumer';
    const hasNode = own(claim.metadata.annotations, SELECTED_NODE) !== undefined;
    // A static volume that appears after the node was selected is bound, so that none has to be assumed.
    const takesAny = !isDelayed || (hasNode && storageClass.object.provisioner === NO_PROVISIONER);
    const volume = volumesFor(claim, api.store).find((each) => takesAny || isReservedFor(each, claim));
    const fallback = classNameOf(claim) === undefined ? defaultStorageClassIn(api.store) : undefined;
    if (volume) {
      const how = isReservedFor(volume, claim) ? 'is reserved for' : 'is the smallest free volume that suits';
      bind(claim, volume, api, { reason: 'bound', text: `${named(volume)} ${how} ${named(claim)}.` });
    } else if (fallback) {
      const why = { reason: 'default-class', text: `${named(fallback)} is now the default.`, field: CLASS_PATH };
      api.update({ ...claim, spec: { ...claim.spec, storageClassName: fallback.metadata.name } }, why);
    } else if (isDelayed && !hasNode) {
      api.event('Normal', 'WaitForFirstConsumer', 'The claim is bound only once a pod that uses it has a node.');
      api.waitsFor(undefined);
    } else return provision(claim, storageClass, api);
    return undefined;
  },
);

/** Syncs a claim that has a `volumeName`, whether it is already bound or only asks for that volume. */
function syncClaimWithVolume(claim: PersistentVolumeClaim, name: string, api: Api): void {
  const ref = { kind: 'PersistentVolume', name } as const;
  const volume = api.store.get(ref.kind, undefined, name);
  const wasBound = (claim.status?.phase ?? 'Pending') !== 'Pending';
  const why = { reason: 'bound', text: `${named(claim)} names ${named(ref)}.`, field: VOLUME_PATH };
  if (!volume && (wasBound ? !api.knowledge.knows(ref) : api.lookUp(ref, VOLUME_PATH).state !== 'absent')) {
    const { accessModes, resources } = claim.spec;
    if (!wasBound) api.writeStatus(claim, { phase: 'Bound', accessModes, capacity: resources?.requests }, why);
  } else if (!volume || isTaken(volume, claim, wasBound)) {
    const state =
      volume?.status?.phase === 'Released' ? 'still belongs to a deleted claim' : 'belongs to another claim';
    const text = `${named(ref)} ${volume ? state : 'does not exist'}.`;
    if (wasBound) api.writeStatus(claim, { ...claim.status, phase: 'Lost' }, { reason: 'lost', text });
    waitForVolume(api, wasBound ? 'ClaimLost' : 'FailedBinding', text, VOLUME_PATH);
  } else {
    const mismatch = wasBound || volume.spec.claimRef ? undefined : mismatchOf(volume, claim);
    if (mismatch) waitForVolume(api, 'VolumeMismatch', `${named(ref)} ${mismatch.text}.`, ['spec', mismatch.field]);
    else if (claim.status?.phase === 'Bound' && volume.spec.claimRef?.uid) expand(claim, volume, api);
    else bind(claim, volume, api, why);
  }
}

/** Whether the volume belongs to another claim. After binding, a `claimRef` must match by uid and not just by name. */
function isTaken(volume: PersistentVolume, claim: PersistentVolumeClaim, wasBound: boolean): boolean {
  const { claimRef } = volume.spec;
  return claimRef !== undefined && (wasBound ? claimRef.uid !== claim.metadata.uid : !isReservedFor(volume, claim));
}

/** Models bind() in pkg/controller/volume/persistentvolume/pv_controller.go. */
function bind(claim: PersistentVolumeClaim, volume: PersistentVolume, api: Api, why: Why): void {
  const { metadata, spec } = claim;
  const { accessModes, capacity } = volume.spec;
  api.writeStatus(bindVolumeToClaim(volume, claim, api, why), { phase: 'Bound' }, why);
  const annotations = {
    ...metadata.annotations,
    'pv.kubernetes.io/bind-completed': 'yes',
    ...(!spec.volumeName && { [BOUND_BY_CONTROLLER]: 'yes' }),
  };
  api.update<PersistentVolumeClaim>(
    {
      ...claim,
      metadata: { ...metadata, annotations },
      spec: { ...spec, volumeName: volume.metadata.name },
      status: { phase: 'Bound', accessModes, capacity },
    },
    why,
  );
  api.waitsFor(undefined);
}

/** Admission has already refused a larger request unless the class allows it. */
function expand(claim: PersistentVolumeClaim, volume: PersistentVolume, api: Api): void {
  const storage = claim.spec.resources?.requests?.storage;
  if (storage === undefined || requestOf(claim) <= capacityOf(volume) || !isProvisioned(volume)) return;
  const text = `${named(claim)} now asks for ${code(storage)}, so its volume grows.`;
  const why = { reason: 'expanded', text, field: ['spec', 'resources', 'requests', 'storage'] };
  api.update({ ...volume, spec: { ...volume.spec, capacity: { storage } } }, why);
  api.writeStatus(claim, { ...claim.status, capacity: { storage } }, why);
  api.event('Normal', 'VolumeResizeSuccessful', text);
}
