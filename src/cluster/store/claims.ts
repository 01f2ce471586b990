import type { FieldPath } from '../../base';
import type { PersistentVolumeClaim, Pod } from '../../kube';
import { index } from './indexes';
import type { Objects } from './store';

export const SELECTED_NODE = 'volume.kubernetes.io/selected-node';

export interface ClaimUse {
  readonly name: string;
  /** The pod's field that names or describes the claim. */
  readonly path: FieldPath;
  readonly ephemeral: boolean;
}

export function claimsOf({ metadata, spec }: Pod): ClaimUse[] {
  const uses: ClaimUse[] = [];
  spec.volumes?.forEach(({ name, persistentVolumeClaim, ephemeral }, i) => {
    if (ephemeral)
      uses.push({ name: `${metadata.name}-${name}`, path: ['spec', 'volumes', i, 'ephemeral'], ephemeral: true });
    if (!persistentVolumeClaim) return;
    const path = ['spec', 'volumes', i, 'persistentVolumeClaim', 'claimName'];
    uses.push({ name: persistentVolumeClaim.claimName, path, ephemeral: false });
  });
  return uses;
}

export function claimKey(namespace: string | undefined, name: string): string {
  return `${namespace ?? ''} ${name}`;
}

const podsByClaim = index(
  'Pod',
  ({ spec }) => spec.volumes,
  (_, pod) => claimsOf(pod).map(({ name }) => claimKey(pod.metadata.namespace, name)),
);

/** Every pod that names the claim, placed or not. */
export function podsUsingClaim(store: Objects, { metadata }: PersistentVolumeClaim): Pod[] {
  return podsByClaim.get(store, claimKey(metadata.namespace, metadata.name));
}

/** The stored claims that a pod names. */
export function claimsUsedBy(pod: Pod, store: Objects): PersistentVolumeClaim[] {
  return claimsOf(pod).flatMap(({ name }) => store.get('PersistentVolumeClaim', pod.metadata.namespace, name) ?? []);
}

const ATTACHED_SOURCES = ['csi', 'awsElasticBlockStore', 'azureDisk', 'gcePersistentDisk', 'iscsi', 'fc'] as const;
/** Drivers of network file systems and host directories attach nothing. */
const UNATTACHED_DRIVER = /nfs|efs|file|smb|cephfs|fuse|path|local/i;

/** Whether its volume is a disk that only one node at a time can have. */
export function attachesToOneNode({ spec }: PersistentVolumeClaim, store: Objects): boolean {
  const volume = store.get('PersistentVolume', undefined, spec.volumeName ?? '')?.spec;
  if (!volume?.accessModes?.every((mode) => mode.startsWith('ReadWriteOnce'))) return false;
  return ATTACHED_SOURCES.some((source) => volume[source]) && !UNATTACHED_DRIVER.test(volume.csi?.driver ?? '');
}
