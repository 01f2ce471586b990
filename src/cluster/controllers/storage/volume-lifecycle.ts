import { named, own, withoutKeys } from '../../../base';
import { isDeleting, type ObjectRef, type PersistentVolume } from '../../../kube';
import { VOLUME_PROTECTION } from '../../api/admission/storage';
import type { Api } from '../../api/controller-api';
import { controller, watch } from '../../controller';
import type { Why } from '../../journal/journal';
import { removeFinalizer } from '../finalizers';
import { isProvisioned } from './provisioning';
import { BOUND_BY_CONTROLLER, reservedFor } from './volume-match';

const POLICY_PATH = ['spec', 'persistentVolumeReclaimPolicy'];

/**
 * Makes volumes available, releases and reclaims them. `claimBinder` does the binding.
 * Models syncVolume() in pkg/controller/volume/persistentvolume/pv_controller.go and processPV() in
 * pkg/controller/volume/pvprotection/pv_protection_controller.go.
 */
export const volumeLifecycle = controller(
  'volume-lifecycle',
  {
    kind: 'PersistentVolume',
    wakesOn: [watch('PersistentVolumeClaim', ({ object }, store) => reservedFor(object, store))],
  },
  (volume, api) => {
    syncVolume(volume, api);
    const current = api.current(volume);
    if (current && isDeleting(current) && current.status?.phase !== 'Bound')
      removeFinalizer(api, current, VOLUME_PROTECTION, { reason: 'unprotected', text: 'No claim is bound to it.' });
    return undefined;
  },
);

function syncVolume(volume: PersistentVolume, api: Api): void {
  const { namespace, name = '', uid } = volume.spec.claimRef ?? {};
  if (!uid) {
    if (volume.status?.phase !== 'Available')
      api.writeStatus(volume, { phase: 'Available' }, { reason: 'available', text: 'No claim is bound to it.' });
    return;
  }
  const ref = { kind: 'PersistentVolumeClaim', namespace, name } as const;
  const claim = api.store.get(ref.kind, namespace, name);
  if (claim?.metadata.uid !== uid) {
    if (claim ?? api.knowledge.knows(ref)) reclaim(volume, ref, api);
  } else if (claim.spec.volumeName && claim.spec.volumeName !== volume.metadata.name) {
    unbind(volume, api, { reason: 'available', text: `${named(claim)} is bound to another volume.` });
  }
}

/**
 * Clears the `claimRef` if the controller set it. One that a user wrote loses only its uid.
 * Models unbindVolume() in pkg/controller/volume/persistentvolume/pv_controller.go.
 */
function unbind(volume: PersistentVolume, api: Api, why: Why): void {
  const { metadata, spec } = volume;
  const claimRef = own(metadata.annotations, BOUND_BY_CONTROLLER) ? undefined : { ...spec.claimRef, uid: undefined };
  const annotations = metadata.annotations && withoutKeys(metadata.annotations, BOUND_BY_CONTROLLER);
  api.update({ ...volume, metadata: { ...metadata, annotations }, spec: { ...spec, claimRef } }, why);
}

/** Models reclaimVolume() in pkg/controller/volume/persistentvolume/pv_controller.go. */
function reclaim(volume: PersistentVolume, claim: ObjectRef, api: Api): void {
  const { persistentVolumeReclaimPolicy: policy = 'Retain', hostPath, nfs, csi } = volume.spec;
  const because = (reason: string, outcome: string): Why => ({
    reason,
    text: `${named(claim)} is gone, and the reclaim policy is \`${policy}\`: ${outcome}.`,
    field: POLICY_PATH,
  });
  const { phase } = volume.status ?? {};
  if (phase !== 'Released' && phase !== 'Failed') {
    const outcome = policy === 'Retain' ? 'the data stays, but no new claim can bind to it' : 'the volume is released';
    api.writeStatus(volume, { phase: 'Released' }, because('released', outcome));
  }
  if (policy === 'Retain' || isDeleting(volume) || (csi && !isProvisioned(volume))) return;
  const why = because('reclaimed', policy === 'Delete' ? 'the volume is deleted with its data' : 'its data is erased');
  // Kubernetes itself deletes nothing but a directory under /tmp.
  const isAble = policy === 'Recycle' ? (hostPath ?? nfs) : isProvisioned(volume) || hostPath?.path.startsWith('/tmp/');
  if (!isAble) {
    const failure = because('reclaim-failed', 'nothing can do that to a volume of this type');
    api.writeStatus(volume, { phase: 'Failed', message: failure.text }, failure);
    return;
  }
  api.report({ reason: 'volume-deleted', claim, text: why.text, path: POLICY_PATH });
  if (policy === 'Recycle') unbind(api.current(volume) ?? volume, api, why);
  else api.delete(volume, why);
  // The finalizers of a provisioner go once it has deleted the disk.
  for (const finalizer of volume.metadata.finalizers?.filter((name) => name.startsWith('external-')) ?? [])
    removeFinalizer(api, volume, finalizer, why);
}
