import { named } from '../../../base';
import {
  CLAIM_CLASS_ANNOTATION,
  DEFAULT_STORAGE_CLASS_ANNOTATION,
  type Draft,
  isKind,
  millisOf,
  type PersistentVolumeClaim,
  type StorageClass,
} from '../../../kube';
import type { Objects } from '../../store/store';
import { refuse } from '../refusals';
import { defaultClassOf, type Plugin } from './plugin';

const SIZE_PATH = ['spec', 'resources', 'requests', 'storage'];

export const CLAIM_PROTECTION = 'kubernetes.io/pvc-protection';
export const VOLUME_PROTECTION = 'kubernetes.io/pv-protection';

export function defaultStorageClassIn(store: Objects): StorageClass | undefined {
  return defaultClassOf(
    store.list('StorageClass'),
    DEFAULT_STORAGE_CLASS_ANNOTATION,
    'storageclass.beta.kubernetes.io/is-default-class',
  );
}

export function classNameOf({ metadata, spec }: Draft<PersistentVolumeClaim>): string | undefined {
  return metadata?.annotations?.[CLAIM_CLASS_ANNOTATION] ?? spec?.storageClassName;
}

/** Models DefaultStorageClass, in plugin/pkg/admission/storage/storageclass/setdefault. */
export const defaultStorageClass: Plugin = ({ object, old, store }) => {
  const claim: Draft<PersistentVolumeClaim> | undefined =
    !old && isKind(object, 'PersistentVolumeClaim') ? object : undefined;
  if (claim?.spec && classNameOf(claim) === undefined)
    claim.spec.storageClassName = defaultStorageClassIn(store)?.metadata.name;
  return undefined;
};

/** Models StorageObjectInUseProtection, in plugin/pkg/admission/storage/storageobjectinuseprotection. */
export const protectStorage: Plugin = ({ object, old }) => {
  const finalizer = isKind(object, 'PersistentVolumeClaim')
    ? CLAIM_PROTECTION
    : isKind(object, 'PersistentVolume') && VOLUME_PROTECTION;
  if (!old && finalizer) object.metadata.finalizers = [...new Set(object.metadata.finalizers).add(finalizer)];
  return undefined;
};

/** Models PersistentVolumeClaimResize, in plugin/pkg/admission/storage/persistentvolume/resize. */
export const checkClaimResize: Plugin = ({ object, old, knowledge, lookUp }) => {
  if (!isKind(object, 'PersistentVolumeClaim') || !isKind(old, 'PersistentVolumeClaim')) return undefined;
  if (millisOf(object.spec.resources?.requests?.storage) <= millisOf(old.spec.resources?.requests?.storage))
    return undefined;
  if (old.status?.phase !== 'Bound') return refuse('forbidden', 'Only a bound claim can grow.', SIZE_PATH);
  const name = classNameOf(object);
  if (name === undefined && !knowledge.knowsAll('StorageClass')) return undefined;
  if (!name) return refuse('forbidden', 'Only a claim that a StorageClass provisioned can grow.', SIZE_PATH);
  const ref = { kind: 'StorageClass', name } as const;
  const found = lookUp(ref, ['spec', 'storageClassName']);
  if (found.state === 'unknown' || found.object?.allowVolumeExpansion) return undefined;
  return refuse(
    'forbidden',
    `The claim cannot grow: ${named(ref)} ${found.object ? 'does not set `allowVolumeExpansion`' : 'does not exist'}.`,
    SIZE_PATH,
    ref,
  );
};
