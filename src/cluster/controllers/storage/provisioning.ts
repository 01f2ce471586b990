import { code, type FieldPath, named, own } from '../../../base';
import {
  NO_PROVISIONER,
  type PersistentVolume,
  type PersistentVolumeClaim,
  refOf,
  type StorageClass,
} from '../../../kube';
import { classNameOf, VOLUME_PROTECTION } from '../../api/admission/storage';
import type { Api } from '../../api/controller-api';
import { type Wake, wakeAt } from '../../clock/wake';
import type { VolumeMiss } from '../../journal/assumptions';
import type { Lookup } from '../../knowledge';
import { PROVISIONER } from '../../seed';
import { assumptionBackoffEndMs } from '../backoff';
import { CLASS_PATH, freeVolumes, mayAssumeVolume, mismatchOf, referenceTo } from './volume-match';

const PROVISIONED_BY = 'pv.kubernetes.io/provisioned-by';

export function isProvisioned({ metadata }: PersistentVolume): boolean {
  return own(metadata.annotations, PROVISIONED_BY) !== undefined;
}

export function waitForVolume(api: Api, event: string, text: string, path: FieldPath): void {
  api.event('Warning', event, text);
  api.waitsFor({ reason: 'no-volume', text, path });
}

/**
 * Provisions or assumes a volume for a claim that no stored volume suits. It also plays the external provisioner.
 * Models provisionClaim() in pkg/controller/volume/persistentvolume/pv_controller.go.
 */
export function provision(
  claim: PersistentVolumeClaim,
  storageClass: Lookup<StorageClass>,
  api: Api,
): Wake | undefined {
  const name = classNameOf(claim);
  const provisioner = storageClass.object?.provisioner;
  if (provisioner && provisioner !== NO_PROVISIONER) {
    const text = `Provisioner ${code(provisioner)} runs in the cluster.`;
    if (provisioner !== PROVISIONER && api.knowledge.exact) {
      waitForVolume(api, 'ExternalProvisioning', `No provisioner ${code(provisioner)} is running.`, CLASS_PATH);
      return undefined;
    }
    if (provisioner !== PROVISIONER) api.assume({ reason: 'outside-controller', text, path: CLASS_PATH });
    createVolume(claim, provisioner, storageClass.object.reclaimPolicy, api);
    return undefined;
  }
  const miss = nearMiss(claim, api);
  const isStatic = name === '' || provisioner === NO_PROVISIONER;
  const isUnknown = name === undefined ? !api.knowledge.knowsAll('StorageClass') : storageClass.state === 'unknown';
  if (isStatic ? !mayAssumeVolume(api) : !isUnknown) {
    const text = `No free volume suits the claim, and ${whyNoneIsMade(name, provisioner)}. ${miss?.text ?? ''}`;
    waitForVolume(api, name ? 'ProvisioningFailed' : 'FailedBinding', text.trim(), miss?.path ?? CLASS_PATH);
    return undefined;
  }
  const untilMs = assumptionBackoffEndMs(claim, api);
  if (api.nowMs < untilMs) return wakeAt(untilMs);
  const source = name === undefined ? 'A default StorageClass' : `StorageClass ${code(name)}`;
  const text = isStatic ? 'The cluster has a free volume that suits the claim.' : `${source} provisions the volume.`;
  api.assume({ reason: 'volume', text, path: CLASS_PATH, miss });
  createVolume(claim, isStatic ? undefined : (name ?? 'default'), isStatic ? 'Retain' : 'Delete', api);
  return undefined;
}

function whyNoneIsMade(className: string | undefined, provisioner: string | undefined): string {
  if (className === undefined) return 'no StorageClass is the default';
  if (className === '') return 'an empty `storageClassName` asks for no class, not for the default one';
  return `StorageClass ${code(className)} ${provisioner ? 'provisions nothing' : 'does not exist'}`;
}

/** A free volume of the claim's class, which was probably meant for it. */
function nearMiss(claim: PersistentVolumeClaim, api: Api): VolumeMiss | undefined {
  for (const volume of freeVolumes(api.store)) {
    const { text, field } = mismatchOf(volume, claim) ?? { text: 'lacks the labels', field: 'selector' };
    if (field !== 'storageClassName')
      return { volume: refOf(volume), text: `${named(volume)} ${text}.`, path: ['spec', field] };
  }
  return undefined;
}

/** Without a `provisioner`, the volume stands for a static one that is assumed to exist. */
function createVolume(
  claim: PersistentVolumeClaim,
  provisioner: string | undefined,
  reclaimPolicy: StorageClass['reclaimPolicy'],
  api: Api,
): void {
  const { accessModes, volumeMode, resources } = claim.spec;
  const name = `pvc-${claim.metadata.uid}`;
  const annotations = provisioner === undefined ? undefined : { [PROVISIONED_BY]: provisioner };
  const source =
    provisioner === undefined || provisioner === PROVISIONER
      ? { hostPath: { path: `/volumes/${name}` } }
      : { csi: { driver: provisioner, volumeHandle: name } };
  const text = `A volume is ${provisioner ? 'provisioned' : 'assumed'} for ${named(claim)}.`;
  const { object } = api.create<PersistentVolume>(
    {
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name, annotations, finalizers: [VOLUME_PROTECTION] },
      spec: {
        accessModes,
        volumeMode,
        capacity: { storage: resources?.requests?.storage ?? 0 },
        claimRef: referenceTo(claim),
        storageClassName: classNameOf(claim),
        persistentVolumeReclaimPolicy: reclaimPolicy ?? 'Delete',
        ...source,
      },
      status: { phase: 'Pending' },
    },
    { reason: 'provisioned', text, field: CLASS_PATH },
    [],
  );
  if (object && provisioner) api.event('Normal', 'ProvisioningSucceeded', text);
}
